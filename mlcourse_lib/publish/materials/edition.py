"""Reads one version (an edition) of the course's files, from a handout or from the package.

A student's folder keeps a clean copy of each in `ORIGINALS`, a zip that nobody opens by mistake.
"""

import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.publish.materials.stamps import stamp

ORIGINALS = ".mlcourse/originals.zip"
LIBRARY = layout.PACKAGE.name
PROJECT = "pyproject.toml"
FOLDERS = ("course", "exercises", "docs")
FILES = ("README.md", PROJECT, "environment.yml")
CODE_SUFFIXES = {".py", ".typed", ".js", ".css", ".j2", ".json", ".md", ".txt", ".html"}
DATA = ("datasets", "models/neural/stored.npz")
MOST_MB = 2000


@dataclass
class Edition:
    """One version of the files that students get."""

    files: dict[str, bytes] = field(default_factory=dict)
    """By their paths in a student's folder."""
    packed: dict[str, int] = field(default_factory=dict)
    """When each went into a handout, if it did. An older handout must not undo a newer one."""
    library: dict[str, bytes] = field(default_factory=dict)
    """By their paths in the package."""

    def as_originals(self) -> bytes:
        """Pack the files as the zip that is stored in `ORIGINALS`."""
        file = io.BytesIO()
        with ZipFile(file, "w") as archive:
            for path, content in self.files.items():
                entry = ZipInfo(path)
                entry.comment = b"%d" % self.packed.get(path, 0)
                archive.writestr(entry, content, ZIP_DEFLATED)
        return file.getvalue()


def notebook_bytes(notebook: dict[str, Any]) -> bytes:
    """Serialise as Jupyter does, but with no validation: a student's notebook may be odd."""
    written = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return written.encode(errors="backslashreplace")


def for_students(path: str, content: bytes) -> bytes:
    """Clear a notebook's outputs and stamp its cells. Other files are returned unchanged."""
    if not path.endswith(".ipynb"):
        return content
    try:
        notebook = json.loads(content)
        notebook["metadata"].pop("widgets", None)
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
        stamp(path, notebook)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None
    return notebook_bytes(notebook)


def package_files(package: Path = layout.PACKAGE) -> dict[str, bytes]:
    """Read the library's code and data, and no other file that lies among them."""
    return {
        path.as_posix(): (package / path).read_bytes()
        for path in layout.visible_files(package)
        if (path.suffix in CODE_SUFFIXES or any(map(path.is_relative_to, DATA)))
        and path.parts[0] != "materials"
    }


def installed_edition() -> Edition:
    """Read the lessons and exercises that came with the running package."""
    root = layout.materials_root()
    if (root / ORIGINALS).is_file():
        edition = read_originals(root)
        edition.files = {p: c for p, c in edition.files.items() if p not in FILES}
        return edition
    paths = [Path(part, path) for part in FOLDERS[:2] for path in layout.visible_files(root / part)]
    return Edition(
        {
            path.as_posix(): for_students(path.as_posix(), (root / path).read_bytes())
            for path in paths
            if not layout.OLD_COPY.search(path.stem)
        }
    )


def read_originals(folder: Path) -> Edition:
    """Read the folder's clean copies. Empty if they are missing or damaged."""
    try:
        return _unpack(folder / ORIGINALS)
    except (FileNotFoundError, CourseError):
        return Edition()


def read_handout(path: Path) -> Edition:
    """Read a handout from its zip, or from the folder that a browser unpacked it into."""
    refusal = CourseError(
        f"{path} is not a handout of this version of the course. Give the zip as you got it."
    )
    if not path.exists():
        raise CourseError(f"There is no file {path}. Give the whole path of what you downloaded.")
    if path.is_dir():
        marks = [*path.glob(ORIGINALS), *path.glob(f"*/{ORIGINALS}")]
        if len(marks) != 1:
            raise refusal
        edition = _unpack(marks[0])
        edition.library = package_files(marks[0].parents[1] / LIBRARY)
    else:
        with _opened(path) as archive:
            names = [name for name in archive.namelist() if f"/{name}".endswith(f"/{ORIGINALS}")]
            if len(names) != 1:
                raise refusal
            edition = _unpack(io.BytesIO(archive.read(names[0])))
            package = f"{names[0].removesuffix(ORIGINALS)}{LIBRARY}/"
            edition.library = {
                _safe(name.removeprefix(package)): archive.read(name)
                for name in archive.namelist()
                if name.startswith(package) and not name.endswith("/")
            }
    if "__init__.py" not in edition.library:
        raise refusal
    return edition


def _unpack(file: Path | IO[bytes]) -> Edition:
    """Read an edition from a zip of clean copies, refusing files that no course has."""
    edition = Edition()
    with _opened(file) as archive:
        for entry in archive.infolist():
            path = _safe(entry.filename)
            if path not in FILES and path.partition("/")[0] not in FOLDERS:
                raise CourseError(f"The handout holds {path}, which is no part of a course.")
            edition.files[path] = archive.read(entry)
            edition.packed[path] = int(entry.comment)
    return edition


@contextmanager
def _opened(file: Path | IO[bytes]) -> Iterator[ZipFile]:
    """Open a zip, and raise a CourseError if it is damaged or too large."""
    name = file if isinstance(file, Path) else "The handout"
    try:
        with ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_MB * 10**6:
                raise CourseError(f"{name} unpacks to more than {MOST_MB} MB.")
            yield archive
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        raise CourseError(f"{name} is not a zip, or is damaged. Download it again.") from None


def _safe(path: str) -> str:
    """Return a path from a zip, or refuse one that leads out of the folder."""
    strictest = PureWindowsPath(path)
    if strictest.anchor or ".." in strictest.parts:
        raise CourseError(f"The handout holds {path}, which leads out of your folder.")
    return path
