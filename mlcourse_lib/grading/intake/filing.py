"""Keeps grading/submitted/ at what counts. Nothing there is replaced before a copy is kept."""

import shutil
from collections.abc import Callable, Container
from datetime import UTC, datetime
from pathlib import Path

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.attempts import Version
from mlcourse_lib.grading.intake.entries import Entries, Entry
from mlcourse_lib.grading.intake.ledger import (
    STAMP,
    Attempt,
    Filed,
    Ledger,
    digest_of,
    keep,
    read_ledger,
    write_ledger,
)
from mlcourse_lib.grading.intake.people import Person

Scorer = Callable[[dict[str, bytes]], float | None]


def settle(course: Course, name: str, score: Scorer, tests: str) -> None:
    """Files what counts, once `score` has tried the attempts that differ in lateness.

    `tests` is a digest of all else that decides a score. The caller holds the course's lock.
    """
    ledger = read_ledger(course.root, name)
    if not ledger.attempts:
        return
    entries = Entries(course, name, ledger)
    for entry in map(entries.__getitem__, entries.ids):
        for version in entry.rivals:
            tried, points = ledger.trials.get(key := digest_of(version.files), ("", None))
            if tried != tests or points is None:
                files = {path: _read(course, entry, version, path) for path in version.files}
                ledger.trials[key] = tests, score(files)
    entries.students.save()
    refile(course, name, entries)


def refile(course: Course, name: str, entries: Entries) -> None:
    ledger = entries.ledger
    write_ledger(course.root, name, ledger)
    counting = set()
    for entry in map(entries.__getitem__, entries.ids):
        if entry.counted:
            counting.add(entry.student)
            _file(course, name, ledger, entry, entry.counted)
    for student in ledger.filed.keys() - counting:  # it has turned out to be someone else's
        folder = course.submitted(student, name)
        for path in layout.visible_files(folder):
            _keep_own(course, name, student, folder / path, ledger.filed[student].files.values())
        shutil.rmtree(folder, ignore_errors=True)
        del ledger.filed[student]
    write_ledger(course.root, name, ledger)
    entries.folders = set(course.students(name))


def adopt_folders(course: Course, name: str, entries: Entries) -> bool:
    """Work from nbgrader's exchange, or filed by hand, becomes an attempt once another comes."""
    ledger, count = entries.ledger, len(entries.ledger.attempts)
    for student in entries.folders & set(entries.ids) - ledger.filed.keys():
        entry, folder = entries[student], course.submitted(student, name)
        known = {digest for version in entry.versions for digest in version.attempt.stored}
        paths = [p for p in layout.visible_files(folder) if p.name != STAMP] if known else []
        data = {path.as_posix(): (folder / path).read_bytes() for path in paths}
        files = {path: digest_of(content) for path, content in data.items()}
        if set(files.values()) - known:
            sender = Person("plain", student)
            attempt = Attempt(sender, files, dict(files), entry.submitted, students=[student])
            attempt.dated = datetime.fromtimestamp(folder.stat().st_mtime)
            attempt.stored = {files[p]: keep(course.root, name, student, p, data[p]) for p in data}
            ledger.attempts[attempt.id] = attempt
    return len(ledger.attempts) > count


def _file(course: Course, name: str, ledger: Ledger, entry: Entry, version: Version) -> None:
    """A file that the instructor has mended stays so, until the student sends another."""
    folder = course.submitted(entry.student, name)
    before = ledger.filed.get(entry.student, Filed({}))
    stamp = f"{version.time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC" if version.time else ""
    known = {digest for version in entry.versions for digest in version.attempt.stored}
    is_there = folder.is_dir()
    # Also those of other attempts, which a run that was killed here may have left.
    for path in {*before.files, *(p for v in entry.versions for p in v.files)} - set(version.files):
        _keep_own(course, name, entry.student, folder / path, known)
        if (folder / path).is_file():
            (folder / path).unlink()
    for path, digest in version.files.items():
        file = folder / path
        if file.is_dir():
            shutil.rmtree(file)
        is_changed = before.files.get(path) != digest or not file.exists()
        if is_changed or (len(entry.versions) > 1 and digest_of(file.read_bytes()) in known):
            _keep_own(course, name, entry.student, file, known)
            write_whole(file, _read(course, entry, version, path))
    if (version.files, stamp) != (before.files, before.stamp) or not is_there:
        if stamp:
            write_whole(folder / STAMP, stamp.encode())
        else:
            (folder / STAMP).unlink(missing_ok=True)
    ledger.filed[entry.student] = Filed(version.files, stamp)


def _keep_own(course: Course, name: str, student: str, file: Path, known: Container[str]) -> None:
    if file.is_file() and file.name != STAMP and digest_of(data := file.read_bytes()) not in known:
        keep(course.root, name, student, file.name, data)


def _read(course: Course, entry: Entry, version: Version, path: str) -> bytes:
    digest = version.files[path]
    stored = [v.attempt.stored[digest] for v in entry.versions if digest in v.attempt.stored]
    try:
        return (course.root / "grading" / stored[0]).read_bytes()
    except FileNotFoundError:
        raise CourseError(f"grading/{stored[0]} is missing. Collect its download again.") from None
