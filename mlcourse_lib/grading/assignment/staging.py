"""Runs nbgrader's generate_assignment on a copy, where a failure harms nothing."""

import copy
import logging
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import SaveCells

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment import leaks
from mlcourse_lib.grading.course import Course


@dataclass(frozen=True)
class Staged:
    name: str
    folder: Path  # what exercises/NAME is to become
    tests: NotebookNode  # the notebook as the gradebook keeps it, with its hidden tests


class _Generate(GenerateAssignment):
    """Keeps the cause of a failure, which nbgrader only logs."""

    cause = ""

    def convert_single_notebook(self, notebook_filename: str) -> None:
        try:
            super().convert_single_notebook(notebook_filename)
        except Exception as error:
            self.cause = " ".join(str(error.__context__ or error).partition("\n\n")[0].split())
            raise


def stage(course: Course, name: str, scratch: Path) -> Staged:
    path = course.source(name)

    def refuse(faults: list[str]) -> NoReturn:
        listed = "".join(f"\n  {fault}" for fault in faults)
        raise CourseError(f"{name} cannot be released, and exercises/ is as it was.{listed}")

    try:
        source = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        refuse([f"{path.name} is not a notebook that Jupyter can open: {error}"])
    if faults := list(leaks.marker_faults(source)):
        refuse(faults)

    copied = scratch / "source" / name
    for file in (path, *leaks.companions(path)):
        target = copied / file.relative_to(path.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    directory = CourseDirectory(config=course.config)
    directory.source_directory = str(scratch / "source")
    directory.release_directory = str(scratch / "release")
    directory.assignment_id, directory.notebook_id = name, name
    directory.directory_structure = "{nbgrader_step}/{student_id}/{assignment_id}"
    kept: list[NotebookNode] = []

    def keep(notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        kept.append(copy.deepcopy(notebook))
        return notebook, resources

    silent = logging.Logger(__name__, logging.CRITICAL)
    converter = _Generate(coursedir=directory, config=copy.deepcopy(course.config), log=silent)
    converter.no_database = True
    converter.preprocessors = [
        keep if step is SaveCells else step for step in GenerateAssignment.preprocessors.default()
    ]
    try:
        converter.start()
    except NbGraderException as error:
        refuse([converter.cause or str(error)])

    folder = scratch / "release" / name
    released = nbformat.read(folder / path.name, as_version=4)
    if faults := [*leaks.remnants(source, released), *leaks.stray_files(path, source)]:
        refuse(faults)
    return Staged(name, folder, kept[0])
