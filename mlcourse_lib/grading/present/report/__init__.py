"""The class report: one offline page on what the class understood, and what needs attention."""

from pathlib import Path

from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.present.report.page import write_page
from mlcourse_lib.grading.record.class_grades import read_class_grades


def write_report(root: Path, name: str) -> Path:
    """Writes an assignment's class report from today's grades, and returns its path."""
    course = open_course(root)
    return write_page(course, read_class_grades(course, name))
