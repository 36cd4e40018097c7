"""Reads the record: for each student of an assignment, what counts and how late it is."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace
from nbgrader import api

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake import attempts
from mlcourse_lib.grading.intake.attempts import Version
from mlcourse_lib.grading.intake.classlist import ClassList, Student
from mlcourse_lib.grading.intake.deadlines import Deadlines
from mlcourse_lib.grading.intake.ledger import (
    STAMP,
    Attempt,
    Ledger,
    Listing,
    digest_of,
    read_ledger,
    read_stamp,
)
from mlcourse_lib.grading.intake.people import BY_HAND, words
from mlcourse_lib.grading.intake.rosters import teams
from mlcourse_lib.grading.intake.term import read_term
from mlcourse_lib.grading.intake.times import UnclearTime, read_time


@dataclass
class Entry:
    student: str  # under submitted/ and in the gradebook
    person: Student
    group: str = ""
    versions: list[Version] = field(default_factory=list)
    rivals: list[Version] = field(default_factory=list)  # if only their scores can tell
    counted: Version | None = None
    is_settled: bool = True  # what counts is known, and is what lies under submitted/
    problem: str = ""  # why nothing counts, although something was handed in
    uncollected: datetime | None = None
    due: datetime | None = None  # their own
    submitted: datetime | None = None
    is_late: bool = False
    share_lost: float = 0
    rule: str = ""
    notes: list[str] = field(default_factory=list)


def open_class(course: Course, name: str) -> tuple[ClassList, dict[str, tuple[str, str]]]:
    """The class list, with those whom only nbgrader knows; and names and emails in nbgrader."""
    students = ClassList(course.root, name)
    with course.gradebook() as gradebook:
        row = api.Student
        rows = gradebook.db.query(row.id, row.first_name, row.last_name, row.email).all()
    typed = {
        s: (f"{first or ''} {last or ''}".strip(), email or "") for s, first, last, email in rows
    }
    for student, about in typed.items():
        students.adopt(student, *about)
    for student in course.students(name):
        students.adopt(student)
    return students, typed


class Entries:
    def __init__(self, course: Course, name: str, ledger: Ledger | None = None) -> None:
        self._course, self._name, self.term = course, name, read_term(course.root)
        self.ledger = ledger = ledger or read_ledger(course.root, name)
        self.students, self._typed = students, typed = open_class(course, name)
        with course.gradebook() as gradebook:
            self.deadlines = Deadlines(gradebook, name, self.term, students)
        self.problems = self.deadlines.problems
        self._groups = {s: group for group, ids in teams(ledger, students).items() for s in ids}
        self._attempts: dict[str, list[Attempt]] = defaultdict(list)
        self._listings: dict[str, list[Listing]] = defaultdict(list)
        for attempt in ledger.attempts.values():
            for student in attempt.students:
                self._attempts[students[student].id].append(attempt)
        for listing in ledger.listings.values():
            self._listings[students[listing.student].id].append(listing)
        shown = (time for listing in ledger.listings.values() for time in listing.times.values())
        stamps = [self.term.local(time).timestamp() for time in shown] if self.term.zone else []
        self._opened = min(stamps, default=math.inf)

        # Work from nbgrader's exchange, or filed by hand, is in no ledger.
        self.folders = set(course.students(name))
        takers = {*self._attempts, *self._listings} or {students[student].id for student in typed}
        takers |= {students[student].id for student in self.folders - ledger.filed.keys()}
        self.ids = sorted(
            next((own for own in (s, *students[s].aliases) if own in self.folders), s)
            for s in takers
        )

    @property
    def unplaced(self) -> list[str]:
        """What is nobody's, unless it has come again with its student's name."""
        known, lines = self.ledger.attempts.values(), []
        placed = {a.content: a for a in known if a.students and a.sender.lms == BY_HAND}
        for attempt in known:
            twin = placed.get(attempt.content)
            # Two students' files in one download may well be alike.
            is_resent = twin and (
                twin.downloads != attempt.downloads or twin.received == attempt.received
            )
            if attempt.unplaced and not is_resent:
                path = min(attempt.received, key=lambda path: (not path.endswith(".ipynb"), path))
                lines.append(f"{path} {attempt.unplaced}{'.' * (attempt.unplaced[-1] not in '.?')}")
        return self.ledger.unplaced + sorted(lines)

    def __getitem__(self, student: str) -> Entry:
        term, ledger, known = self.term, self.ledger, self.students[student]
        listings = self._listings[known.id]
        entry = Entry(student, self._as_typed(known, student), self._groups.get(known.id, ""))
        in_lms = max((term.local(row.due) for row in listings if row.due), default=None)
        entry.due, source = self.deadlines.of(known.id, in_lms)
        rules = (source and f"the date is set by {source}", str(term.policy))
        entry.rule = "; ".join(filter(None, rules)) if entry.due else ""

        shown = {sheet: time for row in listings for sheet, time in row.times.items()}
        superseded = ledger.superseded.get(student, [])
        versions, entry.uncollected = attempts.history(
            self._attempts[known.id], shown, superseded, term, self._opened
        )
        if corrected := self.deadlines.corrected.get(known.id):
            last = versions[-1] if versions else None
            versions = [
                v._replace(time=corrected) if v is last or v.marked_late else v for v in versions
            ]
        entry.versions = versions
        self._choose(entry)

        counted, filed = entry.counted, ledger.filed.get(student)
        entry.submitted = counted and counted.time
        if student in self.folders and (filed is None or (counted and entry.is_settled)):
            folder = self._course.submitted(student, self._name)
            if corrected and not counted:
                entry.submitted = corrected
            elif not corrected and (stamp := read_stamp(folder)) != (filed.stamp if filed else ""):
                try:  # nbgrader's exchange, or the instructor, has written it
                    entry.submitted = term.local(read_time(stamp, term.zone)) if stamp else None
                except UnclearTime as error:
                    self.problems.append(f"{folder / STAMP}: {error}")
        marked_late = bool(counted and counted.marked_late)
        entry.share_lost, entry.is_late = self._lateness(entry, entry.submitted, marked_late)
        if shown and counted:
            last_time = max(map(term.local, shown.values()))
            drafts = {sheet for row in listings for sheet in row.drafts}
            if all(s in drafts for s, time in shown.items() if term.local(time) == last_time):
                entry.notes.append("is a draft in Moodle, which the student has not submitted")
        return entry

    def _choose(self, entry: Entry) -> None:
        def lateness(version: Version) -> tuple[float, bool]:
            return self._lateness(entry, version.time, version.marked_late)

        versions, ledger = entry.versions, self.ledger
        rivals = attempts.contenders(versions, lateness)
        if not rivals:
            entry.problem = versions[-1].attempt.problem if versions else ""
            return
        wanted = ledger.chosen.get(entry.person.id)
        chosen = [v for v in versions if v.attempt.id == wanted] if wanted else []
        counted, why = (chosen or rivals)[0], "as you chose" if chosen else ""
        if len(rivals) > 1 and not chosen:
            entry.rivals = rivals
            trials = [ledger.trials.get(digest_of(version.files)) for version in rivals]
            if all(trials):
                counted = attempts.best(rivals, lateness, [trial[1] for trial in trials if trial])
            else:
                entry.is_settled, why = False, "until grading shows whether a late one earns more"
        filed = ledger.filed.get(entry.student)
        entry.counted, last = counted, versions[-1]
        entry.group = entry.group or counted.attempt.team
        entry.is_settled &= entry.student in self.folders and bool(
            filed and filed.files == counted.files
        )

        if counted is not last:
            why = why or "since the late one earns no more"
        elif last.attempt.sender.lms == BY_HAND and not last.time:
            why = why or "which came by hand"
        if len(versions) > 1 and (why or len({digest_of(v.files) for v in versions}) > 1):
            number = next(i for i, version in enumerate(versions, start=1) if version is counted)
            entry.notes.append(f"attempt {number} of {len(versions)} counts{why and ', '}{why}")
            if last.attempt.problem:
                entry.notes.append("the last attempt holds no notebook for this assignment")
        entry.notes += counted.attempt.remarks
        if ledger.listings and not self._listings[entry.person.id]:
            entry.notes.append("filed, but not found on the roster")

    def _lateness(self, entry: Entry, time: datetime | None, marked: bool) -> tuple[float, bool]:
        if entry.due and time:
            return self.term.policy.share_lost(
                entry.due, time
            ), time.timestamp() > entry.due.timestamp()
        return 0, marked and not time

    def _as_typed(self, person: Student, student: str) -> Student:
        """A name or an email that was changed in Formgrader stands."""
        name, email = self._typed.get(student, ("", ""))
        if name and not is_same_name(name, person.name):
            person = replace(person, name=name)
        return replace(person, email=email) if email not in ("", person.email) else person


def is_same_name(one: str, other: str) -> bool:
    return sorted(words(one)) == sorted(words(other))
