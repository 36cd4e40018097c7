"""Converts a grading/ folder that an earlier release stored. No other module knows an old format.

grading/format holds the number of the folder's format. Releases 0.1.0 (format 1) and 0.2.0
(format 2) wrote no such file, and 0.2.0 left some files in format 1. Each step therefore skips
what is already converted, which also makes it safe to run again after a kill.
"""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from nbgrader.api import Gradebook
from sqlalchemy import text

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.model import Assignment, digest_of_files
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import read_folder, write_whole
from mlcourse_lib.grading.intake.classlist import ClassList
from mlcourse_lib.grading.intake.deadlines import GRANTED, CopiedDate, date_text
from mlcourse_lib.grading.intake.ledger import (
    Attempt,
    Delivery,
    FiledWork,
    Ledger,
    RosterEntry,
    digest_of,
    read_timestamp,
    store_file,
    write_ledger,
)
from mlcourse_lib.grading.intake.people import BY_HAND, Person
from mlcourse_lib.grading.intake.submissions import Submissions
from mlcourse_lib.grading.record.attachments import TEXT_CHECKSUM_LENGTH, attachments_digest
from mlcourse_lib.grading.record.hand_marks import Change
from mlcourse_lib.grading.record.marks import Mark, class_marks
from mlcourse_lib.grading.record.outcomes import (
    Outcome,
    fingerprint,
    read_submission,
    store_outcome,
)
from mlcourse_lib.grading.record.tables import Provenance

FORMAT = 3
FORMAT_1_GRADER = "bc447fa92cbe922f927d0196ca2b441a49346b67d9f5981327660be2e0ff20e6"


def migrate(course: Course) -> None:
    """Brings grading/ to today's format, if it is not there already."""
    marker = course.root / "grading" / "format"
    if not marker.parent.is_dir() or _stored_format(marker) == FORMAT:
        return
    with course.lock():
        for old_format in range(_stored_format(marker), FORMAT):
            for step in STEPS[old_format]:
                step(course)
        write_whole(marker, f"{FORMAT}\n".encode())


def _stored_format(marker: Path) -> int:
    """Reads the format's number from grading/format. Refuses one that this release cannot read."""
    number = marker.read_text(encoding="utf-8").strip() if marker.exists() else "1"
    if number not in map(str, range(1, FORMAT + 1)):
        raise CourseError(f"{marker} names a format that is unknown here. Update mlcourse.")
    return int(number)


def _raw_ledgers(course: Course) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each assignment's name and its ledger as plain JSON. Skips a damaged ledger."""
    for path in sorted(course.root.glob("grading/received/*.json")):
        try:
            yield path.stem, msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
        except msgspec.DecodeError:
            continue  # reading it later names the remedy


def _ledgers_from_format_1(course: Course) -> None:
    """Rewrites each ledger of format 1, which held only the attempt that counted."""
    for name, old in _raw_ledgers(course):
        if "students" in old:
            ledger = Ledger(2)
            _keep_unplaced_lines(course, name, old)
            for student, record in old["students"].items():
                _add_record(course, name, ledger, student, record)
            write_ledger(course.root, name, ledger)


def _add_record(course: Course, name: str, ledger: Ledger, student: str, old: Any) -> None:
    """Adds one student's record of format 1 to a ledger, as a roster row and an attempt."""
    is_label = old["lms"] == "plain" and len([v for v in old["person"].values() if v]) == 1
    person = Person(BY_HAND if is_label else old["lms"], **old["person"])
    time = datetime.fromisoformat(old["time"]) if old["time"] else None
    has_sent = old["digest"] or old["problem"]
    if person.ids or not has_sent:
        listing = RosterEntry(person, student, times={"first": time} if time else {})
        ledger.listings[" ".join(person.account(name))] = listing
    if not has_sent:
        return
    attempt = Attempt(person, {}, {}, time, old["attachment"], old["marked_late"])
    attempt.reply_prefix, attempt.problem = old["reply_prefix"], old["problem"]
    attempt.students = [student]
    folder, saved = course.submitted(student, name), 0.0
    kept = course.root.glob(f"grading/received/{name}/*/*-{old['digest']}.ipynb")
    files = {f"{name}.ipynb": next(kept, folder / f"{name}.ipynb")}
    for target, file in (files | {path.name: path for path in folder.glob("*.py")}).items():
        if old["digest"] and file.is_file():
            data, saved = file.read_bytes(), file.stat().st_mtime
            digest = attempt.files[target] = attempt.received[target] = digest_of(data)
            attempt.stored[digest] = store_file(course.root, name, student, target, data)
    attempt.downloads = [Delivery(saved, "first")]
    if old["lms"] == "Moodle" and old["earlier"] and person.email and not time:
        attempt.sender = Person(BY_HAND, student)  # the worksheet would have given it a time
    ledger.attempts[attempt.id] = attempt
    if attempt.files:
        ledger.filed[student] = FiledWork(
            dict(attempt.files), read_timestamp(folder) if time else ""
        )


def _keep_unplaced_lines(course: Course, name: str, old: dict[str, Any]) -> None:
    """Saves the report on files with no student, which is all that format 1 kept of them."""
    if lines := old.get("unplaced"):
        store_file(course.root, name, "_not_placed", "report.txt", "\n".join(lines).encode())


def _extensions_from_format_1(course: Course) -> None:
    """Marks as our own copies the extensions that format 1 copied from term.toml to nbgrader."""
    if (course.root / "grading" / "class.json").exists():  # format 2 has marked them already
        return
    for name, _ in _raw_ledgers(course):
        submissions = Submissions(course, name)
        with course.gradebook() as gradebook:
            for student, span in submissions.deadlines.granted.items():
                dates = submissions.deadlines.extensions[submissions.students[student].id]
                in_term_file = {date for date, source in dates if source != GRANTED}
                if any((date, GRANTED) in dates for date in in_term_file):
                    row = gradebook.find_submission(name, student)
                    gradebook.db.merge(CopiedDate(id=row.id, value=date_text(span)))
            gradebook.db.commit()


def _ledgers_from_format_2(course: Course) -> None:
    """Ties the latest time in Moodle's worksheets to an attempt, which format 2 only inferred."""
    for name, old in _raw_ledgers(course):
        if old.get("format") != 2:
            continue
        ledger, students = msgspec.convert(old, Ledger), ClassList(course.root, name)
        _keep_unplaced_lines(course, name, old)
        attempts = defaultdict(list)
        for attempt in sorted(ledger.attempts.values(), key=lambda attempt: attempt.dated):
            if attempt.dated == datetime.min and attempt.downloads:  # it came from format 1
                attempt.dated = datetime.fromtimestamp(max(attempt.downloads).saved)
            for student in attempt.students if attempt.sender.lms == "Moodle" else []:
                attempts[students[student].id].append(attempt)
        for row in ledger.listings.values():
            if row.times and (own := attempts[students[row.student].id]):
                _tie_latest_time(own, row.times)
        ledger.format = 3
        write_ledger(course.root, name, ledger)


def _tie_latest_time(attempts: list[Attempt], times: dict[str, datetime]) -> None:
    """Gives a student's latest time to their last download, unless an earlier attempt has it."""
    *earlier, last = attempts
    latest = max(times, key=lambda worksheet: times[worksheet].timestamp())
    if all(times.get(d.worksheet) != times[latest] for a in earlier for d in a.downloads):
        saved = max(last.downloads).saved
        last.downloads = [d for d in last.downloads if d.saved < saved] + [Delivery(saved, latest)]


def _outcomes_into_gradebook(course: Course) -> None:
    """Moves the files in grading/outcomes/, of format 1 or 2, into the gradebook."""
    folder = course.root / "grading" / "outcomes"
    if not folder.exists():
        return
    with course.gradebook() as gradebook:
        rows = gradebook.db.execute(text("SELECT * FROM mlcourse_basis")).mappings()
        scored_for = {row["id"]: row.get("fingerprint") for row in rows}
        for name in {path.parent.name for path in folder.glob("*/*.json")}:
            marks, assignment = class_marks(gradebook, name), None
            with suppress(CourseError):  # with no usable source, its work counts as not graded
                assignment = load_assignment(course, name)
            for path in (folder / name).glob("*.json"):
                with suppress(msgspec.DecodeError):
                    old, own = msgspec.json.decode(path.read_bytes()), marks.get(path.stem, {})
                    outcome = _converted_outcome(course, assignment, old, own, scored_for)
                    store_outcome(gradebook, name, outcome)
                    _convert_checksums(course, gradebook, assignment, old, own)
        gradebook.db.commit()
    shutil.rmtree(folder)


def _converted_outcome(
    course: Course,
    assignment: Assignment | None,
    old: dict[str, Any],
    marks: dict[str, Mark],
    scored_for: dict[str, str | None],
) -> Outcome:
    """Reads an outcome file. It gets no fingerprint if the gradebook is a backup from before it."""
    if old.get("grader"):
        has_scores = all(scored_for.get(m.id) == old["fingerprint"] for m in marks.values())
    else:  # format 1 had no partial credit, and its fingerprint covered the whole source folder
        for exercise in old["exercises"]:
            exercise["share"] = 1 if exercise["state"] == "passed" else 0
        points = {e["cell"]: e["points"] for e in old["exercises"]}
        has_scores = points.items() <= {key: mark.auto for key, mark in marks.items()}.items()
        if assignment:
            limits, source = assignment.limits, course.source(assignment.name).parent.resolve()
            tests = digest_of_files(read_folder(source, course.directory.ignore, 2**20))
            files = read_submission(course, assignment, old["student"])
            if old["fingerprint"] == fingerprint(f"{tests} {limits} {FORMAT_1_GRADER}", files):
                old["fingerprint"] = fingerprint(assignment.digest, files)
    return msgspec.convert(old if has_scores else old | {"fingerprint": ""}, Outcome)


def _convert_checksums(
    course: Course,
    gradebook: Gradebook,
    assignment: Assignment | None,
    old: dict[str, Any],
    marks: dict[str, Mark],
) -> None:
    """Gives one student's Grades today's checksums of their answers, so that their marks stay.

    Format 1 kept the checksums in the outcome file, and neither format covered attachments.
    """
    attached, written = "", set()
    if (
        assignment
        and (folder := course.autograded(old["student"], assignment.name).parent).exists()
    ):
        attached = attachments_digest(assignment, read_folder(folder, [], 2**20))
        written = {slot.key for slot in assignment.slots if slot.is_manual}
    for key, mark in marks.items():
        provenance = gradebook.db.merge(Provenance(id=mark.id))
        if provenance.answer is None:
            provenance.answer = provenance.marked_answer = old.get("answers", {}).get(key)
        for column in ("answer", "marked_answer"):
            if attached and key in written and (checksum := getattr(provenance, column)):
                setattr(provenance, column, checksum[:TEXT_CHECKSUM_LENGTH] + attached)


def converted_change(change: Change) -> Change:
    """Converts a change from an assistant's file of format 2, which had no ids.

    Such a file may come at any time. Its checksums cover an answer's text, but no attachments.
    """
    if change.id:
        return change
    return msgspec.structs.replace(change, answer=change.answer[:TEXT_CHECKSUM_LENGTH])


# By format: the steps that convert it to the next format, in order.
STEPS: dict[int, list[Callable[[Course], None]]] = {
    1: [_ledgers_from_format_1, _extensions_from_format_1],
    2: [_ledgers_from_format_2, _outcomes_into_gradebook],
}
