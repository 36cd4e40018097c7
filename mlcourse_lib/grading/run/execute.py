"""From a job to its results. This needs no gradebook, so it can run in parallel or on a cluster."""

import tempfile
from dataclasses import replace

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.limits import Postponed
from mlcourse_lib.grading.run.bench import Bench
from mlcourse_lib.grading.run.job import Cell, CellResult, Job, Role
from mlcourse_lib.grading.run.notebook_run import NotebookRun
from mlcourse_lib.grading.run.start import why_unconfined


def execute(job: Job) -> list[dict[str, CellResult]]:
    """For each notebook, each cell's result by its id."""
    if not (job.allow_unconfined or job.folder) and (reason := why_unconfined()):
        remedy = layout.command("container", "grade", job.assignment)
        raise CourseError(
            f"Students' code cannot be confined on this system ({reason}), so it could read the "
            "solutions and your files, change them, and use the network. With Docker or Podman "
            f"running, this grades safely:\n  {remedy}\n"
            "To accept the risk instead, put `c.Grading.allow_unconfined = True` in "
            "nbgrader_config.py."
        )
    job = replace(job, notebooks=_up_to_the_last_point(job.notebooks))
    bench = Bench(job)
    results: list[dict[str, CellResult]] = []
    files, is_tainted = job.files, False
    try:
        for cells in job.notebooks:
            run = NotebookRun(bench, cells, files, is_tainted)
            has_next = any(job.notebooks[len(results) + 1 :])
            results.append(run.run(keep_files=has_next) if cells else {})
            files, is_tainted = run.files, run.is_tainted
    finally:
        bench.close(is_in_order=len(results) == len(job.notebooks))
    verdicts = [result.verdict for own in results for result in own.values() if result.verdict]
    if bench.was_cramped and any(verdict.share < 1 for verdict in verdicts):
        raise Postponed(
            f"The temporary folder {tempfile.gettempdir()} is nearly full, which may be why a "
            "test failed. Make room there, or set TMPDIR, and grade again."
        )
    return results


def _up_to_the_last_point(notebooks: list[list[Cell]]) -> list[list[Cell]]:
    """Less the instructor's cells at the very end, on which nothing can depend."""
    kept = [list(cells) for cells in notebooks]
    for cells in reversed(kept):
        while cells and cells[-1].role is Role.GIVEN and cells[-1].points is None:
            cells.pop()
        if cells:
            break
    return kept
