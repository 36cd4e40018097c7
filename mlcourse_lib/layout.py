"""Where the parts of a course folder are."""

from pathlib import Path

from mlcourse_lib.errors import CourseError

PACKAGE = Path(__file__).parent


def materials_root() -> Path:
    """Where the package's own lessons are: inside it in a wheel, beside it anywhere else."""
    for root in (PACKAGE / "materials", PACKAGE.parent):
        if (root / "course").is_dir():
            return root
    raise CourseError("This copy of mlcourse came without its lessons. Install it again.")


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


def visible_files(folder: Path) -> list[Path]:
    """Relative paths, less checkpoints, caches and other hidden files."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [p for p in paths if not any(part.startswith((".", "__pycache__")) for part in p.parts)]


def lesson_names(root: Path) -> list[str]:
    return sorted(path.stem for path in (root / "course").glob("*.ipynb"))


def assignment_names(root: Path, folder: str = "solutions") -> list[str]:
    notebooks = (root / folder).glob("*/*.ipynb")
    return sorted(path.stem for path in notebooks if path.stem == path.parent.name)


def source_notebook(root: Path, name: str) -> Path:
    return root / "solutions" / name / f"{name}.ipynb"


def released_notebook(root: Path, name: str) -> Path:
    return root / "exercises" / name / f"{name}.ipynb"


def resolve_name(typed: str, names: list[str]) -> str:
    """The name that the user meant: `01_regression`, `01`, `1`, `regression` or a path to it."""
    wanted = Path(typed).stem.casefold()
    matches = [
        name
        for name in names
        if {wanted, wanted.zfill(2)} & {name.casefold(), *name.casefold().split("_", 1)}
    ]
    if len(matches) != 1:
        raise CourseError(f"'{typed}' does not name one of: {', '.join(names) or '(none found)'}.")
    return matches[0]
