"""Clustering and mixtures (lesson 06)."""

__all__: list[str] = []
