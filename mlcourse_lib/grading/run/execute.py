"""From a job to its results. This needs no gradebook, so it can run in parallel or on a cluster."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.run.job import CellResult, Job
from mlcourse_lib.grading.run.notebook_run import NotebookRun, imports_of
from mlcourse_lib.grading.run.process import KernelProcess, SpawnedKernel, bare_environment
from mlcourse_lib.grading.run.scratch import Scratch

CAN_FORK = sys.platform == "linux"
if CAN_FORK:
    from mlcourse_lib.grading.run.linux.forking import ForkedKernel, WarmProcess


def warm_up() -> None:
    """Have the warm process start while the caller does something else."""
    if CAN_FORK:
        WarmProcess.shared()


def why_unconfined() -> str | None:
    """What keeps this system from confining students' code, if anything does."""
    return WarmProcess.shared().greeting["cannot_confine"] if CAN_FORK else "that needs Linux"


def execute(job: Job) -> dict[str, CellResult]:
    """Each cell's result, by its id."""
    if not job.allow_unconfined and (reason := why_unconfined()):
        raise CourseError(
            f"Students' code cannot be confined on this system ({reason}), so it could read the "
            "solutions and your files, change them, and use the network. Grade on Linux or, to "
            "accept that risk, put `c.Grading.allow_unconfined = True` in nbgrader_config.py."
        )
    parent = WarmProcess.shared().folder if CAN_FORK else None
    with TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
        scratch = Scratch(Path(folder), job.files)
        return NotebookRun(partial(_start, job, scratch.path), job.limits, scratch).run(job.cells)


def _start(job: Job, folder: Path) -> KernelProcess:
    imports = imports_of(job.cells)
    if CAN_FORK:
        return ForkedKernel(folder, job.limits, imports, job.private)
    return SpawnedKernel(folder, job.limits, imports, bare_environment(str(folder)))
