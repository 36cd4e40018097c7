"""The lessons and exercises that come with the package, and a student's folder made from them."""

import shutil
from pathlib import Path

import mlcourse_lib
from mlcourse_lib.errors import CourseError

PACKAGE = Path(mlcourse_lib.__file__).parent


def materials_root() -> Path:
    """A wheel carries them inside the package. In a checkout or a handout they lie beside it."""
    for root in (PACKAGE / "materials", PACKAGE.parent):
        if (root / "course").is_dir():
            return root
    raise CourseError("This copy of mlcourse came without its lessons. Install it again.")


def visible_files(folder: Path) -> list[Path]:
    """Relative paths, less checkpoints, caches and other hidden files."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [p for p in paths if not any(part.startswith((".", "__pycache__")) for part in p.parts)]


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
