"""Runs a job. This needs no gradebook, so it can run in parallel or on a cluster."""

import tempfile
from dataclasses import replace

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.limits import Postponed
from mlcourse_lib.grading.run.job import Cell, CellResult, Job, Role
from mlcourse_lib.grading.run.launcher import Launcher, WorkingFiles
from mlcourse_lib.grading.run.notebook_run import run_notebook
from mlcourse_lib.grading.run.start import why_unconfined


def execute(job: Job) -> list[dict[str, CellResult]]:
    """Runs the job's notebooks in order, and returns for each one its cells' results by id."""
    if not (job.allow_unconfined or job.folder) and (reason := why_unconfined()):
        remedy = layout.command("container", "grade", job.assignment)
        raise CourseError(
            f"Students' code cannot be confined on this system ({reason}), so it could read the "
            "solutions and your files, change them, and use the network. With Docker or Podman "
            f"running, this grades safely:\n  {remedy}\n"
            "To accept the risk instead, put `c.Grading.allow_unconfined = True` in "
            "nbgrader_config.py."
        )
    notebooks = _without_closing_cells(job.notebooks)
    launcher, files = Launcher(replace(job, notebooks=notebooks)), WorkingFiles(job.files)
    results: list[dict[str, CellResult]] = []
    try:
        for number, cells in enumerate(notebooks):
            own: dict[str, CellResult] = {}
            if cells:
                own, files = run_notebook(launcher, cells, files, any(notebooks[number + 1 :]))
            results.append(own)
    finally:
        launcher.close(has_finished=len(results) == len(notebooks))
    verdicts = [result.verdict for own in results for result in own.values() if result.verdict]
    if launcher.was_short_of_disk and any(verdict.share < 1 for verdict in verdicts):
        raise Postponed(
            f"The temporary folder {tempfile.gettempdir()} is nearly full, which may be why a "
            "test failed. Make room there, or set TMPDIR, and grade again."
        )
    return results


def _without_closing_cells(notebooks: list[list[Cell]]) -> list[list[Cell]]:
    """Drops the instructor's cells at the very end, on which no point can depend."""
    kept = [list(cells) for cells in notebooks]
    for cells in reversed(kept):
        while cells and cells[-1].role is Role.GIVEN and cells[-1].points is None:
            cells.pop()
        if cells:
            break
    return kept
