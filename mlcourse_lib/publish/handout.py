"""The student bundle: a zip that holds only what is listed here."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from nbconvert.preprocessors import ClearOutputPreprocessor

from mlcourse_lib import layout
from mlcourse_lib.grading.assignment.staging import stage
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.layout import PACKAGE, materials_root, visible_files
from mlcourse_lib.publish.lessons import read_lesson

README = Path(__file__).with_name("handout_readme.md")
PACKAGE_SUFFIXES = {".py", ".typed", ".js", ".css", ".j2", ".json", ".md"}


def write_handout(root: Path, names: list[str], output: Path) -> None:
    files = dict([*_weeks(root, names), *_package()])
    output.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(f"{output.stem}/{path.as_posix()}", content)


def _weeks(root: Path, names: list[str]) -> Iterator[tuple[Path, bytes]]:
    for name in sorted(set(names) & set(layout.lesson_names(root))):
        path = Path("course", f"{name}.ipynb")
        lesson, _ = ClearOutputPreprocessor().preprocess(read_lesson(root / path), {})
        lesson.metadata.pop("widgets", None)
        yield path, nbformat.writes(lesson).encode()
    # Released afresh, because the instructor may have tried the exercises in place.
    course = open_course(root)
    with TemporaryDirectory() as scratch:
        for name in sorted(set(names) & set(layout.assignment_names(root))):
            folder = stage(course, name, Path(scratch)).folder
            for path in visible_files(folder):
                yield "exercises" / (name / path), (folder / path).read_bytes()


def _package() -> Iterator[tuple[Path, bytes]]:
    yield Path("README.md"), README.read_bytes()
    for name in ("pyproject.toml", "environment.yml"):
        yield Path(name), (materials_root() / name).read_bytes()
    for path in visible_files(PACKAGE):
        wanted = path.suffix in PACKAGE_SUFFIXES or path.parts[0] == "datasets"
        if wanted and path.parts[0] != "materials":
            yield PACKAGE.name / path, (PACKAGE / path).read_bytes()
