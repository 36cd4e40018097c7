"""An instructor's course folder: its configuration, its gradebook, and where its files go."""

from contextlib import AbstractContextManager
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.config import configure
from mlcourse_lib.grading.database import open_gradebook
from mlcourse_lib.grading.locking import lock_grading
from mlcourse_lib.grading.settings import Grading


class Course:
    """A course folder's settings, with the paths of its files and access to its gradebook."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.directory = CourseDirectory(config=config)
        self.settings = Grading(config=config)
        self.root = Path(self.directory.root)

    def gradebook(self) -> AbstractContextManager[Gradebook]:
        """Opens the gradebook, for a `with` block."""
        return open_gradebook(self.directory)

    def lock(self) -> AbstractContextManager[None]:
        """Waits until no other command is changing grading/. One thread may nest it."""
        return lock_grading(self.root)

    def students(self, name: str) -> list[str]:
        """Lists everyone who has a folder for this assignment under grading/submitted/."""
        folder = self.root / self.directory.submitted_directory
        return sorted(p.name for p in folder.glob("*") if self.submitted(p.name, name).is_dir())

    def source(self, name: str) -> Path:
        """Returns the path of the assignment's main notebook in solutions/."""
        return self._folder(self.directory.source_directory, ".", name) / f"{name}.ipynb"

    def submitted(self, student: str, name: str) -> Path:
        """Returns the folder of what a student handed in."""
        return self._folder(self.directory.submitted_directory, student, name)

    def autograded(self, student: str, name: str, notebook: str | None = None) -> Path:
        """Returns the path of a student's notebook as it was graded."""
        folder = self._folder(self.directory.autograded_directory, student, name)
        return folder / f"{notebook or name}.ipynb"

    def feedback(self, student: str, name: str, notebook: str | None = None) -> Path:
        """Returns the path of a student's feedback page."""
        folder = self._folder(self.directory.feedback_directory, student, name)
        return folder / f"{notebook or name}.html"

    def _folder(self, step: str, student: str, name: str) -> Path:
        """Returns a student's folder for an assignment within one of nbgrader's directories."""
        return Path(self.directory.format_path(step, student, name))


def open_course(root: Path) -> Course:
    """Opens the course in `root`, with its nbgrader_config.py if it has one."""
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
