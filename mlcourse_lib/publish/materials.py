"""The lessons and exercises that come with the package, and a student's folder made from them."""

import shutil
from pathlib import Path

from mlcourse_lib.layout import visible_files


def lay_out(source: Path, folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the lessons and exercises that `folder` lacks. Returns those added and those kept."""
    added, kept = [], []
    for part in ("course", "exercises"):
        for path in (part / relative for relative in visible_files(source / part)):
            target = folder / path
            if target.exists() or target.is_symlink():
                kept.append(path)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source / path, target)
                added.append(path)
    return added, kept
