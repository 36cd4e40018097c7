"""Least squares and gradient descent (lesson 01)."""

__all__: list[str] = []
