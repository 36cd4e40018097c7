"""Builds the marking page. The same page works with a server, and alone as a file."""

import hashlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
from markupsafe import Markup

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.model import Kind
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.present.marking.answers import PageFiles, answer_html
from mlcourse_lib.grading.present.outline import Part, outline
from mlcourse_lib.grading.present.pictures import PASTED, data_address, picture_finder
from mlcourse_lib.grading.present.rendering import environment, moment
from mlcourse_lib.grading.present.text.typed import typed_html, typed_line
from mlcourse_lib.grading.present.work import StudentWork
from mlcourse_lib.grading.record.class_grades import Status, read_class_grades
from mlcourse_lib.grading.record.mark_scheme import parse_scheme
from mlcourse_lib.grading.record.marks import Mark
from mlcourse_lib.outline import source_of

FORMAT = "mlcourse marks 1"
BY_STUDENT = attrgetter("student")


class MarkingPage:
    """The class's answers that a person marks, or all the work of one `student`."""

    def __init__(self, course: Course, name: str, student: str | None = None) -> None:
        self._grades = grades = read_class_grades(course, name)
        self._course, self._assignment, self._student = course, grades.assignment, student
        self._parts = {part.key: part for part in outline(grades.assignment)}
        self._students = {s.student: s for s in grades.students if s.points is not None}
        self.not_graded = len(grades.having(Status.NOT_GRADED))
        if student and student not in self._students:
            why = next((s.reason for s in grades.students if s.student == student), None)
            why = why or "The ids are in the class report, and in grading/submitted/."
            raise CourseError(f"There is no graded work of {student} for {name}. {why}")
        shared: dict[Any, list[Mark]] = defaultdict(list)
        for grade in self._students.values():
            owner = ("group", grade.group) if grade.group else ("student", grade.student)
            for key, mark in grade.marks.items():
                if student or self._parts[key].graded.is_manual or mark.awaited or mark.marker:
                    shared[owner, key, mark.answer, mark.state].append(mark)
        groups = [m for m in shared.values() if not student or student in {x.student for x in m}]
        self._mates = {first.id: others for first, *others in groups}
        self.marks = sorted(members[0] for members in groups)
        """One for each answer, a group's too. Their ids are random, and so is their order."""
        self.awaited = [mark for mark in self.marks if mark.awaited]
        if not self.marks and (self.not_graded or not self._students):
            raise CourseError(f"No graded work is up to date. Run `mlcourse grade {name}` first.")
        if not self.marks:
            raise CourseError(f"{name} has nothing to mark by hand.")

    def html(self, marks: Sequence[Mark], files: PageFiles, token: str = "", **about: str) -> str:
        """Renders the page for these answers. Without a token it embeds files, and no names."""
        name, parts = self._assignment.name, list(self._parts.values())
        answers: dict[str, dict[str, Any]] = defaultdict(dict)
        for student, theirs in groupby(sorted(marks, key=BY_STUDENT), BY_STUDENT):
            work = StudentWork(self._course, self._assignment, parts, student)
            if not work.is_whole:
                again = f"Run `mlcourse grade {name}`."
                raise CourseError(f"The autograded notebook of {student} is lost. {again}")
            for mark in theirs:
                answers[mark.cell][mark.id] = self._answer_data(mark, work, files, bool(token))
        questions = [
            self._question_data(part) | {"answers": [a for _, a in sorted(answers[key].items())]}
            for key, part in self._parts.items()
            if key in answers
        ]
        held = {} if token else {key: data_address(*file) for key, file in files.found.items()}
        data = {"format": FORMAT, "assignment": name, "part": "", "student": self._student, **about}
        script = "\n".join(
            Path(__file__).with_name(file).read_text("utf-8") for file in ("saving.js", "page.js")
        )
        template = environment().get_template("marking/page.html.j2")
        return template.render(
            data=data | {"token": token, "questions": questions, "files": held},
            script=Markup(script),
            script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )

    def _question_data(self, part: Part) -> dict[str, Any]:
        """Returns what the page shows of a question: statement, model answer and rubric."""
        model = Markup("<h2>Model answer</h2>" if part.answers else "")
        for slot in part.answers:
            text = parse_scheme(slot.solution).answer
            if slot.kind is Kind.WRITTEN:
                model += typed_html(text, picture_finder(slot.cell, part.files, data_address))
            else:
                model += Markup("<pre>{}</pre>").format(text)
        if notes := parse_scheme(part.graded.solution).notes:
            model += Markup("<h2>Mark scheme</h2>") + typed_html(notes)
        comments = (mark.state.comment for mark in self.marks if mark.cell == part.key)
        items = [
            {"id": item.id, "points": item.points, "text": item.text, "html": typed_line(item.text)}
            | {"guide": typed_html(item.written.guide) if item.written else None}
            for item in self._grades.rubrics[part.key]
        ]
        return {
            "key": part.key,
            "title": part.title.replace("`", ""),
            "points": part.points,
            "statement": part.statement,
            "model": model,
            "items": items,
            "is_check": not part.graded.is_manual,
            "comments": sorted({line for comment in comments for line in comment.splitlines()}),
        }

    def _answer_data(
        self, mark: Mark, work: StudentWork, files: PageFiles, named: bool
    ) -> dict[str, Any]:
        """Returns what the page shows of one answer, with the students' names if `named`."""
        part, mates = self._parts[mark.cell], self._mates[mark.id]
        outcome = self._students[mark.student].outcome
        check = (
            next((e for e in outcome.exercises if e.cell == mark.cell), None) if outcome else None
        )
        names = (f"{self._students[m.student].name} ({m.student})" for m in (mark, *mates))
        return {
            "key": mark.id,
            "mates": [mate.id for mate in mates],
            "name": ", ".join(names) if named else "",
            "html": answer_html(work, part, files, check),
            "typed": PASTED.sub("…", "\n\n".join(map(source_of, work.answer(part)))),
            **mark_data(mark),
        }


def mark_data(mark: Mark) -> dict[str, Any]:
    """Returns what the page knows of a stored mark. The page reads it again after each save."""
    by = ""
    if mark.marked_at:
        by = f"{mark.marker}, {moment(mark.marked_at.replace(tzinfo=UTC).astimezone())}"
    elif mark.by_hand is not None:
        by = "given in Formgrader"
    return {
        "digest": mark.answer or "",
        "state": msgspec.to_builtins(mark.state),
        "by": by,
        "review": mark.review,
        "auto": mark.auto,
        "extra": mark.extra or 0,
    }
