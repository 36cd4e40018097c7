"""Reads an assignment's source into one model, and releases it."""
