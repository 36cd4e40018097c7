"""Runs a notebook's cells within limits. Knows nothing of nbgrader, and imports little."""
