"""Brings a student's folder up to an edition. Whatever it replaces is saved first."""

import itertools
import shutil
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from mlcourse_lib import layout
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.publish.materials.edition import (
    LIBRARY,
    ORIGINALS,
    PROJECT,
    Edition,
    package_files,
    read_originals,
)
from mlcourse_lib.publish.materials.merging import Unreadable, merge

SAVED = "replaced"


@dataclass
class Changes:
    """What an update did, to be reported."""

    added: list[str] = field(default_factory=list)
    changed: dict[str, list[str]] = field(default_factory=dict)
    """What was done, by file."""
    outdated: list[str] = field(default_factory=list)
    """Files of which the folder has had a later version than this edition's."""
    unreadable: list[str] = field(default_factory=list)
    saved_in: Path | None = None


def lay_out(edition: Edition, folder: Path) -> tuple[list[str], list[str]]:
    """Add the files that `folder` lacks. Returns those, and the ones that an update may change."""
    originals, added, differing = read_originals(folder), [], []
    for path, content in edition.files.items():
        if not (folder / path).exists() and not (folder / path).is_symlink():
            write_whole(folder / path, content)
            originals.files[path], originals.packed[path] = content, edition.packed.get(path, 0)
            added.append(path)
        elif originals.files.get(path) != content:
            differing.append(path)
    if added:
        write_whole(folder / ORIGINALS, originals.as_originals())
    return added, differing


class Update:
    """Updates one folder to one edition of the course."""

    def __init__(self, folder: Path, edition: Edition) -> None:
        self._folder, self._edition = folder, edition
        self._originals = read_originals(folder)
        self._changes = Changes()

    def run(self) -> Changes:
        """Update every file and the library. If it is interrupted, a second run finishes."""
        for path, content in self._edition.files.items():
            if self._is_outdated(path):
                if content != self._originals.files[path]:
                    self._changes.outdated.append(path)
                content = self._originals.files[path]
            self._update_file(path, content)
        if self._edition.library and not self._is_outdated(PROJECT):
            self._update_library()
        for path, content in self._edition.files.items():
            if not self._is_outdated(path):
                self._originals.files[path] = content
                self._originals.packed[path] = self._edition.packed.get(path, 0)
        write_whole(self._folder / ORIGINALS, self._originals.as_originals())
        return self._changes

    def _is_outdated(self, path: str) -> bool:
        """Whether the folder already has a later version of this file."""
        return self._edition.packed.get(path, 0) < self._originals.packed.get(path, 0)

    def _update_file(self, path: str, content: bytes) -> None:
        """Add a missing file, merge a notebook, or replace another file after saving it."""
        file = working_copy(self._folder, path)
        name = file.relative_to(self._folder).as_posix()
        if not file.exists():
            write_whole(file, content)
            self._changes.added.append(name)
            return
        mine, original = file.read_bytes(), self._originals.files.get(path)
        if path.endswith(".ipynb"):
            try:
                content, notes = merge(path, mine, content)
            except Unreadable:
                self._changes.unreadable.append(name)
                return
        elif content in (original, mine):
            return
        elif path.startswith("exercises/") and file.suffix == ".py" and mine != original:
            write_whole(beside := file.with_suffix(".new.py"), content)
            self._changes.changed[name] = [f"yours is kept: compare it with {beside.name}"]
            return
        else:
            notes = ["replaced" if original in (None, mine) else "replaced: you had changed it"]
        if content != mine:
            write_whole(self._backup_folder / name, mine)
            write_whole(file, content)
            self._changes.changed[name] = notes

    def _update_library(self) -> None:
        """Replace the library's whole folder at once, since a mix of versions would not run."""
        package, new = self._folder / LIBRARY, self._edition.library
        old = package_files(package)
        differing = sorted(path for path in {*old, *new} if old.get(path) != new.get(path))
        if not differing:
            return
        draft = (self._folder / ORIGINALS).with_name("next")
        shutil.rmtree(draft, ignore_errors=True)
        for path, content in new.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(content)
        if not package.exists():
            draft.rename(package)
            self._changes.added.append(f"{LIBRARY}/")
            return
        saved = package.rename(self._backup_folder / LIBRARY)
        try:
            draft.rename(package)
        except BaseException:
            saved.rename(package)
            raise
        for path in {*old} - {*differing}:
            (saved / path).unlink()
        for folder in sorted((path for path in saved.rglob("*") if path.is_dir()), reverse=True):
            if folder.name == "__pycache__" or not any(folder.iterdir()):
                shutil.rmtree(folder, ignore_errors=True)
        names = ", ".join(differing[:4])
        if len(differing) > 4:
            names += f" and {len(differing) - 4} more"
        self._changes.changed[f"{LIBRARY}/"] = [f"new versions of {names}"]

    @cached_property
    def _backup_folder(self) -> Path:
        """Make the folder in which this update saves what it replaces."""
        stem = datetime.now().strftime("%Y-%m-%d_%H-%M")
        names = itertools.chain([stem], (f"{stem}_{n}" for n in itertools.count(2)))
        folder = next(path for name in names if not (path := self._folder / SAVED / name).exists())
        folder.mkdir(parents=True)
        self._changes.saved_in = folder
        return folder


def working_copy(folder: Path, path: str) -> Path:
    """Find the student's copy of a file, even if they added their name to a notebook's."""
    file = folder / path
    if file.exists() or file.suffix != ".ipynb" or file.stem != file.parent.name:
        return file
    others = [p for p in file.parent.glob("[!.]*.ipynb") if not layout.OLD_COPY.search(p.stem)]
    renamed = [other for other in others if file.stem.casefold() in other.stem.casefold()]
    return renamed[0] if len(renamed) == 1 else file
