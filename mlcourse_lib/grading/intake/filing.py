"""Puts the attempt that counts in grading/submitted/. What it replaces is first kept as a copy."""

import shutil
from collections.abc import Callable, Container
from datetime import UTC, datetime
from pathlib import Path

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.attempts import Version
from mlcourse_lib.grading.intake.ledger import (
    TIMESTAMP_FILE,
    Attempt,
    FiledWork,
    digest_of,
    read_ledger,
    store_file,
    write_ledger,
)
from mlcourse_lib.grading.intake.people import Person
from mlcourse_lib.grading.intake.submissions import Submission, Submissions

Scorer = Callable[[dict[str, bytes]], float | None]


def file_best_attempts(course: Course, name: str, score: Scorer, tests: str) -> None:
    """Scores a student's attempts where they differ in lateness, and files the one that counts.

    `tests` is a digest of all else that decides a score. The caller holds the course's lock.
    """
    ledger = read_ledger(course.root, name)
    if not ledger.attempts:
        return
    submissions = Submissions(course, name, ledger)
    for work in submissions:
        for version in work.candidates:
            tried, points = ledger.trials.get(key := digest_of(version.files), ("", None))
            if tried != tests or points is None:
                files = {path: _read_stored(course, work, d) for path, d in version.files.items()}
                ledger.trials[key] = tests, score(files)
    submissions.students.save()
    update_submitted(course, name, submissions)


def update_submitted(course: Course, name: str, submissions: Submissions) -> None:
    """Saves the ledger, and makes each folder in submitted/ hold the attempt that counts."""
    ledger, counting = submissions.ledger, set()
    write_ledger(course.root, name, ledger)
    for work in submissions:
        if work.counted:
            counting.add(work.student)
            before = ledger.filed.get(work.student, FiledWork({}))
            ledger.filed[work.student] = _write_folder(course, name, work, work.counted, before)
    for student in ledger.filed.keys() - counting:  # it has turned out to be someone else's
        folder, known = course.submitted(student, name), ledger.filed.pop(student).files.values()
        for path in layout.visible_files(folder):
            _store_if_edited(course, name, student, folder / path, known)
        shutil.rmtree(folder, ignore_errors=True)
    write_ledger(course.root, name, ledger)
    submissions.folders = set(course.students(name))


def record_unlisted_work(course: Course, name: str, submissions: Submissions) -> bool:
    """Adds work that others put in submitted/ to the ledger, once the student has an attempt too.

    Such work came from nbgrader's exchange, or was filed by hand. Returns whether there was any.
    """
    ledger, count = submissions.ledger, len(submissions.ledger.attempts)
    for student in submissions.folders & set(submissions.ids) - ledger.filed.keys():
        work, folder = submissions[student], course.submitted(student, name)
        known = _stored_paths(work).keys()
        paths = [p.as_posix() for p in layout.visible_files(folder) if p.name != TIMESTAMP_FILE]
        data = {path: (folder / path).read_bytes() for path in paths} if known else {}
        files = {path: digest_of(content) for path, content in data.items()}
        if set(files.values()) - known:
            attempt = Attempt(Person("plain", student), files, dict(files), work.submitted)
            attempt.students = [student]
            attempt.dated = datetime.fromtimestamp(folder.stat().st_mtime)
            for path, digest in files.items():
                attempt.stored[digest] = store_file(course.root, name, student, path, data[path])
            ledger.attempts[attempt.id] = attempt
    return len(ledger.attempts) > count


def _write_folder(
    course: Course, name: str, work: Submission, version: Version, before: FiledWork
) -> FiledWork:
    """Writes a version to submitted/. A file edited there stays until the student sends another."""
    folder, known = course.submitted(work.student, name), _stored_paths(work)
    stamp = f"{version.time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC" if version.time else ""
    is_there = folder.is_dir()
    # Also those of other attempts, which a run that was killed here may have left.
    for path in {*before.files, *(p for v in work.versions for p in v.files)} - set(version.files):
        _store_if_edited(course, name, work.student, folder / path, known)
        if (folder / path).is_file():
            (folder / path).unlink()
    for path, digest in version.files.items():
        file = folder / path
        if file.is_dir():
            shutil.rmtree(file)
        is_changed = before.files.get(path) != digest or not file.exists()
        if is_changed or (len(work.versions) > 1 and digest_of(file.read_bytes()) in known):
            _store_if_edited(course, name, work.student, file, known)
            write_whole(file, _read_stored(course, work, digest))
    if (version.files, stamp) != (before.files, before.stamp) or not is_there:
        if stamp:
            write_whole(folder / TIMESTAMP_FILE, stamp.encode())
        else:
            (folder / TIMESTAMP_FILE).unlink(missing_ok=True)
    return FiledWork(version.files, stamp)


def _store_if_edited(
    course: Course, name: str, student: str, file: Path, known: Container[str]
) -> None:
    """Copies a file from submitted/ to received/, unless its digest is among those `known`."""
    if file.is_file() and file.name != TIMESTAMP_FILE:
        data = file.read_bytes()
        if digest_of(data) not in known:
            store_file(course.root, name, student, file.name, data)


def _stored_paths(work: Submission) -> dict[str, str]:
    """Returns the path within grading/ of each file that the student has sent, by digest."""
    return {d: path for version in work.versions for d, path in version.attempt.stored.items()}


def _read_stored(course: Course, work: Submission, digest: str) -> bytes:
    """Reads one of the student's files from received/."""
    path = _stored_paths(work)[digest]
    try:
        return (course.root / "grading" / path).read_bytes()
    except FileNotFoundError:
        raise CourseError(f"grading/{path} is missing. Collect its download again.") from None
