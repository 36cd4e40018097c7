"""Starts the processes for a job: a kernel for each shell, and a judge that many jobs share."""

import atexit
import os
import re
import threading
from dataclasses import replace
from typing import NamedTuple

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.limits import MB, Postponed
from mlcourse_lib.grading.run.job import Job, Role
from mlcourse_lib.grading.run.process import CAN_FORK, Process, SpawnedProcess, bare_environment
from mlcourse_lib.grading.run.scratch import ScratchFolder
from mlcourse_lib.grading.run.wire.connection import ConnectionLost

if CAN_FORK:
    from mlcourse_lib.grading.run.linux.forking import ForkClient, ForkedProcess

IMPORT = re.compile(r"^\s*(import [\w.]+|from [\w.]+ import (?:\([\w\s,]+\)|\w+(?:, \w+)*))", re.M)
# Slow modules that are loaded once for the class if a student imports them. That happens outside
# confinement, so a student can choose among these and name no other.
POPULAR = {
    "": "pandas ipywidgets seaborn tqdm",
    "matplotlib.": "pyplot",
    "mlcourse_lib.": "datasets models plots",
    "scipy.": "cluster integrate interpolate linalg optimize signal sparse spatial special stats",
    "sklearn.": "cluster compose datasets decomposition discriminant_analysis ensemble impute "
    "cross_decomposition feature_selection gaussian_process kernel_ridge linear_model manifold "
    "metrics mixture model_selection naive_bayes neighbors neural_network pipeline "
    "preprocessing svm tree",
    "statsmodels.": "api",
    "tqdm.": "auto notebook",
}

_idle_judges: list[tuple[object, Process]] = []
_lock = threading.Lock()


class WorkingFiles(NamedTuple):
    """The files that a kernel starts with, by relative path."""

    contents: dict[str, bytes]
    has_seen_hidden: bool = False
    """Whether a shell wrote them after it had seen a hidden test."""


@atexit.register
def close_idle_judges() -> None:
    """Ends the judges that were kept for later jobs."""
    with _lock:
        while _idle_judges:
            _idle_judges.pop()[1].close()


class Launcher:
    """Starts one job's kernels, and takes over an idle judge that has the same files and limits."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.was_short_of_disk = False
        self.instructors_modules = [
            path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            for path, content in job.judges_files.items()
            if path.endswith(".py") and job.files.get(path) == content
        ]
        self._imports = _imports_to_preload(job)
        self._key = (replace(job, notebooks=[], files={}), CAN_FORK)
        with _lock:
            for entry in list(_idle_judges):
                if entry[0] != self._key or not entry[1].is_alive():
                    _idle_judges.remove(entry)
                    entry[1].close()
            self._judge = _idle_judges.pop()[1] if _idle_judges else None
        if not self._judge and any(cell.exercise for cells in job.notebooks for cell in cells):
            self._judge = self._start("judge", job.judges_files)

    def kernel(self, files: dict[str, bytes]) -> Process:
        """Starts a kernel in a new folder that holds these files, and waits until it is ready."""
        kernel = self._start("kernel", files)
        _wait_until_ready(kernel)
        if kernel.scratch and kernel.scratch.free() < 2 * self.job.limits.disk_mb * MB:
            self.was_short_of_disk = True
        return kernel

    def judge(self) -> Process:
        """Returns a judge that is ready and holds the sealed files. One is started if need be."""
        if not self._judge or self._judge.is_closed:
            self._judge = self._start("judge", self.job.judges_files)
        if not self._judge.is_ready:
            _wait_until_ready(self._judge)
            for name, content in self.job.sealed.items():
                self._judge.connection.send({"sealed": name}, content)
                _wait_until_ready(self._judge)
        return self._judge

    def close(self, has_finished: bool) -> None:
        """Keeps the judge for the next job if this job has finished, and otherwise ends it."""
        if self._judge and has_finished and not self._judge.is_closed and not self.job.folder:
            with _lock:
                _idle_judges.append((self._key, self._judge))
        elif self._judge:
            self._judge.close()

    def _start(self, role: str, files: dict[str, bytes]) -> Process:
        """Starts a "kernel" or a "judge": forked on Linux, and as a fresh Python elsewhere."""
        job = self.job
        if job.folder:
            return SpawnedProcess(role, job.folder, job.limits, self._imports, dict(os.environ))
        try:
            parent = ForkClient.shared().abilities["scratch_parent"] if CAN_FORK else None
            scratch = ScratchFolder(parent, files)
        except OSError as error:
            raise Postponed(f"Its files cannot be put in place: {error.strerror}.") from None
        process: Process
        if CAN_FORK:
            process = ForkedProcess(
                role, scratch.path, job.limits, self._imports, job.private, job.shared_folders
            )
        else:
            environment = bare_environment(str(scratch.path))
            process = SpawnedProcess(role, scratch.path, job.limits, self._imports, environment)
        process.scratch = scratch
        return process


def _wait_until_ready(process: Process) -> None:
    """Waits for the message with which a process says that it is ready for a request."""
    try:
        process.connection.receive()
    except BaseException as error:
        process.close()
        if isinstance(error, ConnectionLost):
            raise CourseError("Python could not be started to run the notebook.") from None
        raise
    process.is_ready = True


def _imports_to_preload(job: Job) -> list[str]:
    """Returns the instructor's import statements, and the student's imports of popular modules."""
    found = {}
    for cell in (cell for cells in job.notebooks for cell in cells):
        for statement in IMPORT.findall(cell.source):
            words = set(re.findall(r"\w+", statement))
            if cell.role is not Role.STUDENT:
                found[statement] = True
            for package, modules in POPULAR.items():
                if not package or package[:-1] in words:
                    found |= {f"import {package}{m}": True for m in modules.split() if m in words}
    return list(found)
