"""Splits, cross-validation and pipelines (lesson 03)."""

__all__: list[str] = []
