"""The standard that every assignment meets, as `mlcourse verify` checks it."""
