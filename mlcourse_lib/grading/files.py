"""Reading a folder of a student's or the instructor's files, and writing a file safely."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.limits import MB, Ungradable

CLUTTER = ("__MACOSX", "._*", ".DS_Store", ".git", ".venv", "venv")


def read_folder(
    folder: Path, ignore: Sequence[str], limit_mb: int, follow_links: bool = False
) -> dict[str, bytes]:
    """Returns each file's content by its relative path.

    Links are skipped by default, since a student's link could lead to solutions/.
    """
    if folder.is_symlink():
        raise Ungradable("The folder is a link. Put the files themselves there.")
    try:
        paths = sorted(_plain_files(folder, [*ignore, *CLUTTER], follow_links))
        size = sum(path.stat().st_size for path in paths)
        if size > limit_mb * MB:
            raise Ungradable(
                f"The files take {size / MB:.0f} MB, and the limit is {limit_mb} MB "
                "(c.Grading.submission_mb)."
            )
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    except OSError as error:
        raise Ungradable(f"A file cannot be read: {error.strerror}.") from error


def _plain_files(folder: Path, ignore: Sequence[str], follow_links: bool) -> Iterator[Path]:
    """Yields the files in a folder and its subfolders, less those whose names are ignored."""
    for path in folder.iterdir():
        is_ignored = any(fnmatch(path.name, pattern) for pattern in ignore)
        if is_ignored or (path.is_symlink() and not follow_links):
            continue
        if not path.exists():
            raise Ungradable(f"{path.name} is a link that leads nowhere.")
        if path.is_dir():
            yield from _plain_files(path, ignore, follow_links)
        elif path.is_file():
            yield path


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file atomically: a reader finds the old content or the new, never a part."""
    if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return
    draft = path.with_name(f".{os.getpid()}-{threading.get_native_id()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        if os.name == "nt" and path.exists():
            path.chmod(0o644)  # nbgrader leaves files read-only, and Windows will not replace those
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise CourseError(
            f"{path} cannot be written, and is as it was: {error.strerror}."
        ) from error
