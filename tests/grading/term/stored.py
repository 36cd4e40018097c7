"""Course folders as earlier releases left them, each with a made-up class.

Both hold the course of tiny.py, with its two assignments collected, graded and partly marked.
lms/ holds what was collected, and exported/ what that release's `mlcourse export` wrote.

Format 1 is from commit 73d89f6. Format 2 is from commit 4262f52. It also has a rubric, an
overridden check, extra credit, late resubmissions, a PDF, and a file of marks that is not merged
yet: exported/merged.csv is the export after that merge.
"""

import zipfile
from pathlib import Path

from mlcourse_lib.grading.course import open_course


def stored_course(folder, stored_format=1):
    with zipfile.ZipFile(Path(__file__).with_name(f"stored_{stored_format}.zip")) as archive:
        archive.extractall(folder)
    return open_course(folder)
