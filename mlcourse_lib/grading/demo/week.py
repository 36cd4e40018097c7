"""The steps of the demo that an instructor would take by hand."""

import random
import shutil
from datetime import UTC, datetime
from pathlib import Path

from mlcourse_lib import layout
from mlcourse_lib.grading.course import Course, open_course
from mlcourse_lib.grading.demo.made_up import DUE, TERM
from mlcourse_lib.grading.intake.term import TERM_FILE
from mlcourse_lib.grading.record.hand_marks import Change, HandMarks
from mlcourse_lib.grading.record.marks import ManualMark, MarkingState


def scratch_course(root: Path, name: str, folder: Path) -> Course:
    """Copies one assignment into a new course in `folder`, which has a grading/ of its own."""
    source = layout.source_notebook(folder, name).parent
    shutil.copytree(layout.source_notebook(root, name).parent, source)
    for sealed in (root / "solutions").glob(f"{name}.sealed*"):
        shutil.copy(sealed, source.parent)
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


def mark_written_answers(course: Course, name: str, leave: int) -> int:
    """Gives made-up marks to all written answers but the last `leave`. Returns how many."""
    with course.lock(), course.gradebook() as gradebook:
        hand = HandMarks(gradebook, name)
        awaited = [mark for mark in hand.marks().values() if mark.awaited]
        awaited.sort(key=lambda mark: (mark.student, mark.cell))
        chosen = awaited[: max(len(awaited) - leave, 0)]
        for mark in chosen:
            rng = random.Random(mark.student)
            skill = 1 if mark.student == awaited[0].student else 0.7
            items = [item.id for item in hand.rubrics[mark.cell].items if item.points > 0]
            given = ManualMark(tuple(item for item in items if rng.random() < skill))
            state = MarkingState(given if items else ManualMark(adjustment=skill * mark.max_points))
            now = datetime.now(UTC)
            hand.apply(Change(mark.id, mark.answer or "", [mark.state], state, "Demo", now))
        gradebook.db.commit()
    return len(chosen)
