"""Walks a zip or a folder, and the zips inside it. No path in an archive is ever written to."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath

from bs4.dammit import UnicodeDammit

from mlcourse_lib.errors import CourseError

MAX_DOWNLOAD_MB = 4000
MAX_FILE_MB = 200
MAX_FILES = 200_000
MAX_NESTING = 3
CLUTTER = {"__macosx", "__pycache__", "site-packages", "venv", "thumbs.db", "desktop.ini"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
UTF8_NAMES = 0x800


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    modified: datetime
    arrived: datetime  # the date of the outermost file that holds it
    data: bytes | None = None
    problem: str = ""


@dataclass(frozen=True)
class _Member:
    parts: tuple[str, ...]
    modified: datetime
    size: int
    read: Callable[[], bytes]


class _Refused(Exception):
    pass


def walk(source: Path) -> Iterator[File]:
    """Every file that a student may have meant, one at a time."""
    try:
        if source.is_dir():
            yield from _Walk().files(_folder_members(source, source.rglob("*")))
        elif source.suffix.casefold() != ".zip" and not zipfile.is_zipfile(source):
            yield from _Walk().files(_folder_members(source.parent, [source]))
        else:
            with zipfile.ZipFile(source) as archive:
                yield from _Walk().files(_zip_members(archive, MAX_DOWNLOAD_MB))
    except zipfile.BadZipFile:
        raise CourseError(
            f"{source} is neither a folder nor a whole zip archive. Was its download cut short?"
        ) from None
    except _Refused as refusal:
        raise CourseError(f"{source} is refused: {refusal}. Nothing was collected.") from None


class _Walk:
    def __init__(self) -> None:
        self.bytes_read = 0

    def files(
        self, members: list[_Member], inside: File | None = None, depth: int = 0
    ) -> Iterator[File]:
        for member in members:
            if any(part.startswith(".") or part.casefold() in CLUTTER for part in member.parts):
                continue
            file = File(member.parts, member.modified, member.modified)
            if inside:
                file = replace(file, parts=inside.parts + member.parts, arrived=inside.arrived)
            suffix = PurePosixPath(member.parts[-1]).suffix.casefold()
            if member.size > MAX_FILE_MB * 10**6:
                yield replace(file, problem=f"is over the limit of {MAX_FILE_MB} MB")
            else:
                self.bytes_read += member.size
                if self.bytes_read > MAX_DOWNLOAD_MB * 10**6:
                    raise _Refused(f"it unpacks to more than {MAX_DOWNLOAD_MB} MB")
                yield from self._opened(file, member, suffix == ".zip", depth)

    def _opened(self, file: File, member: _Member, is_zip: bool, depth: int) -> Iterator[File]:
        # One student's bad file is that student's problem, and not the class's.
        members = []
        try:
            file = replace(file, data=member.read())
            if is_zip and depth == MAX_NESTING:
                raise _Refused(f"zips are nested more than {MAX_NESTING} deep")
            if is_zip:
                inner = zipfile.ZipFile(io.BytesIO(file.data or b""))
                members = _zip_members(inner, MAX_DOWNLOAD_MB // 4)
        except _Refused as refusal:
            file = replace(file, problem=f"is refused: {refusal}")
        except DAMAGE:
            file = replace(file, problem="is damaged or needs a password")
        # A notebook may read a zip of data as it is.
        if not any(m.parts[-1].casefold().endswith((".ipynb", ".zip")) for m in members):
            yield file
        yield from self.files(members, file, depth + 1)


def _split(path: str) -> tuple[str, ...]:
    return PurePosixPath(unicodedata.normalize("NFC", path)).parts


def _folder_members(folder: Path, paths: Iterable[Path]) -> list[_Member]:
    members = []
    for path in paths:
        if path.is_file() and not path.is_symlink():
            status = path.stat()
            parts = _split(path.relative_to(folder).as_posix())
            modified = datetime.fromtimestamp(status.st_mtime)
            members.append(_Member(parts, modified, status.st_size, path.read_bytes))
            if len(members) > MAX_FILES:
                raise _Refused(f"it holds more than {MAX_FILES:,} files")
    return sorted(members, key=lambda member: member.parts)


def _zip_members(archive: zipfile.ZipFile, max_megabytes: int) -> list[_Member]:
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
        if not name.endswith("/") and (parts := _split(name)):
            read = partial(_read_entry, archive, entry)
            members.append(_Member(parts, _modified(entry), entry.file_size, read))
    return members


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)  # bounded, whatever size the entry really has


def _modified(entry: zipfile.ZipInfo) -> datetime:
    try:
        return datetime(*entry.date_time)
    except ValueError:  # some tools write zeros
        return datetime.min
