"""The checkout's lessons and assignments, found afresh for each run."""

from pathlib import Path

from mlcourse_lib import layout

ROOT = Path(__file__).parents[1]
LESSONS = layout.lesson_names(ROOT)
ASSIGNMENTS = layout.assignment_names(ROOT)
