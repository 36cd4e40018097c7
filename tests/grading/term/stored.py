"""A course folder as version 0.1.0 (commit 73d89f6) left it, with a made-up class.

It is the course of tiny.py, with both assignments collected, graded and partly marked. Its lms/
holds what was collected, and exported/ what that version's `mlcourse export` wrote.
"""

import zipfile
from pathlib import Path

from mlcourse_lib.grading.course import open_course


def stored_course(folder):
    with zipfile.ZipFile(Path(__file__).with_name("stored.zip")) as archive:
        archive.extractall(folder)
    return open_course(folder)
