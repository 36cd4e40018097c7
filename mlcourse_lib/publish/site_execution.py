"""Executes lessons for the site, and caches their outputs until something changes them."""

import hashlib
import json
import os
from importlib.metadata import distributions
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode, from_dict, v4

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.outline import sections
from mlcourse_lib.publish.lessons import read_lesson
from mlcourse_lib.publish.materials.edition import package_files
from mlcourse_lib.publish.recording import DEMO, KERNEL
from mlcourse_lib.questions.bank import public_file
from mlcourse_lib.questions.practice import SEED_VARIABLE

CACHE = ".site_cache"
# Lessons run side by side, one to a core, and must give the same outputs each time.
KERNEL_VARIABLES = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    SEED_VARIABLE: "0",
}


def run_lesson(path: Path, frames: int = 0) -> NotebookNode:
    """Execute a lesson. With `frames`, also record its demos, and draw its figures for a phone."""
    lesson = read_lesson(path)
    lesson.metadata.pop("widgets", None)
    cells = lesson.cells
    recorder = v4.new_code_cell(f"{KERNEL}.record_demos({frames})")
    if frames:
        lesson.cells = [v4.new_code_cell(f"{KERNEL}.watch_figures()"), *cells, recorder]
    client = NotebookClient(
        lesson,
        store_widget_state=False,
        resources={"metadata": {"path": path.parent}},
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
    )
    try:
        client.execute(env=os.environ | KERNEL_VARIABLES)
    except CellExecutionError as error:
        raise CourseError(f"{path.name} stopped with {error.ename}: {error.evalue}") from None
    except DeadKernelError:
        raise CourseError(f"The kernel died while it was running {path.name}.") from None
    if frames:
        recorded = [output.get("data", {}).get(DEMO) for output in lesson.cells[-1].outputs]
        recordings = {recording["demo"]: recording for recording in filter(None, recorded)}
        lesson.cells = lesson.cells[1:-1]
        for output in (output for cell in lesson.cells for output in cell.get("outputs", [])):
            if (demo := output.get("metadata", {}).get("image/png", {}).get("demo")) in recordings:
                output.data[DEMO] = recordings[demo]
    return lesson


def environment_digest(root: Path, frames: int) -> str:
    """Hash what all lessons' outputs depend on: the library, the packages and the data files."""
    digest = hashlib.sha256(repr(frames).encode())
    digest.update(repr(sorted(f"{d.name} {d.version}" for d in distributions())).encode())
    data = [
        path
        for path in layout.visible_files(root / "course")
        if path.suffix not in (".ipynb", ".md") and path.parts[0] != "questions"
    ]
    files = package_files() | {str(path): (root / "course" / path).read_bytes() for path in data}
    for name, content in files.items():
        digest.update(name.encode() + content)
    return digest.hexdigest()


def cache_file(root: Path, name: str, lesson: NotebookNode, environment: str) -> Path:
    """Return the path of a lesson's cached outputs. Headings count: the quiz quotes them."""
    code = [cell.source for cell in lesson.cells if cell.cell_type == "code"]
    headings = [(section.id, section.heading) for section in sections(lesson.cells)]
    questions = public_file(root, name)
    inputs = [environment, code, headings, questions.is_file() and questions.read_bytes()]
    return root / CACHE / name / f"{hashlib.sha256(repr(inputs).encode()).hexdigest()}.json"


def run_and_cache(path: Path, frames: int, file: Path) -> None:
    """Execute a lesson, and store its outputs in `file` in place of any older ones."""
    lesson = run_lesson(path, frames)
    outputs = [_joined_text(cell.outputs) for cell in lesson.cells if cell.cell_type == "code"]
    file.parent.mkdir(parents=True, exist_ok=True)
    for older in file.parent.iterdir():
        older.unlink()
    file.with_suffix(".part").write_text(json.dumps(outputs), encoding="utf-8")
    file.with_suffix(".part").replace(file)


def _joined_text(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Join neighbouring pieces of printed text. Where a kernel splits them depends on timing."""
    joined: list[NotebookNode] = []
    for output in outputs:
        if joined and output.output_type == "stream" and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined


def add_cached_outputs(lesson: NotebookNode, file: Path) -> None:
    """Give the lesson's code cells the outputs that are stored in `file`."""
    code = [cell for cell in lesson.cells if cell.cell_type == "code"]
    for cell, outputs in zip(code, json.loads(file.read_bytes()), strict=True):
        cell.outputs = from_dict(outputs)
