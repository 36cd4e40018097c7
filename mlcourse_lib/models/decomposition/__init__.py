"""Principal and independent components (lesson 07)."""

__all__: list[str] = []
