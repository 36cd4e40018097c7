"""Adds a download, a roster or the instructor's choice to the ledger, and files what counts."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader import api

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake import filing, rosters
from mlcourse_lib.grading.intake.archive import unpack
from mlcourse_lib.grading.intake.collecting.files import OtherNotebooks, select_files
from mlcourse_lib.grading.intake.ledger import (
    Attempt,
    Delivery,
    FiledWork,
    Ledger,
    digest_of,
    ledger_path,
    read_ledger,
    store_file,
    write_ledger,
)
from mlcourse_lib.grading.intake.lms.download import Download, Origin, Origins
from mlcourse_lib.grading.intake.lms.sheets import Sheet
from mlcourse_lib.grading.intake.lms.systems import read_download, read_sheet
from mlcourse_lib.grading.intake.people import BY_HAND, Person, is_same_name
from mlcourse_lib.grading.intake.submissions import Submission, Submissions, open_class
from mlcourse_lib.grading.intake.term import TERM_FILE, read_term

UNPLACED = "_not_placed"


@dataclass
class Collected:
    """What one run of `collect` reports."""

    lms: str = ""
    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    missing: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _LedgerUpdate:
    """The ledger and class list, changed in memory, so that a refusal leaves grading/ as it was."""

    def __init__(self, course: Course, name: str, may_be_lost: bool = False) -> None:
        self.course, self.name, self.term = course, name, read_term(course.root)
        self.ledger = read_ledger(course.root, name, may_be_lost)
        self.students = open_class(course, name)[0]
        self._names_before = {s.id: (s.name, s.email) for s in self.students.students.values()}

    def add_roster(self, sheet: Sheet, is_groups: bool = False) -> list[str]:
        """Records a roster's students, groups and times. Returns notes on unreadable times."""
        return rosters.add_roster(
            sheet, self.ledger, self.students, self.name, self.term, is_groups
        )

    def add_download(
        self, source: Path, scratch: Path, student: str | None, worksheet: str
    ) -> tuple[str, list[Attempt]]:
        """Unpacks a download and records its attempts. Returns the LMS's name and the attempts."""
        others = OtherNotebooks(self.course.root, self.name)
        assignment, uploads = load_assignment(self.course, self.name), unpack(source, scratch)
        if student or not uploads:
            owner = (Person(BY_HAND, self.students.find_one(student).id),) if student else ()
            lms, origins = BY_HAND, {upload: Origin(owner, upload.parts) for upload in uploads}
        else:
            download = Download(uploads, self.students, self.name, self.term.zone)
            lms, origins = read_download(download)
        arrived = []
        for attempt, files in _group_into_attempts(origins):
            select_files(attempt, files, assignment, others)
            arrived.append(attempt)
        _refuse_another_assignment(source, self.name, arrived, bool(self.ledger.attempts))
        saved = source.stat().st_mtime
        if source.is_dir():
            saved = max(saved, max(upload.dated for upload in uploads).timestamp())
        contents = digest_of([(upload.parts, upload.digest, upload.dated) for upload in uploads])
        for attempt in arrived:
            old = self.ledger.attempts.get(attempt.id, attempt)
            attempt.dated = min(attempt.dated, old.dated)
            attempt.stored, attempt.mends = old.stored, old.mends
            attempt.downloads = sorted({*old.downloads, Delivery(saved, worksheet, contents)})
            self.ledger.attempts[attempt.id] = attempt
        return lms, arrived

    def store_files(self, arrived: list[Attempt], scratch: Path) -> None:
        """Copies the attempts' files from `scratch` to grading/received/."""
        root = self.course.root
        if not ledger_path(root, self.name).exists():  # files with no ledger would look lost
            write_ledger(root, self.name, Ledger(self.ledger.format))
        for attempt in arrived:
            folder = attempt.students[0] if attempt.students else UNPLACED
            for path, digest in attempt.received.items():
                stored = attempt.stored.get(digest)
                if digest and not (stored and (root / "grading" / stored).exists()):
                    data = (scratch / digest).read_bytes()
                    attempt.stored[digest] = store_file(root, self.name, folder, path, data)

    def save(self, corrections: list[Attempt]) -> Submissions:
        """Saves all changes, and files what counts. Each correction mends the attempt before it."""
        course, name = self.course, self.name
        self.save_students()
        submissions = Submissions(course, name, self.ledger)
        if filing.record_unlisted_work(course, name, submissions):
            submissions = Submissions(course, name, self.ledger)
        for correction in corrections:
            for version in submissions[correction.students[0]].versions:
                if version.attempt is correction:
                    break
                correction.mends = version.attempt.id
        filing.update_submitted(course, name, submissions)
        return submissions

    def save_students(self) -> None:
        """Saves the class list, and gives Formgrader the names that nobody has changed there."""
        self.students.save()
        ids = [row.student for row in self.ledger.listings.values()]
        ids += [student for a in self.ledger.attempts.values() for student in a.students]
        with self.course.gradebook() as gradebook:
            rows = {row.id: row for row in gradebook.db.query(api.Student)}
            for person in {self.students[s].id: self.students[s] for s in ids}.values():
                before = self._names_before.get(person.id, ("", ""))
                for student in (person.id, *person.aliases):
                    row = rows.get(student) or api.Student(id=student)
                    name, email = self._names_before.get(student, before)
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
    on_time: bool = False,
) -> Collected:
    """Records a download, a roster and a list of groups, and files each attempt that counts.

    With `student`, everything in `source` is theirs. Work that comes by hand with no time keeps
    the time of the student's last attempt, unless it is declared `on_time`.
    """
    sheet, teams = (read_sheet(path) if path else None for path in (roster, groups))
    if teams and teams.group_column is None:
        raise CourseError(f"{groups} has no column 'group' or 'group_name'.")
    with course.lock(), _scratch_folder(course) as scratch:
        update, result = _LedgerUpdate(course, name, may_be_lost=bool(source)), Collected()
        ledger, known, arrived = update.ledger, set(update.ledger.attempts), list[Attempt]()
        if sheet and not same_class:
            rosters.refuse_another_class(sheet, update.students)
        if sheet:
            result.notes += update.add_roster(sheet)
        if teams:
            result.notes += update.add_roster(teams, is_groups=True)
        if source:
            worksheet = digest_of(sheet.table.text) if sheet else ""
            result.lms, arrived = update.add_download(source, scratch, student, worksheet)
        if sheet and (arrived or not same_class):
            senders = [attempt.sender for attempt in arrived or ledger.attempts.values()]
            rosters.refuse_another_worksheet(sheet, senders)
        rosters.assign_students(ledger, update.students, name)
        update.store_files(arrived, scratch)
        corrections = []
        for attempt in arrived:
            if on_time:
                attempt.mends = ""
            elif attempt.sender.lms == BY_HAND and attempt.students and not attempt.time:
                corrections.append(attempt)
        before = dict(ledger.filed)
        submissions = update.save([attempt for attempt in corrections if attempt.id not in known])
    sent = {update.students[student].id for attempt in arrived for student in attempt.students}
    _summarise(result, submissions, sent if source else None, before)
    return result


def _summarise(
    result: Collected, submissions: Submissions, sent: set[str] | None, before: dict[str, FiledWork]
) -> None:
    """Fills in the counts and lists of `result`. `sent` has the students in this download."""
    result.unplaced, untimed = submissions.unplaced, 0
    for work in submissions:
        if work.problem and work.student not in submissions.folders:
            result.unplaced.append(f"{work.person}: {work.problem}")
        elif work.student not in submissions.folders:
            result.missing.append(str(work.person))
        elif work.counted and (sent is None or work.person.id in sent):
            if work.student not in before:
                result.new += 1
            elif before[work.student].files == work.counted.files:
                result.unchanged += 1
            else:
                result.replaced += 1
            if work.due and not work.submitted:
                untimed += 1
            if work.notes:
                result.notes.append(f"{work.person}: {'; '.join(work.notes)}.")
    if untimed:
        remedy = f"Give the times of late ones in {TERM_FILE}"
        if result.lms == "Moodle":
            remedy = "Collect the download together with Moodle's worksheet, as --roster"
        result.notes.append(f"{untimed} came with no time, and count as on time. {remedy}.")


def record_worksheet(course: Course, name: str, sheet: Sheet) -> None:
    """Records the times and extensions in the Moodle worksheet that an export fills in."""
    update = _LedgerUpdate(course, name)
    known = [row.person for row in update.ledger.listings.values()]
    senders = [attempt.sender for attempt in update.ledger.attempts.values()]
    rosters.refuse_another_worksheet(sheet, known or senders)
    update.add_roster(sheet)
    rosters.assign_students(update.ledger, update.students, name)
    update.save_students()
    write_ledger(course.root, name, update.ledger)


def choose_attempt(course: Course, name: str, student: str, number: int | None) -> Submission:
    """Makes a student's attempt `number` count. 0 undoes the choice, and None changes nothing."""
    with course.lock():
        submissions = Submissions(course, name)
        students, chosen = submissions.students, submissions.ledger.chosen
        work = submissions[submissions.folder_id(students.find_one(student).id)]
        if number is None:
            return work
        if number > len(work.versions) or (number and not work.versions[number - 1].is_gradable):
            command = layout.command("collect", name, "--student", student)
            raise CourseError(f"{work.person} has no attempt {number} to grade. See `{command}`.")
        if work.versions:
            attempt = work.versions[number - 1].attempt
            for member in attempt.students:
                chosen.pop(students[member].id, None)
                if number:
                    chosen[students[member].id] = attempt.id
        filing.update_submitted(course, name, submissions)
        return submissions[work.student]


@contextmanager
def _scratch_folder(course: Course) -> Iterator[Path]:
    """Yields a folder to unpack into. It is always the same, so a killed run leaves no pile."""
    folder = course.root / "grading" / ".spool"
    folder.mkdir(exist_ok=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _group_into_attempts(origins: Origins) -> Iterator[tuple[Attempt, Origins]]:
    """Yields an attempt, and its files, for each sender and time in a download."""
    together: dict[tuple, Origins] = defaultdict(dict)
    for upload, origin in origins.items():
        for person in origin.people:
            apart = "" if person.key else upload.parts[0]
            together[person, origin.time, origin.marked_late, apart][upload] = origin
    for (person, time, marked_late, _), files in together.items():
        last = max(files.values(), key=lambda origin: origin.attachment)
        attempt = Attempt(person, {}, {}, time, last.attachment, marked_late, last.reply_prefix)
        for upload, origin in files.items():
            # The folders around the class differ from download to download, but a label matters.
            path = upload.parts if person.lms == BY_HAND else origin.path
            attempt.received["/".join(path)] = upload.digest
        attempt.team = " and ".join(p.name for p in last.people) if last.people[1:] else ""
        attempt.dated = max(upload.dated for upload in files)
        yield attempt, files


def _refuse_another_assignment(
    source: Path, name: str, attempts: list[Attempt], has_earlier_work: bool
) -> None:
    """Raises if a download holds mostly other notebooks, or if the first holds nothing to grade."""
    problems = [attempt.problem for attempt in attempts if attempt.problem]
    wrong = [problem for problem in problems if problem.endswith(" instead.")]
    gradable = len(attempts) - len(problems)
    if len(wrong) > 3 * gradable or not (gradable or (has_earlier_work and attempts)):
        found = next(iter(wrong or problems), "")
        if source.suffix.lower() == ".csv":
            found = "Give the zip of submissions, and put --roster before the grade file."
        raise CourseError(f"{source} does not hold the work for {name}. {found}".strip())
