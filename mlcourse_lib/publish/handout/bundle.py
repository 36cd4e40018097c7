"""The students' zip. It holds only what is listed here."""

import io
import json
import posixpath
import time
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from mlcourse_lib import layout
from mlcourse_lib.grading.assignment.refresh import refresh_source
from mlcourse_lib.grading.assignment.release import released_files
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.outline import core_cells
from mlcourse_lib.publish.glossary import GLOSSARY_FILE, course_glossary
from mlcourse_lib.publish.handout.links import linked_files
from mlcourse_lib.publish.handout.project import project_files
from mlcourse_lib.publish.materials.edition import (
    LIBRARY,
    ORIGINALS,
    Edition,
    for_students,
    notebook_bytes,
    package_files,
)

REVISION = "course/questions/revision.ipynb"
# Nothing in a notebook can tell these from an exam, which often starts as a copy of one of them.
OWN_ASSIGNMENTS = """
    00_welcome 01_regression 02_erm 03_cross_validation 04_local_averages 05_deep_learning
    06_clustering 07_pca 08_further 09_practice 10_attention 11_project
"""


@dataclass(frozen=True)
class Handout:
    """The files to hand out, and a line on each broken link or reference in them."""

    edition: Edition
    broken_links: list[str]


def added_assignments(root: Path) -> list[str]:
    """List the instructor's own assignments, which are handed out only when named."""
    return sorted(set(layout.assignment_names(root)) - set(OWN_ASSIGNMENTS.split()))


def make_handout(root: Path, names: list[str]) -> Handout:
    """Gather the named weeks' files for students, and check their links."""
    assignments = sorted(set(names) & set(layout.assignment_names(root)))
    notes = [
        f"{name}, {note}" for name in assignments for note in refresh_source(root, name).broken
    ]
    files = {**_lessons(root, names), **_assignments(root, assignments)}
    files = {path: for_students(path, content) for path, content in files.items()}
    links = {
        (path, target)
        for path, content in files.items()
        if path.endswith(".ipynb")
        for target in linked_files(path, content)
    }
    beside = {f"course/{path.as_posix()}" for path in layout.visible_files(root / "course")}
    for path in sorted(beside & {layout.TITLE_FILE, *(target for _, target in links)}):
        if not path.endswith(".ipynb") and path not in files:
            files[path] = (root / path).read_bytes()
    files |= project_files(layout.course_title(root))
    edition = Edition(files, dict.fromkeys(files, time.time_ns()), package_files())

    # A link to another week is whole once that week is handed out.
    paths = [
        *files,
        *(f"{LIBRARY}/{path}" for path in edition.library),
        *(f"course/{name}.ipynb" for name in layout.lesson_names(root)),
        *(f"exercises/{p.parent.name}/{p.name}" for p in root.glob("solutions/*/*.ipynb")),
    ]
    whole = {*paths, *map(posixpath.dirname, paths)}
    broken = [f"{path} links to {target}" for path, target in sorted(links) if target not in whole]
    return Handout(edition, broken + notes)


def write_handout(edition: Edition, output: Path) -> None:
    """Write the zip: the files, the library, and the clean copies that `restore` uses."""
    library = {f"{LIBRARY}/{path}": content for path, content in edition.library.items()}
    files, file = edition.files | library | {ORIGINALS: edition.as_originals()}, io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(f"{output.stem}/{path}", content)
    write_whole(output, file.getvalue())


def _lessons(root: Path, names: list[str]) -> dict[str, bytes]:
    """Read the lessons, with their public questions, the revision notebook and the glossary."""
    paths = [f"course/{name}.ipynb" for name in layout.lesson_names(root) if name in names]
    questions = [f"course/questions/{Path(path).stem}.py" for path in paths]
    practice = [path for path in [*questions, REVISION] if paths and (root / path).is_file()]
    files = {path: (root / path).read_bytes() for path in [*paths, *practice]}
    core_only = open_course(root).settings.core_only
    if core_only:
        for path in paths:
            lesson = json.loads(files.pop(path))
            if cells := core_cells(lesson["cells"]):
                files[path] = notebook_bytes(lesson | {"cells": cells})
    if paths:
        files[GLOSSARY_FILE] = course_glossary(root, core_only).encode()
    return files


def _assignments(root: Path, names: list[str]) -> dict[str, bytes]:
    """Release the assignments afresh, since the instructor may have worked in exercises/."""
    course = open_course(root)
    return {
        f"exercises/{name}/{path}": content
        for name in names
        for path, content in released_files(course, name).items()
    }
