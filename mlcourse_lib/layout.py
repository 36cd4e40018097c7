"""Where the parts of a course folder are, and how its commands are spelled."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from typing import Any

from mlcourse_lib.errors import CourseError

PACKAGE = Path(__file__).parent
TITLE_FILE = "course/title.txt"
COMMAND_VARIABLE = "MLCOURSE_COMMAND"
"""In a container, how our command is spelled outside it."""
OLD_COPY = re.compile(r"\.old\d*$")
"""How the stem of a notebook ends that `mlcourse restore` has set aside."""


def materials_root() -> Path:
    """Where the package's own lessons are: inside it in a wheel, beside it anywhere else."""
    for root in (PACKAGE / "materials", PACKAGE.parent):
        if (root / "course").is_dir():
            return root
    raise CourseError("This copy of mlcourse came without its lessons. Install it again.")


def project() -> dict[str, Any]:
    """The `[project]` table of the package's pyproject.toml."""
    return tomllib.loads((materials_root() / "pyproject.toml").read_text("utf-8"))["project"]


def course_title(root: Path) -> str:
    file = root / TITLE_FILE
    try:
        title = file.read_text(encoding="utf-8-sig") if file.is_file() else ""
    except UnicodeError:
        raise CourseError(f"{file} cannot be read. Save it as UTF-8.") from None
    return " ".join(title.split()) or "Machine learning"


def command(*arguments: str | Path, folder: Path | None = None) -> str:
    """An `mlcourse` command that works when it is pasted here, or in `folder`."""
    if spelled := os.environ.get(COMMAND_VARIABLE):
        return f"{spelled} {pasteable(*arguments)}"
    ours = shutil.which("mlcourse", path=sysconfig.get_path("scripts"))
    found = shutil.which("mlcourse")
    if is_run_by_uv():
        project = Path(sys.prefix).resolve().parent
        inside = (folder or Path.cwd()).resolve().is_relative_to(project)
        outside = [entry for entry in os.get_exec_path() if Path(entry).parent != Path(sys.prefix)]
        uv = "uv" if shutil.which("uv", path=os.pathsep.join(outside)) else os.environ["UV"]
        start = [uv, "run", *([] if inside else ["--project", str(project)]), "mlcourse"]
    elif ours and found and Path(found).samefile(ours):
        start = ["mlcourse"]
    else:
        start = [sys.executable, "-m", "mlcourse_lib"]
    return pasteable(*start, *arguments)


def with_pasteable_commands(message: str) -> str:
    """The message, with each `mlcourse ...` in it spelled as it must be typed here."""
    return re.sub(r"(?<=`)mlcourse(?= )", lambda _: command().strip(), message)


def is_run_by_uv() -> bool:
    """`uv run` puts a project's environment on the PATH of this process only."""
    return {"UV", "UV_RUN_RECURSION_DEPTH"} <= set(os.environ) and Path(sys.prefix).name == ".venv"


def pasteable(*words: str | Path) -> str:
    """The words, quoted for this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([str(word) for word in words])


def find_root(folder: str) -> Path:
    """The nearest directory, from the current one upwards, that holds `folder`."""
    here = Path.cwd()
    for directory in (here, *here.parents):
        if (directory / folder).is_dir():
            return directory
    advice = (
        "Instructor commands need the course's solutions/ folder: run this where you keep it."
        if folder == "solutions"
        else "Run this in your course folder, or make one with `mlcourse init DIR`."
    )
    raise CourseError(f"There is no {folder}/ folder in {here} or above it. {advice}")


def find_students_root() -> Path:
    """A handout of an exam alone has no course/ folder."""
    try:
        return find_root("course")
    except CourseError:
        return find_root("exercises")


def refuse_course_folders(root: Path, output: Path) -> None:
    """Refuse to write answers into a folder whose files are handed out."""
    for folder in ("course", "exercises", "solutions"):
        if output.resolve().is_relative_to(root.resolve() / folder):
            raise CourseError(f"Files in {folder}/ can reach students. Write somewhere else.")


def visible_files(folder: Path) -> list[Path]:
    """Relative paths, less checkpoints, caches and other hidden files."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [p for p in paths if not any(part.startswith((".", "__pycache__")) for part in p.parts)]


def lesson_names(root: Path) -> list[str]:
    stems = (path.stem for path in (root / "course").glob("[!.]*.ipynb"))
    return sorted(stem for stem in stems if not OLD_COPY.search(stem))


def assignment_names(root: Path, folder: str = "solutions") -> list[str]:
    return sorted({path.parent.name for path in (root / folder).glob("[!.]*/[!.]*.ipynb")})


def source_notebook(root: Path, name: str) -> Path:
    return root / "solutions" / name / f"{name}.ipynb"


def released_notebook(root: Path, name: str) -> Path:
    return root / "exercises" / name / f"{name}.ipynb"


def resolve_name(typed: str, names: list[str]) -> str:
    """The name that the user meant: `01_regression`, `01`, `1`, `regression` or a path to it."""
    if Path(typed).name in names:
        return Path(typed).name
    wanted = Path(typed).stem.casefold()
    matches = [
        name
        for name in names
        if {wanted, wanted.zfill(2)} & {name.casefold(), *name.casefold().split("_", 1)}
    ]
    if len(matches) != 1:
        raise CourseError(f"'{typed}' does not name one of: {', '.join(names) or '(none found)'}.")
    return matches[0]
