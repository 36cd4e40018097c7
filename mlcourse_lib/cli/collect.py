from pathlib import Path
from typing import Annotated

import typer


def collect(
    name: Annotated[str, typer.Argument(help="The assignment, such as 01_regression or 1.")],
    download: Annotated[
        Path,
        typer.Argument(
            metavar="ZIP_OR_DIR", exists=True, help="The LMS's bulk download, or a folder."
        ),
    ],
    roster: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="The LMS's grade file, or a class list."),
    ] = None,
) -> None:
    """File submissions from Moodle, Canvas, Blackboard or a folder under grading/submitted/."""
    from mlcourse_lib import layout
    from mlcourse_lib.grading.course import open_course
    from mlcourse_lib.grading.intake.collecting import filing
    from mlcourse_lib.grading.terminal import show_collected

    root = layout.find_root("solutions")
    name = layout.resolve_name(name, layout.assignment_names(root))
    result = filing.collect(open_course(root), name, download, roster)
    show_collected(result)
    if not result.new + result.replaced + result.unchanged:
        raise typer.Exit(1)
    typer.echo(f"Next: mlcourse grade {name}")
