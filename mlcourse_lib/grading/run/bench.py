"""Starts the processes for a job: a kernel for each shell, and a judge that many jobs share."""

import atexit
import os
import re
import sys
import threading
from functools import cache
from importlib.util import find_spec

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.limits import MB, Postponed
from mlcourse_lib.grading.run.job import Job, Role
from mlcourse_lib.grading.run.process import CAN_FORK, Process, SpawnedProcess, bare_environment
from mlcourse_lib.grading.run.scratch import Scratch
from mlcourse_lib.grading.run.wire.line import Broken

if CAN_FORK:
    from mlcourse_lib.grading.run.linux.forking import ForkedProcess, WarmProcess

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


@atexit.register
def dismiss_judges() -> None:
    with _lock:
        while _idle_judges:
            _idle_judges.pop()[1].close()


class Bench:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.was_cramped = False
        """Whether the disk had less room than a submission may use."""
        self._imports = _imports_of(job)
        self._key = (job.limits, job.private, job.judges_files, job.sealed, job.folder, CAN_FORK)
        self._judge: Process | None = None
        with _lock:
            for entry in list(_idle_judges):
                if entry[0] != self._key or not entry[1].is_alive():
                    _idle_judges.remove(entry)
                    entry[1].close()
            self._judge = _idle_judges.pop()[1] if _idle_judges else None
        if not self._judge and any(cell.exercise for cells in job.notebooks for cell in cells):
            self._judge = self._start("judge", job.judges_files)

    def kernel(self, files: dict[str, bytes]) -> Process:
        kernel = self._start("kernel", files)
        self._wait_for(kernel)
        if kernel.scratch:
            self.was_cramped |= kernel.scratch.free() < 2 * self.job.limits.disk_mb * MB
        return kernel

    def judge(self) -> Process:
        if not self._judge or self._judge.is_closed:
            self._judge = self._start("judge", self.job.judges_files)
        if not self._judge.is_ready:
            self._wait_for(self._judge)
            for name, content in self.job.sealed.items():
                self._judge.line.send({"sealed": name}, content)
                self._wait_for(self._judge)
        return self._judge

    def close(self, is_in_order: bool) -> None:
        if self._judge and is_in_order and not self._judge.is_closed and not self.job.folder:
            with _lock:
                _idle_judges.append((self._key, self._judge))
        elif self._judge:
            self._judge.close()

    def not_installed(self, packages: set[str]) -> list[str]:
        folder = self.job.folder
        paths = [path.name for path in folder.iterdir()] if folder else self.job.files
        local = {part.removesuffix(".py") for path in paths for part in path.split("/")}
        return sorted(package for package in packages - local if not _is_installed(package))

    def _start(self, role: str, files: dict[str, bytes]) -> Process:
        job = self.job
        if job.folder:
            return SpawnedProcess(role, job.folder, job.limits, self._imports, dict(os.environ))
        try:
            scratch = Scratch(WarmProcess.shared().greeting["parent"] if CAN_FORK else None, files)
        except OSError as error:
            raise Postponed(f"Its files cannot be put in place: {error.strerror}.") from None
        process: Process
        if CAN_FORK:
            process = ForkedProcess(role, scratch.path, job.limits, self._imports, job.private)
        else:
            environment = bare_environment(str(scratch.path))
            process = SpawnedProcess(role, scratch.path, job.limits, self._imports, environment)
        process.scratch = scratch
        return process

    def _wait_for(self, process: Process) -> None:
        try:
            process.line.receive()
        except BaseException as error:
            process.close()
            if isinstance(error, Broken):
                raise CourseError("Python could not be started to run the notebook.") from None
            raise
        process.is_ready = True


def _imports_of(job: Job) -> list[str]:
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


@cache
def _is_installed(package: str) -> bool:
    return package in sys.modules or find_spec(package) is not None
