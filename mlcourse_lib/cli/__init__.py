"""The `mlcourse` command. Each public module here holds one command, a function of its own name.

A command imports what it needs inside its body, so that starting any of them stays quick, and so
that a student's commands work where only a student's packages are installed.
"""

import gc
import importlib
import io
import pkgutil
import sys
from importlib.util import find_spec

import typer

from mlcourse_lib.errors import CourseError
from mlcourse_lib.layout import with_pasteable_commands

FOR_STUDENTS = ("lab", "check", "update", "restore", "init")
NEEDS_TEACH = (
    "This command is for instructors, and needs the extra `teach`. In a clone of the course run "
    '`pip install -e ".[teach]"`, or add [teach] to the name of the wheel that you install.'
)


def can_teach() -> bool:
    return find_spec("nbgrader") is not None


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A hands-on machine-learning course: lessons, assignments and grading.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    found = {name for _, name, _ in pkgutil.iter_modules(__path__) if not name.startswith("_")}
    for name in [*FOR_STUDENTS, *sorted(found - set(FOR_STUDENTS))]:
        module = importlib.import_module(f"{__name__}.{name}")
        app.command(
            context_settings=getattr(module, "CONTEXT_SETTINGS", None),
            rich_help_panel="Taking the course" if name in FOR_STUDENTS else "Teaching it",
            hidden=name not in FOR_STUDENTS and not can_teach(),
        )(getattr(module, name))
    return app


def main() -> None:
    gc.set_threshold(50_000)  # A class is many objects that stay, and each sweep would visit them.
    # jsonschema would spend seconds building this optional parser, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # On Windows, a pipe has a code page instead.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        build_app()(prog_name="mlcourse")
    except (CourseError, OSError) as error:
        message = str(error)
    except ModuleNotFoundError as error:
        if can_teach() or sys.argv[1] in FOR_STUDENTS:
            message = f"{error}. Bring the environment up to date: `uv sync`, or `pip install -e .`"
        else:
            message = NEEDS_TEACH
    typer.secho(f"Error: {with_pasteable_commands(message)}", fg="red", err=True)
    raise SystemExit(1)
