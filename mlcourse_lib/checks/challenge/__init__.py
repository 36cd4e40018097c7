"""A question about a table, with no recipe, scored in steps on rows that students never get."""

from mlcourse_lib.checks.challenge.choice import score_chosen, solves
from mlcourse_lib.checks.challenge.task import Challenge

__all__ = ["Challenge", "score_chosen", "solves"]
