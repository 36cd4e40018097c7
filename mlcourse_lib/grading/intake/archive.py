"""Unpacks a zip or a folder, and the zips inside it. No path in an archive is ever written to."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.ledger import digest_of
from mlcourse_lib.grading.intake.rebuilding.reading import is_notebook

MAX_DOWNLOAD_MB = 4000
MAX_FILE_MB = 200
MAX_FILES = 200_000
MAX_NESTING = 3
CLUTTER = {"__macosx", "__pycache__", "site-packages", "venv", "thumbs.db", "desktop.ini"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
UTF8_NAMES = 0x800


@dataclass(eq=False)
class Upload:
    """One file of a download. Its content waits on disk, so that memory stays small."""

    parts: tuple[str, ...]
    dated: datetime  # the date of the outermost file that holds it
    problem: str = ""  # why it could not be read
    copy: Path | None = None
    digest: str = ""
    size: int = 0
    is_notebook: bool = False

    def read(self) -> bytes:
        """Returns the file's content, which is empty if it could not be read."""
        return self.copy.read_bytes() if self.copy else b""


class _Member(NamedTuple):
    """A file in a folder or a zip, which has not been read yet."""

    parts: tuple[str, ...]
    modified: datetime
    size: int
    read: Callable[[], bytes]


class _Refused(Exception):
    """An archive is past a limit, or has a path that leaves its folder."""


def unpack(source: Path, scratch: Path) -> list[Upload]:
    """Copies each file of a zip, a folder or a single file into `scratch`, and lists them."""
    unpacker = _Unpacker(scratch)
    try:
        if source.is_dir():
            unpacker.add(_folder_members(source, source.rglob("*")))
        elif source.suffix.casefold() != ".zip" and not zipfile.is_zipfile(source):
            unpacker.add(_folder_members(source.parent, [source]))
        else:
            with zipfile.ZipFile(source) as archive:
                unpacker.add(_zip_members(archive, MAX_DOWNLOAD_MB))
    except zipfile.BadZipFile:
        raise CourseError(
            f"{source} is neither a folder nor a whole zip archive. Was its download cut short?"
        ) from None
    except _Refused as refusal:
        raise CourseError(f"{source} is refused: {refusal}. Nothing was collected.") from None
    return unpacker.uploads


class _Unpacker:
    """Reads a download's files into a scratch folder, within the limit on their total size."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._bytes_read = scratch, 0
        self.uploads: list[Upload] = []

    def add(self, members: list[_Member], inside: Upload | None = None, depth: int = 0) -> None:
        """Adds the members to `uploads`, less clutter. `inside` is the zip that holds them."""
        for member in members:
            if any(part.startswith(".") or part.casefold() in CLUTTER for part in member.parts):
                continue
            upload = Upload(member.parts, member.modified)
            if inside:
                upload = Upload(inside.parts + member.parts, inside.dated)
            inner = self._read(member, upload, depth)
            # A notebook may read a zip of data as it is.
            if not any(m.parts[-1].casefold().endswith((".ipynb", ".zip")) for m in inner):
                self.uploads.append(upload)
            self.add(inner, upload, depth + 1)

    def _read(self, member: _Member, upload: Upload, depth: int) -> list[_Member]:
        """Fills in the upload's content, or its problem. Returns its members if it is a zip."""
        if member.size > MAX_FILE_MB * 10**6:
            upload.problem = f"is over the limit of {MAX_FILE_MB} MB"
            return []
        self._bytes_read += member.size
        if self._bytes_read > MAX_DOWNLOAD_MB * 10**6:
            raise _Refused(f"it unpacks to more than {MAX_DOWNLOAD_MB} MB")
        try:  # one student's bad file must not stop the class
            data = member.read()
            upload.digest, upload.size = digest_of(data), len(data)
            upload.is_notebook = is_notebook(member.parts[-1], data)
            upload.copy = self._scratch / upload.digest
            upload.copy.write_bytes(data)
            if member.parts[-1].casefold().endswith(".zip"):
                if depth == MAX_NESTING:
                    raise _Refused(f"zips are nested more than {MAX_NESTING} deep")
                return _zip_members(zipfile.ZipFile(io.BytesIO(data)), MAX_DOWNLOAD_MB // 4)
        except _Refused as refusal:
            upload.problem = f"is refused: {refusal}"
        except DAMAGE:
            upload.problem = "is damaged or needs a password"
        return []


def _path_parts(path: str) -> tuple[str, ...]:
    """Splits a path into its names, with accents in one Unicode form."""
    return PurePosixPath(unicodedata.normalize("NFC", path)).parts


def _folder_members(folder: Path, paths: Iterable[Path]) -> list[_Member]:
    """Lists the plain files among `paths`, with names relative to `folder`. Links are skipped."""
    members = []
    for path in paths:
        if path.is_file() and not path.is_symlink():
            status = path.stat()
            parts = _path_parts(path.relative_to(folder).as_posix())
            modified = datetime.fromtimestamp(status.st_mtime)
            members.append(_Member(parts, modified, status.st_size, path.read_bytes))
            if len(members) > MAX_FILES:
                raise _Refused(f"it holds more than {MAX_FILES:,} files")
    return sorted(members, key=lambda member: member.parts)


def _zip_members(archive: zipfile.ZipFile, max_megabytes: int) -> list[_Member]:
    """Lists a zip's files. Refuses a zip that is too large, or has a path that leaves it."""
    entries = archive.infolist()
    if len(entries) > MAX_FILES:
        raise _Refused(f"it holds more than {MAX_FILES:,} files")
    if sum(entry.file_size for entry in entries) > max_megabytes * 10**6:
        raise _Refused(f"it unpacks to more than {max_megabytes} MB")
    members = []
    for entry in entries:
        name = entry.filename.replace("\\", "/")
        if not entry.flag_bits & UTF8_NAMES and not name.isascii():  # as macOS writes them
            spelled = UnicodeDammit(name.encode("cp437", "replace"), ["utf-8", "cp437"])
            name = spelled.unicode_markup or name
        if re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
            raise _Refused(f"the path '{name}' leaves its folder")
        if not name.endswith("/") and (parts := _path_parts(name)):
            read = partial(_read_entry, archive, entry)
            members.append(_Member(parts, _entry_date(entry), entry.file_size, read))
    return members


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Reads a file from a zip, but no more than the size that the zip states for it."""
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)


def _entry_date(entry: zipfile.ZipInfo) -> datetime:
    """Returns the date of a file in a zip, or the earliest date if it has none."""
    try:
        return datetime(*entry.date_time)
    except ValueError:  # some tools write zeros
        return datetime.min
