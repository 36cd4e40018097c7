"""The checkout's lessons and assignments, found afresh for each run."""

from pathlib import Path

from mlcourse_lib import layout

ROOT = Path(__file__).parents[1]
LESSONS = layout.lesson_names(ROOT)
# Lesson 12 needs PyTorch and downloads, so only notebooks/test_pytorch.py executes it.
OFFLINE_LESSONS = [name for name in LESSONS if name != "12_pytorch"]
ASSIGNMENTS = layout.assignment_names(ROOT)
