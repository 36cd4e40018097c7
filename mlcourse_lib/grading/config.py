"""The course's nbgrader configuration: our folders, and our grading behind nbgrader's commands.

Every Jupyter server that starts in a course folder loads this, so classes are named, not imported.
"""

import os
import shutil
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

from traitlets.config import Config

from mlcourse_lib.grading.locking import UNFINISHED_ARCHIVE, lock_grading

PLUGINS = "mlcourse_lib.grading.plugins"
FORMGRADER = "mlcourse_lib.grading.present.formgrader"
FORWARDER = """\
# Assignment List reads nbgrader's settings from the folder that it fetches into.
from pathlib import Path

load_subconfig("nbgrader_config.py", str(Path(__file__).resolve().parents[2]))
"""


def configure(c: Config, root: Path) -> None:
    """Sets nbgrader up for the course in `root`. A student's folder is left alone."""
    if "nbgrader.validator" in sys.modules:
        from mlcourse_lib.grading.validating import verdicts_in_validate

        verdicts_in_validate()
    if not (root / "solutions").is_dir():
        return
    if (root / UNFINISHED_ARCHIVE).exists():
        with lock_grading(root):  # which puts the class back
            pass
    root = root.resolve()
    state = root / "grading"
    for folder in ("exchange", "fetched"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    if not (forwarder := state / "fetched" / "nbgrader_config.py").exists():
        forwarder.write_text(FORWARDER, encoding="utf-8")
    # nbgrader runs `alembic` by name to make a gradebook, even if no environment is activated.
    if not shutil.which("alembic"):
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])

    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = "mlcourse"
    c.CourseDirectory.source_directory = "solutions"
    c.CourseDirectory.release_directory = "exercises"
    for step in ("submitted", "autograded", "feedback"):
        c.CourseDirectory[f"{step}_directory"] = f"grading/{step}"
    c.CourseDirectory.solution_directory = "grading/solution"
    c.CourseDirectory.source_with_tests_directory = "grading/source_with_tests"
    c.CourseDirectory.db_url = _sqlite_url(state / "gradebook.db")

    c.Exchange.root = str(state / "exchange")
    c.Exchange.cache = str(state / "exchange_cache")
    c.Exchange.assignment_dir = str(state / "fetched")

    c.GenerateAssignment.preprocessors = [f"{PLUGINS}.Release"]
    c.ExportApp.plugin_class = "mlcourse_lib.grading.present.exporting.plain.GradesPlugin"
    c.Autograde.exporter_class = f"{PLUGINS}.GradingExporter"
    c.Autograde.sanitize_preprocessors = []
    c.Autograde.autograde_preprocessors = []
    c.GenerateFeedback.exporter_class = f"{PLUGINS}.FeedbackExporter"
    c.GenerateFeedback.preprocessors = []

    # Formgrader's marking page: maths with no CDN, and no script from a student's markdown.
    nbgrader = Path(str(distribution("nbgrader").locate_file("nbgrader")))
    c.HTMLExporter.extra_template_basedirs = [
        str(Path(__file__).parent / "present" / "formgrader"),
        str(nbgrader / "server_extensions" / "formgrader" / "templates"),
    ]
    c.HTMLExporter.filters = {"markdown2html": f"{FORMGRADER}.markdown.cell_html"}
    c.ExchangeFactory.fetch_assignment = f"{FORMGRADER}.exchange.FetchAssignment"
    c.ExchangeFactory.release_feedback = f"{FORMGRADER}.exchange.ReleaseFeedback"
    if "nbgrader.server_extensions.formgrader" in sys.modules:
        from mlcourse_lib.grading.refusals import plain_refusals_in_formgrader

        plain_refusals_in_formgrader()


def _sqlite_url(path: Path) -> str:
    """Returns the database URL of an SQLite file, with any special characters escaped."""
    if "%" not in str(path) and "?" not in str(path):
        return f"sqlite:///{path}"
    from sqlalchemy import URL

    return URL.create("sqlite", database=str(path)).render_as_string()
