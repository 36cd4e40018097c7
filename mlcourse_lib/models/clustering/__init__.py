"""Finding groups in data that has no labels (lesson 06)."""
