"""Splits, cross-validation, grid search and pipelines (lesson 03)."""
