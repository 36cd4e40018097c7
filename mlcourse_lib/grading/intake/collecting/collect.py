"""Adds a download, a roster or the instructor's choice to the record, and files what counts."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbgrader import api

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake import rosters
from mlcourse_lib.grading.intake.classlist import ClassList, Student
from mlcourse_lib.grading.intake.collecting import archive
from mlcourse_lib.grading.intake.collecting.notebooks import Recogniser, Upload, arrange
from mlcourse_lib.grading.intake.collecting.senders import Download, Senders, Sent, find_senders
from mlcourse_lib.grading.intake.entries import Entries, Entry, is_same_name, open_class
from mlcourse_lib.grading.intake.filing import adopt_folders, refile
from mlcourse_lib.grading.intake.ledger import (
    Attempt,
    Filed,
    Ledger,
    digest_of,
    keep,
    ledger_path,
    read_ledger,
    write_ledger,
)
from mlcourse_lib.grading.intake.lms.sheets import Sheet, read_sheet
from mlcourse_lib.grading.intake.people import BY_HAND, Person
from mlcourse_lib.grading.intake.term import TERM_FILE, read_term

UNPLACED = "_not_placed"


@dataclass
class Collected:
    lms: str = ""
    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    missing: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _Record:
    """Changed in memory, so that whatever is refused leaves grading/ as it was."""

    def __init__(self, course: Course, name: str, may_be_lost: bool = False) -> None:
        self.course, self.name, self.term = course, name, read_term(course.root)
        self.ledger: Ledger = read_ledger(course.root, name, may_be_lost)
        self.students: ClassList = open_class(course, name)[0]
        self._named = {s.id: (s.name, s.email) for s in self.students.students.values()}
        self.notes: list[str] = []

    def take(self, sheet: Sheet, groups: bool = False) -> str:
        version, notes = rosters.take_roster(
            sheet, self.ledger, self.students, self.name, self.term, groups
        )
        self.notes += notes
        return version

    def receive(
        self, source: Path, recognise: Recogniser, spool: Path, student: str | None, worksheet: str
    ) -> tuple[str, list[Attempt]]:
        """The LMS that made a download, and its attempts."""

        def read(upload: Upload) -> bytes:
            return (spool / upload.digest).read_bytes() if upload.digest else b""

        ledger, uploads = self.ledger, _set_aside(source, recognise, spool)
        if student or not uploads:
            owner = (Person(BY_HAND, self.one(student).id),) if student else ()
            lms, senders = BY_HAND, {upload: Sent(owner, upload.parts) for upload in uploads}
        else:
            download = Download(uploads, read, self.students, self.name, self.term.zone)
            lms, senders = find_senders(download)
        limit = self.course.settings.submission_mb
        arrived = _attempts(senders, list(recognise.targets), read, limit)
        _refuse_another_assignment(source, self.name, arrived, bool(ledger.attempts))
        saved = source.stat().st_mtime
        if source.is_dir():
            saved = max(saved, max(upload.arrived for upload in uploads).timestamp())
        for attempt in arrived:
            old = ledger.attempts.get(attempt.id, attempt)
            attempt.dated, attempt.stored = min(attempt.dated, old.dated), old.stored
            attempt.downloads = sorted({*old.downloads, (saved, worksheet)})
            ledger.attempts[attempt.id] = attempt
        ledger.unplaced = []
        return lms, arrived

    def store(self, arrived: list[Attempt], spool: Path) -> None:
        root = self.course.root
        if not ledger_path(root, self.name).exists():  # files with no ledger would look lost
            write_ledger(root, self.name, Ledger(2))
        for attempt in arrived:
            folder = attempt.students[0] if attempt.students else UNPLACED
            for path, digest in attempt.received.items():
                stored = attempt.stored.get(digest)
                if digest and not (stored and (root / "grading" / stored).exists()):
                    data = (spool / digest).read_bytes()
                    attempt.stored[digest] = keep(root, self.name, folder, path, data)

    def one(self, label: str) -> Student:
        found = self.students.find(label)
        if len(found) != 1:
            raise CourseError(self.students.misfit(label))
        return found[0]

    def write(self) -> None:
        self.students.save()
        write_ledger(self.course.root, self.name, self.ledger)
        self._register()

    def save(self) -> Entries:
        """Writes the record, and files what counts."""
        course, name = self.course, self.name
        self.write()
        entries = Entries(course, name, self.ledger)
        if adopt_folders(course, name, entries):
            entries = Entries(course, name, self.ledger)
        refile(course, name, entries)
        return entries

    def _register(self) -> None:
        """Names for Formgrader to show, unless someone has changed them there."""
        takers = [listing.student for listing in self.ledger.listings.values()]
        takers += [student for a in self.ledger.attempts.values() for student in a.students]
        with self.course.gradebook() as gradebook:
            rows = {row.id: row for row in gradebook.db.query(api.Student)}
            for person in {p.id: p for p in map(self.students.__getitem__, takers)}.values():
                for student in (person.id, *person.aliases):
                    row = rows.get(student) or api.Student(id=student)
                    name, email = self._named.get(student, self._named.get(person.id, ("", "")))
                    shown = f"{row.first_name or ''} {row.last_name or ''}"
                    if person.name and (not shown.strip() or is_same_name(shown, name)):
                        if "Canvas" in person.accounts and ", " in person.name:
                            row.last_name, _, row.first_name = person.name.partition(", ")
                        else:
                            row.first_name, _, row.last_name = person.name.rpartition(" ")
                    if person.email and row.email in (None, "", email):
                        row.email = person.email
                    gradebook.db.add(row)
            gradebook.db.commit()


def collect(
    course: Course,
    name: str,
    source: Path | None,
    roster: Path | None = None,
    groups: Path | None = None,
    student: str | None = None,
    same_class: bool = False,
) -> Collected:
    """With `student`, everything in `source` is theirs."""
    recognise = Recogniser(course.root, name)
    sheet, teams = (read_sheet(path) if path else None for path in (roster, groups))
    if teams and teams.group_column is None:
        raise CourseError(f"{groups} has no column 'group' or 'group_name'.")
    with course.lock(), _spool(course) as spool:
        record = _Record(course, name, may_be_lost=bool(source))
        if sheet and not same_class:
            rosters.refuse_another_class(sheet, record.students)
        worksheet = record.take(sheet) if sheet else ""
        if teams:
            record.take(teams, groups=True)
        lms, arrived = "", list[Attempt]()
        if source:
            lms, arrived = record.receive(source, recognise, spool, student, worksheet)
        if sheet and (arrived or not same_class):
            attempts = arrived or record.ledger.attempts.values()
            rosters.refuse_another_worksheet(sheet, [attempt.sender for attempt in attempts])
        rosters.place(record.ledger, record.students, name)
        record.store(arrived, spool)
        before = dict(record.ledger.filed)
        entries = record.save()
    sent = {record.students[student].id for attempt in arrived for student in attempt.students}
    return _summary(Collected(lms, notes=record.notes), entries, sent if source else None, before)


def _summary(
    result: Collected, entries: Entries, sent: set[str] | None, before: dict[str, Filed]
) -> Collected:
    result.unplaced, untimed = entries.unplaced, 0
    for entry in map(entries.__getitem__, entries.ids):
        if entry.problem and entry.student not in entries.folders:
            result.unplaced.append(f"{entry.person}: {entry.problem}")
        elif entry.student not in entries.folders:
            result.missing.append(str(entry.person))
        elif entry.counted and (sent is None or entry.person.id in sent):
            filed = before.get(entry.student)
            result.new += filed is None
            result.unchanged += bool(filed and filed.files == entry.counted.files)
            result.replaced += bool(filed and filed.files != entry.counted.files)
            untimed += bool(entry.due and not entry.submitted)
            if entry.notes:
                result.notes.append(f"{entry.person}: {'; '.join(entry.notes)}.")
    if untimed:
        remedy = f"Give the times of late ones in {TERM_FILE}"
        remedy = "Give Moodle's worksheet as --roster" if result.lms == "Moodle" else remedy
        result.notes.append(f"{untimed} came with no time, and count as on time. {remedy}.")
    return result


def take_worksheet(course: Course, name: str, sheet: Sheet) -> None:
    """The worksheet that grades go into may know of times and extensions that are new."""
    record = _Record(course, name)
    known = [listing.person for listing in record.ledger.listings.values()]
    rosters.refuse_another_worksheet(
        sheet, known or [a.sender for a in record.ledger.attempts.values()]
    )
    record.take(sheet)
    rosters.place(record.ledger, record.students, name)
    record.write()


def choose_attempt(course: Course, name: str, student: str, number: int | None) -> Entry:
    """Attempts are numbered from 1, and 0 leaves the choice to the rule again. None only looks."""
    with course.lock():
        record = _Record(course, name)
        person, entries = record.one(student), Entries(course, name)
        own = next((s for s in (person.id, *person.aliases) if s in entries.ids), person.id)
        entry = entries[own]
        if number is None:
            return entry
        versions = entry.versions
        if number > len(versions) or (number and not versions[number - 1].has_notebook):
            command = layout.command("collect", name, "--student", student)
            raise CourseError(f"{person} has no attempt {number} with a notebook. See `{command}`.")
        for member in versions[number - 1].attempt.students if versions else []:
            record.ledger.chosen.pop(record.students[member].id, None)
            if number:
                record.ledger.chosen[record.students[member].id] = versions[number - 1].attempt.id
        return record.save()[own]


@contextmanager
def _spool(course: Course) -> Iterator[Path]:
    folder = course.root / "grading" / ".spool"  # always the same, in case a run is killed
    folder.mkdir(exist_ok=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _set_aside(source: Path, recognise: Recogniser, spool: Path) -> list[Upload]:
    """Reads a download once, and sets its files aside on disk, so that memory stays small."""
    uploads = []
    for file in archive.walk(source):
        upload = Upload(file.parts, file.modified, file.arrived, file.problem)
        if file.data is not None:
            digest, content = digest_of(file.data), recognise(file.parts[-1], file.data)
            (spool / digest).write_bytes(file.data)
            upload = replace(upload, digest=digest, size=len(file.data), content=content)
        uploads.append(upload)
    return uploads


def _attempts(
    senders: Senders, targets: list[str], read: Callable[[Upload], bytes], limit_mb: int
) -> list[Attempt]:
    together: dict[tuple, Senders] = defaultdict(dict)
    for upload, sent in senders.items():
        for person in sent.people:
            apart = "" if person.key else upload.parts[0]
            together[person, sent.time, sent.marked_late, apart][upload] = sent
    attempts = []
    for (person, *_), files in together.items():
        last = max(files.values(), key=lambda sent: sent.attachment)
        # The folders around the class differ from download to download, but a label matters.
        is_labelled = person.lms == BY_HAND
        received = {
            "/".join(u.parts if is_labelled else sent.path): u.digest for u, sent in files.items()
        }
        attempt = Attempt(
            person,
            received,
            {},
            last.time,
            last.attachment,
            last.marked_late,
            last.reply_prefix,
        )
        attempt.team = " and ".join(p.name for p in last.people) if last.people[1:] else ""
        attempt.dated = max(upload.arrived for upload in files)
        arrange(
            attempt,
            {u: (sent.path, sent.attachment) for u, sent in files.items()},
            targets,
            read,
            limit_mb,
        )
        attempts.append(attempt)
    return attempts


def _refuse_another_assignment(
    source: Path, name: str, attempts: list[Attempt], is_known: bool
) -> None:
    """Once work has come, a download may hold just a mended module."""
    problems = Counter(attempt.problem for attempt in attempts)
    wrong = [problem for problem in problems.elements() if problem.endswith(" instead.")]
    if len(wrong) > 3 * problems[""] or not (problems[""] or (is_known and attempts)):
        found = next(iter(wrong or problems), "")
        raise CourseError(f"{source} does not hold the work for {name}. {found}".strip())
