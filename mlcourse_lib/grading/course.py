"""An instructor's course folder: its configuration, its gradebook, and where its files go."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.config import configure
from mlcourse_lib.grading.database import open_gradebook
from mlcourse_lib.grading.settings import Grading


class Course:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.directory = CourseDirectory(config=config)
        self.settings = Grading(config=config)
        self.root = Path(self.directory.root)

    def gradebook(self) -> AbstractContextManager[Gradebook]:
        return open_gradebook(self.directory)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Waits until no other command is changing grading/. One thread may nest it."""
        lock = FileLock(self.root / "grading" / "run.lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another command that is working on grading/ ...", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def students(self, name: str) -> list[str]:
        """Everyone who has a folder for this assignment under grading/submitted/."""
        folder = self.root / self.directory.submitted_directory
        return sorted(p.name for p in folder.glob("*") if self.submitted(p.name, name).is_dir())

    def source(self, name: str) -> Path:
        return self._folder(self.directory.source_directory, ".", name) / f"{name}.ipynb"

    def submitted(self, student: str, name: str) -> Path:
        """The folder of what a student handed in."""
        return self._folder(self.directory.submitted_directory, student, name)

    def autograded(self, student: str, name: str, notebook: str | None = None) -> Path:
        folder = self._folder(self.directory.autograded_directory, student, name)
        return folder / f"{notebook or name}.ipynb"

    def feedback(self, student: str, name: str, notebook: str | None = None) -> Path:
        folder = self._folder(self.directory.feedback_directory, student, name)
        return folder / f"{notebook or name}.html"

    def _folder(self, step: str, student: str, name: str) -> Path:
        return Path(self.directory.format_path(step, student, name))


def open_course(root: Path) -> Course:
    """The course's defaults, then whatever its nbgrader_config.py sets, if it has one."""
    config = Config()
    configure(config, root)
    file = root / "nbgrader_config.py"
    try:
        if file.exists():
            config.merge(PyFileConfigLoader(file.name, str(root.resolve())).load_config())
        course = Course(config)
    except Exception as error:
        raise CourseError(f"{file} cannot be used. {type(error).__name__}: {error}") from error
    settings = Grading.class_trait_names(config=True)
    if unknown := sorted(set(config.Grading) - set(settings)):
        raise CourseError(
            f"{file} sets c.Grading.{unknown[0]}, which is not one of: {', '.join(settings)}."
        )
    return migrated(course)


def migrated(course: Course) -> Course:
    """Returns the course, after converting whatever an earlier release stored in grading/."""
    from mlcourse_lib.grading.migrations import migrate  # it needs every later stage

    migrate(course)
    return course
