"""Scores, marks, penalties and status, in the gradebook."""
