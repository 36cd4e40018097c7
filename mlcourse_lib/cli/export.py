from pathlib import Path
from typing import Annotated

import typer


def export(
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The CSV to write.")
    ],
    name: Annotated[
        str | None,
        typer.Argument(help="The assignment, such as 01_regression or 1. Default: the whole term."),
    ] = None,
    into: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="The LMS's grade file, to fill in."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The assignment's title in that file, if it is not plain.")
    ] = None,
    feedback: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also pack the feedback pages in this zip.")
    ] = None,
) -> None:
    """Write the final grades as a CSV, or fill them into the LMS's own grade file."""
    from mlcourse_lib import layout
    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.grading.course import open_course
    from mlcourse_lib.grading.present.exporting.grades import export_grades, export_term
    from mlcourse_lib.grading.terminal import show_exported, show_term

    if column and not into:
        raise CourseError("--column names a column of the LMS's file. Give that file with --into.")
    root = layout.find_root("solutions")
    if name is None:
        if into or feedback:
            raise CourseError("--into and --feedback are for one assignment. Give its name.")
        show_term(export_term(open_course(root), output))
        typer.echo(f"Wrote {output}.")
        return
    name = layout.resolve_name(name, layout.assignment_names(root))
    show_exported(export_grades(open_course(root), name, output, into, column, feedback))
