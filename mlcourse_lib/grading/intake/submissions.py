"""Works out from the ledger, for each student, which attempt counts and how late it is."""

import math
from collections import defaultdict
from collections.abc import Iterator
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
    TIMESTAMP_FILE,
    Attempt,
    Ledger,
    RosterEntry,
    digest_of,
    read_ledger,
    read_timestamp,
)
from mlcourse_lib.grading.intake.people import BY_HAND, is_same_name
from mlcourse_lib.grading.intake.rosters import group_members
from mlcourse_lib.grading.intake.term import read_term
from mlcourse_lib.grading.intake.times import UnclearTime, read_time


@dataclass
class Submission:
    """All of one student's attempts at one assignment, and the one that counts."""

    student: str  # under submitted/ and in the gradebook
    person: Student
    group: str = ""
    versions: list[Version] = field(default_factory=list)
    candidates: list[Version] = field(default_factory=list)  # if only their scores can decide
    counted: Version | None = None
    is_settled: bool = True  # what counts is known, and is what lies under submitted/
    problem: str = ""  # why nothing counts, although something was handed in
    uncollected: datetime | None = None  # Moodle's time of work that no download is known to hold
    due: datetime | None = None  # their own
    submitted: datetime | None = None
    is_late: bool = False
    share_lost: float = 0
    rule: str = ""  # the late rule, in words
    notes: list[str] = field(default_factory=list)


def open_class(course: Course, name: str) -> tuple[ClassList, dict[str, tuple[str, str]]]:
    """Returns the class list, with nbgrader's students added, and nbgrader's names and emails."""
    students, in_gradebook = ClassList(course.root, name), {}
    with course.gradebook() as gradebook:
        row = api.Student
        rows = gradebook.db.query(row.id, row.first_name, row.last_name, row.email).all()
    for student, first, last, email in rows:
        in_gradebook[student] = f"{first or ''} {last or ''}".strip(), email or ""
        students.add_if_new(student, *in_gradebook[student])
    for student in course.students(name):
        students.add_if_new(student)
    return students, in_gradebook


class Submissions:
    """The class's submissions for one assignment, by student id. Reading them writes nothing."""

    def __init__(self, course: Course, name: str, ledger: Ledger | None = None) -> None:
        self._course, self._name, self.term = course, name, read_term(course.root)
        self.ledger = ledger = ledger or read_ledger(course.root, name)
        self.students, self._in_gradebook = students, in_gradebook = open_class(course, name)
        with course.gradebook() as gradebook:
            self.deadlines = Deadlines(gradebook, name, self.term, students)
        self.problems = self.deadlines.problems
        members = group_members(ledger, students)
        self._groups = {student: group for group in members for student in members[group]}
        self._attempts: dict[str, list[Attempt]] = defaultdict(list)
        self._rows: dict[str, list[RosterEntry]] = defaultdict(list)
        for attempt in ledger.attempts.values():
            for student in attempt.students:
                self._attempts[students[student].id].append(attempt)
        for row in ledger.listings.values():
            self._rows[students[row.student].id].append(row)
        shown = (time for row in ledger.listings.values() for time in row.times.values())
        stamps = [self.term.local(time).timestamp() for time in shown] if self.term.zone else []
        self._first_hand_in = min(stamps, default=math.inf)

        # Work from nbgrader's exchange, or filed by hand, is in no ledger.
        self.folders = set(course.students(name))
        ids = {*self._attempts, *self._rows} or {students[student].id for student in in_gradebook}
        ids |= {students[student].id for student in self.folders - ledger.filed.keys()}
        self.ids = sorted(map(self.folder_id, ids))

    def folder_id(self, student: str) -> str:
        """Returns the id or alias under which this student's work is filed."""
        person = self.students[student]
        return next((own for own in (person.id, *person.aliases) if own in self.folders), person.id)

    @property
    def unplaced(self) -> list[str]:
        """A line on each attempt that has no student, unless it came again with `--student`."""
        known, lines = self.ledger.attempts.values(), []
        by_hand = (a for a in known if a.students and a.sender.lms == BY_HAND)
        placed = {frozenset(attempt.received.values()): attempt for attempt in by_hand}
        for attempt in known:
            twin = placed.get(frozenset(attempt.received.values()))
            # Two students' files in one download may well be alike.
            is_resent = twin and (
                twin.downloads != attempt.downloads or twin.received == attempt.received
            )
            if attempt.unplaced and not is_resent:
                path = min(attempt.received, key=lambda path: (not path.endswith(".ipynb"), path))
                line = f"{path} {attempt.unplaced}"
                lines.append(line if line.endswith((".", "?")) else f"{line}.")
        return sorted(lines)

    def __iter__(self) -> Iterator[Submission]:
        return (self[student] for student in self.ids)

    def __getitem__(self, student: str) -> Submission:
        """Works out one student's due date, attempts, counting attempt and lateness."""
        person, term = self._person(student), self.term
        rows = self._rows[person.id]
        work = Submission(student, person, self._groups.get(person.id, ""))
        in_lms = max((term.local(row.due) for row in rows if row.due), default=None)
        work.due, source = self.deadlines.due_date(person.id, in_lms)
        rules = (source and f"the date is set by {source}", str(term.policy))
        work.rule = "; ".join(filter(None, rules)) if work.due else ""

        shown = {sheet: term.local(time) for row in rows for sheet, time in row.times.items()}
        self._list_versions(work, shown)
        self._choose_version(work)
        work.submitted = self._time_submitted(work)
        marked_late = bool(work.counted and work.counted.marked_late)
        work.share_lost, work.is_late = self._lateness(work, work.submitted, marked_late)
        latest = {sheet for sheet, time in shown.items() if time == max(shown.values())}
        if work.counted and latest and latest <= {sheet for row in rows for sheet in row.drafts}:
            work.notes.append("is a draft in Moodle, which the student has not submitted")
        return work

    def _list_versions(self, work: Submission, shown: dict[str, datetime]) -> None:
        """Fills in `work.versions`, with the times from worksheets, file names and term.toml."""
        own = self._attempts[work.person.id]
        timed, work.uncollected = attempts.moodle_times(
            [attempt for attempt in own if attempt.sender.lms == "Moodle"],
            shown,
            self._first_hand_in,
            lambda time: self._lateness(work, time, False)[0] > 0,
        )
        timed += [(a, a.time and self.term.local(a.time)) for a in own if a.sender.lms != "Moodle"]
        work.versions = versions = attempts.history(timed)
        if corrected := self.deadlines.corrected.get(work.person.id):
            work.versions = [
                v._replace(time=corrected) if v is versions[-1] or v.marked_late else v
                for v in versions
            ]

    def _choose_version(self, work: Submission) -> None:
        """Sets `work.counted`, by the instructor's choice or else by the rule, and notes why."""

        def lateness(version: Version) -> tuple[float, bool]:
            """Returns the share of the score that a version loses, and whether it is late."""
            return self._lateness(work, version.time, version.marked_late)

        versions, ledger = work.versions, self.ledger
        candidates = attempts.candidates(versions, lateness)
        if not candidates:
            work.problem = versions[-1].attempt.problem if versions else ""
            return
        wanted = ledger.chosen.get(work.person.id)
        chosen = [v for v in versions if v.attempt.id == wanted] if wanted else []
        counted, why = candidates[0], ""
        if chosen:
            counted, why, work.uncollected = chosen[0], "as you chose", None
        elif len(candidates) > 1:
            work.candidates = candidates
            trials = [ledger.trials.get(digest_of(version.files)) for version in candidates]
            if all(trials):
                counted = attempts.best(candidates, lateness, [t[1] for t in trials if t])
            else:
                work.is_settled, why = False, "until grading shows whether a late one earns more"
        work.counted, last, filed = counted, versions[-1], ledger.filed.get(work.student)
        work.group = work.group or counted.attempt.team
        if not (work.student in self.folders and filed and filed.files == counted.files):
            work.is_settled = False

        if counted is not last:
            why = why or "since the late one earns no more"
        elif last.attempt.mends and last.time:
            why = why or "which came by hand and keeps the time of the work that it mends"
        elif last.attempt.sender.lms == BY_HAND and not last.time:
            why = why or "which came by hand"
        if len(versions) > 1 and (why or len({digest_of(v.files) for v in versions}) > 1):
            number = next(i for i, version in enumerate(versions, start=1) if version is counted)
            note = f"attempt {number} of {len(versions)} counts"
            work.notes.append(f"{note}, {why}" if why else note)
            if last.attempt.problem:
                work.notes.append("the last attempt holds no notebook for this assignment")
        work.notes += counted.attempt.remarks
        if ledger.listings and not self._rows[work.person.id]:
            work.notes.append("filed, but not found on the roster")

    def _time_submitted(self, work: Submission) -> datetime | None:
        """Returns the counting attempt's time, or that in a timestamp.txt which others wrote."""
        counted, filed = work.counted, self.ledger.filed.get(work.student)
        time = counted.time if counted else None
        if work.student not in self.folders or (filed and not (counted and work.is_settled)):
            return time
        if corrected := self.deadlines.corrected.get(work.person.id):
            return time if counted else corrected
        folder = self._course.submitted(work.student, self._name)
        if (stamp := read_timestamp(folder)) == (filed.stamp if filed else ""):
            return time
        try:
            return self.term.local(read_time(stamp, self.term.zone)) if stamp else None
        except UnclearTime as error:
            self.problems.append(f"{folder / TIMESTAMP_FILE}: {error}")
            return time

    def _lateness(
        self, work: Submission, time: datetime | None, marked_late: bool
    ) -> tuple[float, bool]:
        """Returns the share of the score that work of this time loses, and whether it is late."""
        if not (work.due and time):
            return 0, marked_late and not time
        return self.term.policy.share_lost(work.due, time), time.timestamp() > work.due.timestamp()

    def _person(self, student: str) -> Student:
        """Returns the class list's student, with any name or email changed in Formgrader."""
        person = self.students[student]
        name, email = self._in_gradebook.get(student, ("", ""))
        if name and not is_same_name(name, person.name):
            person = replace(person, name=name)
        return replace(person, email=email) if email not in ("", person.email) else person
