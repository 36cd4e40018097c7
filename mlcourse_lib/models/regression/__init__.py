"""Least squares and gradient descent (lesson 01)."""
