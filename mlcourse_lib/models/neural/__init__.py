"""A small neural-network kit (lesson 05)."""

__all__: list[str] = []
