"""Restores a clean copy of a notebook, and keeps the student's version beside it."""

import itertools
import subprocess
from contextlib import suppress
from pathlib import Path

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.publish.materials.edition import installed_edition, read_originals


def clean_files(folder: Path) -> dict[str, bytes]:
    """Read the files as the student last got them: from a handout, git or the package."""
    if files := read_originals(folder).files or _committed(folder):
        return files
    if layout.materials_root().resolve() != folder.resolve():
        return installed_edition().files
    raise CourseError(
        f"{folder} has no clean copies of its notebooks. "
        f"Run `{layout.command('update', 'HANDOUT.zip')}` first, with your latest handout."
    )


def _committed(folder: Path) -> dict[str, bytes]:
    """Read the files from git, if this is a clone of the course and not the student's own."""

    def git(*arguments: str) -> bytes:
        """Run git in the folder, and return its output."""
        return subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, check=True
        ).stdout

    if (folder / "solutions").is_dir():
        with suppress(OSError, subprocess.CalledProcessError):
            # A student may have committed answers here too, so prefer what they cloned.
            branches = git("for-each-ref", "--format=%(HEAD)%(upstream)", "refs/heads").decode()
            current = [line[1:] for line in branches.splitlines() if line.startswith("*")]
            commit = git("merge-base", "HEAD", "".join(current) or "HEAD").decode().strip()
            paths = git("ls-tree", "-rz", "--name-only", commit, "course", "exercises").decode()
            return {path: git("show", f"{commit}:./{path}") for path in paths.split("\0")[:-1]}
    return {}


def choose_notebook(files: dict[str, bytes], typed: str, lesson: bool) -> str:
    """Find the notebook that the student named. A week means its assignment, unless `lesson`."""
    notebooks = sorted(Path(path) for path in files if path.endswith(".ipynb"))
    if named := [path for path in notebooks if Path(typed).resolve().match(path.as_posix())]:
        return named[0].as_posix()
    weeks = {path.stem: [path] for path in notebooks if path.parent.name == "course"}
    if not lesson:
        for folder, own in itertools.groupby(notebooks, key=lambda path: path.parent):
            weeks |= {folder.name: list(own)} if folder.name != "course" else {}
    chosen = [path.as_posix() for path in weeks[layout.resolve_name(typed, sorted(weeks))]]
    if len(chosen) > 1:
        raise CourseError(f"'{typed}' has several notebooks. Name one: {', '.join(chosen)}")
    return chosen[0]


def restore(folder: Path, files: dict[str, bytes], path: str) -> list[tuple[Path, Path | None]]:
    """Write a notebook and its data afresh. Returns each file, and where the old one went."""
    own = f"{Path(path).parent.as_posix()}/"
    data = [p for p in files if p.startswith(own) and own != "course/" and not p.endswith(".ipynb")]
    done: list[tuple[Path, Path | None]] = []
    for name in [path, *data]:
        file, old = folder / name, None
        if file.exists():
            if file.read_bytes() == files[name]:
                continue
            endings = itertools.chain([".old"], (f".old{n}" for n in itertools.count(2)))
            old = next(p for end in endings if not (p := file.with_stem(file.stem + end)).exists())
            write_whole(old, file.read_bytes())
        write_whole(file, files[name])
        done.append((file, old))
    return done
