"""Builds the marking page. The same page serves with a server, and alone as a file."""

import hashlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC
from pathlib import Path
from typing import Any

import msgspec
from markupsafe import Markup

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.model import Kind
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.present.marking.answers import Files, answer_html
from mlcourse_lib.grading.present.outline import Part, outline
from mlcourse_lib.grading.present.pictures import PASTED, data_address, picture_finder
from mlcourse_lib.grading.present.rendering import environment, moment, number
from mlcourse_lib.grading.present.text.typed import typed_html, typed_line
from mlcourse_lib.grading.present.work import Work, source
from mlcourse_lib.grading.record.class_grades import Status, read_class_grades
from mlcourse_lib.grading.record.hand_marks import LONGEST_COMMENT, Entry, HandMarks
from mlcourse_lib.grading.record.rubric import parse_scheme, scheme_faults
from mlcourse_lib.grading.record.rubric_store import Item, follow_schemes

FORMAT = "mlcourse marks 1"


def follow_source(course: Course, name: str) -> list[str]:
    """Takes the notebook's rubric into the gradebook, and says what a marker should know of it."""
    assignment = load_assignment(course, name)
    with course.gradebook() as gradebook:
        notes = follow_schemes(gradebook, assignment)
    return notes + [
        f"`{slot.key}`: {fault}"
        for slot in assignment.slots
        if slot.is_manual
        for fault in scheme_faults(slot.solution, slot.points or 0)
    ]


class Pile:
    """The answers that a person marks, in an order that has nothing to do with who wrote them."""

    def __init__(self, course: Course, name: str) -> None:
        self._course, self._assignment = course, load_assignment(course, name)
        self._parts = outline(self._assignment)
        standings = read_class_grades(course, name)
        self._students = {s.student: s for s in standings.students if s.points is not None}
        self.not_graded = len(standings.having(Status.NOT_GRADED))
        with course.gradebook() as gradebook:
            hand = HandMarks(gradebook, name)
            self._items = {key: rubric.items for key, rubric in hand.rubrics.items()}
            entries = hand.entries()
        manual = {part.key for part in self._parts if part.graded.is_manual}
        together: dict[Any, list[Entry]] = defaultdict(list)
        for _, entry in sorted(entries.items()):
            mark, standing = entry.mark, self._students.get(entry.student)
            # A check's cell comes to a person if it could not be judged, or its override is stale.
            if standing and (mark.cell in manual or mark.awaited or mark.marker):
                owner = (standing.group, "" if standing.group else entry.student)
                together[owner, mark.cell, mark.answer, entry.state].append(entry)
        self._mates = {first.mark.id: others for first, *others in together.values()}
        self.entries = [members[0] for members in together.values()]
        """A group's answer is here once."""
        if not self.entries and (self.not_graded or not self._students):
            raise CourseError(f"No graded work is up to date. Run `mlcourse grade {name}` first.")
        if not self.entries:
            raise CourseError(f"{name} has nothing to mark by hand.")

    @property
    def awaited(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.mark.awaited]

    def page(self, entries: Sequence[Entry], files: Files, token: str = "", **about: str) -> str:
        """Without a token there is no server, so the page holds its files, and no names."""
        parts = {part.key: part for part in self._parts}
        answers: dict[str, dict[str, Any]] = defaultdict(dict)
        by_student = defaultdict(list)
        for entry in entries:
            by_student[entry.student].append(entry)
        for student, theirs in by_student.items():
            work = Work(self._course, self._assignment, self._parts, student)
            if not work.is_whole:
                again = f"mlcourse grade {self._assignment.name}"
                raise CourseError(f"The autograded notebook of {student} is lost. Run `{again}`.")
            for entry in theirs:
                answer = self._answer(entry, parts[entry.mark.cell], work, files, bool(token))
                answers[entry.mark.cell][entry.mark.id] = answer
        questions = [
            self._question(part) | {"answers": [a for _, a in sorted(answers[key].items())]}
            for key, part in parts.items()
            if key in answers
        ]
        held = {} if token else {name: data_address(*file) for name, file in files.found.items()}
        data = {"format": FORMAT, "assignment": self._assignment.name, "part": "", **about}
        data_for_page = data | {"token": token, "questions": questions, "files": held}
        script = "\n".join(
            Path(__file__).with_name(file).read_text("utf-8") for file in ("keeping.js", "page.js")
        )
        template = environment().get_template("marking/page.html.j2")
        return template.render(
            data=data_for_page,
            script=Markup(script),
            script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            longest_comment=LONGEST_COMMENT,
        )

    def _question(self, part: Part) -> dict[str, Any]:
        model = Markup()
        for slot in part.answers:
            text = parse_scheme(slot.solution).answer
            if slot.kind is Kind.WRITTEN:
                model += typed_html(text, picture_finder(slot.cell, part.files, data_address))
            else:
                model += Markup("<pre>{}</pre>").format(text)
        model = model and Markup("<h2>Model answer</h2>") + model
        if notes := parse_scheme(part.graded.solution).notes:
            model += Markup("<h2>Mark scheme</h2>") + typed_html(notes)
        said = (e.state.comment for e in self.entries if e.mark.cell == part.key)
        return {
            "key": part.key,
            "title": part.title.replace("`", ""),
            "points": part.points,
            "statement": part.statement,
            "model": model,
            "items": list(map(_item, self._items[part.key])),
            "takes_comments": part.graded.is_manual,
            "comments": sorted({line for comment in said for line in comment.splitlines()}),
        }

    def _answer(
        self, entry: Entry, part: Part, work: Work, files: Files, is_named: bool
    ) -> dict[str, Any]:
        standing, auto = self._students[entry.student], entry.mark.auto
        checked = standing.outcome.exercises if standing.outcome else []
        findings = [e.review or e.diagnosis for e in checked if e.cell == part.key]
        mates = self._mates[entry.mark.id]
        names = (f"{self._students[e.student].name} ({e.student})" for e in (entry, *mates))
        why = "from the check" if findings else "since it is blank"
        return {
            "key": entry.mark.id,
            "digest": entry.mark.answer or "",
            "mates": [mate.mark.id for mate in mates],
            "name": ", ".join(names) if is_named else "",
            "html": answer_html(work, part, files, " ".join(findings)),
            "typed": PASTED.sub("…", "\n\n".join(map(source, work.answer(part)))),
            "automatic": "" if auto is None else f"{number(auto)}, {why}",
            **standing_of(entry),
        }


def standing_of(entry: Entry) -> dict[str, Any]:
    """What the page knows of a mark, and learns again each time that it saves."""
    mark, by = entry.mark, ""
    if mark.marked_at:
        by = f"{mark.marker}, {moment(mark.marked_at.replace(tzinfo=UTC).astimezone())}"
    elif mark.by_hand is not None:
        by = "given in Formgrader"
    if mark.extra:
        by += f" · and {number(mark.extra)} of extra credit"
    return {"state": msgspec.to_builtins(entry.state), "by": by, "review": entry.review}


def _item(item: Item) -> dict[str, Any]:
    return {
        "id": item.id,
        "points": item.points,
        "text": item.text,
        "html": typed_line(item.text),
        "guide": typed_html(item.written.guide) if item.written else "",
        "is_added": item.written is None,
    }
