"""The `mlcourse` command. Each public module here holds one command, a function of its own name.

A command imports what it needs inside its body, so that starting any of them stays quick.
"""

import importlib
import pkgutil
import sys

import typer

from mlcourse_lib.errors import CourseError


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A hands-on machine-learning course: lessons, assignments and grading.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for _, name, _ in pkgutil.iter_modules(__path__):
        if not name.startswith("_"):
            module = importlib.import_module(f"{__name__}.{name}")
            settings = getattr(module, "CONTEXT_SETTINGS", None)
            app.command(context_settings=settings)(getattr(module, name))
    return app


def main() -> None:
    # jsonschema would spend seconds building this optional parser, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        build_app()(prog_name="mlcourse")
    except (CourseError, OSError) as error:
        typer.secho(f"Error: {error}", fg="red", err=True)
        raise SystemExit(1) from None
