"""Losses, penalties and feature maps (lesson 02)."""

__all__: list[str] = []
