"""From an assignment and files to scores. It knows nothing of nbgrader, and imports little."""
