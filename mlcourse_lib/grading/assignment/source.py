"""Reads an assignment's folder in solutions/ into the model, by nbgrader's own release steps."""

import copy
import json
import logging
import re
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from traitlets.config import Config

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.markers import marker_faults
from mlcourse_lib.grading.assignment.model import SCRAP, Assignment, Notebook, digest_of_files
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import read_folder, write_whole
from mlcourse_lib.grading.limits import Ungradable
from mlcourse_lib.outline import core_cells

# nbgrader's release steps, in the three stretches that give the three forms of a notebook.
STEPS_TO_SOURCE = ["IncludeHeaderFooter", "InstantiateTests"]
STEPS_TO_GRADED = [
    "LockCells",
    "ClearSolutions",
    "ClearOutput",
    "CheckCellMetadata",
    "ComputeChecksums",
]
STEPS_TO_RELEASED = ["ClearHiddenTests", "ClearMarkScheme", "ComputeChecksums"]
SHARED_FOLDER = "files"
TEST_TEMPLATES = "autotests.yml"
STUB = re.compile(rb"BEGIN SOLUTION|YOUR CODE HERE")
SILENT = logging.Logger(__name__, logging.CRITICAL)


def read_assignment(folder: Path) -> Assignment:
    """Read a solutions/NAME folder with the default settings, without opening a course."""
    root, source = folder.resolve().parents[1], folder.resolve().parent.name
    config = Config({"CourseDirectory": {"root": str(root), "source_directory": source}})
    return load_assignment(Course(config), folder.name)


def load_assignment(course: Course, name: str) -> Assignment:
    """Read an assignment's notebooks, files, sealed files and limits."""
    folder, found = course.source(name).parent, source_files(course, name)
    stems = [path.removesuffix(".ipynb") for path in found if re.fullmatch(r"[^/]+\.ipynb", path)]
    stems = [stem for stem in stems if not SCRAP.search(stem)] or stems
    if not stems:
        raise CourseError(f"There is no notebook in {folder}.")
    notebooks = [_notebook(course, name, stem, found) for stem in stems]

    kept = course.config.Autograde.get("exclude_overwriting", {}).get(name, [])
    editable = {
        path: content
        for path, content in found.items()
        if path in kept
        or (path.endswith(".py") and (path.startswith(f"{SHARED_FOLDER}/") or STUB.search(content)))
    }
    cleared = {
        path: _without_solutions(course, path, content) for path, content in editable.items()
    }
    # A file that was put there after the release must not bring a solution to students' code.
    files = {
        path: content
        for path, content in (found | cleared).items()
        if not path.endswith(".ipynb") and not re.search(b"BEGIN (SOLUTION|HIDDEN TESTS)", content)
    }
    sealed = {
        path.name: path.read_bytes()
        for path in sorted(folder.parent.iterdir())
        if path.name.startswith(f"{name}.sealed") and path.is_file()
    }
    limits = course.settings.limits_for(name, [notebook.node for notebook in notebooks])
    shared = course.settings.shared_paths(course.root, [folder.parent, course.root / "grading"])
    return Assignment(name, notebooks, limits, files, editable, sealed, shared)


def source_files(course: Course, name: str) -> dict[str, bytes]:
    """Read every file in the assignment's folder, less caches and editors' hidden files."""
    folder = course.source(name).parent
    try:
        limit = course.settings.limits_for(name, []).submission_mb
        return read_folder(
            folder.resolve(), [*course.directory.ignore, ".*"], limit, follow_links=True
        )
    except Ungradable as error:
        raise CourseError(f"{folder} cannot be used. {error}") from None


def read_notebook(path: Path, content: bytes) -> NotebookNode:
    """Parse a notebook file's content, or refuse with its path and the cause."""
    try:
        return nbformat.reads(content.decode(), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a notebook that Jupyter can open: {error}") from None


def _notebook(course: Course, name: str, stem: str, files: dict[str, bytes]) -> Notebook:
    """Read one source notebook, and derive its graded and its released form."""
    path = course.source(name).with_name(f"{stem}.ipynb")
    written = read_notebook(path, files[path.name])
    if faults := list(marker_faults(written)):
        raise CourseError("\n  ".join([f"{path} is not a usable assignment.", *faults]))
    if course.settings.core_only:
        written.cells = core_cells(written.cells)
    try:
        source = _with_tests(course, path, written, files)
        graded = _after(STEPS_TO_GRADED, source, course.config, path)
        released = _after(STEPS_TO_RELEASED, graded, course.config, path)
    except Exception as error:
        cause = " ".join(str(error.__context__ or error).partition("\n\n")[0].split())
        raise CourseError(f"{path} is not a usable assignment: {cause or repr(error)}") from error
    return Notebook.of(name, stem, source, graded, released)


def _with_tests(
    course: Course, path: Path, written: NotebookNode, files: dict[str, bytes]
) -> NotebookNode:
    """Add the header, the footer and AUTOTEST's tests, which are cached because they are slow."""
    if not any("AUTOTEST" in cell.source for cell in written.cells if cell.cell_type == "code"):
        return _after(STEPS_TO_SOURCE, written, course.config, path)
    config = copy.deepcopy(course.config)
    named = config.InstantiateTests.get("autotest_filename", TEST_TEMPLATES)
    templates = next((p for p in (path.parent / named, course.root / named) if p.is_file()), None)
    if templates is None:
        raise CourseError(f"AUTOTEST needs {named}, beside it or in the course folder.")
    config.InstantiateTests.autotest_filename = str(templates)
    source = _after(STEPS_TO_SOURCE[:1], written, config, path)
    inputs = {name: content for name, content in files.items() if not name.endswith(".ipynb")}
    inputs[""] = (
        json.dumps([cell.source for cell in source.cells]).encode() + templates.read_bytes()
    )
    kept = course.root / "grading" / "autotests" / f"{digest_of_files(inputs)}.json"
    try:
        texts = json.loads(kept.read_bytes())
    except (OSError, ValueError):
        texts = [cell.source for cell in _after(STEPS_TO_SOURCE[1:], source, config, path).cells]
        with suppress(OSError):
            write_whole(kept, json.dumps(texts).encode())
    for cell, text in zip(source.cells, texts, strict=True):
        cell.source = text
    return source


def _after(steps: list[str], notebook: NotebookNode, config: Config, path: Path) -> NotebookNode:
    """Return a copy of the notebook after these preprocessors of nbgrader."""
    notebook = copy.deepcopy(notebook)
    for step in steps:
        resources = {"metadata": {"path": str(path.parent)}}
        notebook, _ = getattr(preprocessors, step)(config=config, log=SILENT)(notebook, resources)
    return notebook


def _without_solutions(course: Course, path: str, module: bytes) -> bytes:
    """Replace the solution regions of a Python file by nbgrader's stub."""
    if b"BEGIN SOLUTION" not in module:
        return module
    cell = nbformat.v4.new_code_cell(module.decode(), metadata={"nbgrader": {"solution": True}})
    notebook = nbformat.v4.new_notebook(cells=[cell])
    try:
        return _after(["ClearSolutions"], notebook, course.config, Path()).cells[0].source.encode()
    except RuntimeError as error:
        raise CourseError(f"{path} cannot be released: {error}") from None
