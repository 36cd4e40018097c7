"""Lets one command at a time change grading/, and undoes a `new-term` that did not finish."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

UNFINISHED_ARCHIVE = Path("grading", "archive", "unfinished")


@contextmanager
def lock_grading(root: Path) -> Iterator[None]:
    """Waits until no other command is changing grading/. One thread may nest it."""
    from filelock import FileLock, Timeout  # students load this module, and may not have it

    lock = FileLock(root / "grading" / "run.lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print("Waiting for another command that is working on grading/ ...", file=sys.stderr)
        lock.acquire()
    try:
        undo_unfinished_archive(root)
        yield
    finally:
        lock.release()


def undo_unfinished_archive(root: Path) -> None:
    """Moves back whatever an interrupted `new-term` had put away. The caller holds the lock."""
    folder = root / UNFINISHED_ARCHIVE
    if folder.exists():
        for path in list(folder.iterdir()):
            path.replace(root / "grading" / path.name)
        folder.rmdir()
        print("`new-term` did not finish, so the class is back in grading/.", file=sys.stderr)
