"""The steps of the demo that an instructor would take by hand."""

import random
import shutil
from pathlib import Path

from nbgrader.api import Grade

from mlcourse_lib import layout
from mlcourse_lib.grading.course import Course, open_course
from mlcourse_lib.grading.demo.made_up import DUE, TERM
from mlcourse_lib.grading.intake.term import TERM_FILE


def scratch_course(root: Path, name: str, folder: Path) -> Course:
    """A course of one assignment, which shares nothing with the real class's grading/."""
    source = layout.source_notebook(folder, name).parent
    shutil.copytree(layout.source_notebook(root, name).parent, source)
    (folder / "course").mkdir()
    if (lesson := root / "course" / f"{name}.ipynb").exists():
        shutil.copy(lesson, folder / "course")
    (folder / "nbgrader_config.py").write_text(
        "from pathlib import Path\n\nfrom mlcourse_lib.grading.config import configure\n\n"
        "configure(get_config(), Path(__file__).parent)\n",
        encoding="utf-8",
    )
    course = open_course(folder)
    (folder / TERM_FILE).write_text(TERM.format(name=name, due=DUE), encoding="utf-8")
    course.settings.allow_unconfined = True  # the answers are the course's own
    return course


def mark_written_answers(course: Course, leave: int) -> int:
    """Stands in for Formgrader, with made-up marks. Returns how many it gave."""
    with course.gradebook() as gradebook:
        awaited = gradebook.db.query(Grade).filter(Grade.needs_manual_grade).all()
        awaited.sort(key=lambda grade: (grade.student.id, grade.name))
        marked = awaited[: max(len(awaited) - leave, 0)]
        for index, grade in enumerate(marked):
            share = random.Random(index).choice([0.5, 0.75, 1]) if index else 1
            grade.manual_score, grade.needs_manual_grade = share * grade.max_score, False
        gradebook.db.commit()
    return len(marked)
