from pathlib import Path
from typing import Annotated

import typer


def collect(
    name: Annotated[str, typer.Argument(help="The assignment, such as 01_regression or 1.")],
    download: Annotated[
        Path | None,
        typer.Argument(
            metavar="[ZIP_OR_DIR]",
            exists=True,
            help="The LMS's bulk download, a folder, or one file.",
        ),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="The LMS's grade file, or a class list."),
    ] = None,
    groups: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A list of who hands in together."),
    ] = None,
    student: Annotated[
        str | None,
        typer.Option(help="Whose work this is. With no work, lists that student's attempts."),
    ] = None,
    attempt: Annotated[
        int | None,
        typer.Option(min=0, help="Which of that student's attempts counts. 0: by the usual rule."),
    ] = None,
    same_class: Annotated[
        bool, typer.Option("--same-class", help="Accept a roster of mostly new students.")
    ] = False,
    on_time: Annotated[
        bool,
        typer.Option(
            "--on-time", help="A correction is on time, even if the work it mends is late."
        ),
    ] = False,
) -> None:
    """File submissions from an LMS or a folder under grading/submitted/, and keep all of them."""
    from mlcourse_lib import layout
    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.grading import terminal
    from mlcourse_lib.grading.course import open_course
    from mlcourse_lib.grading.intake.collecting import collect as collecting

    if attempt is not None and not student:
        raise CourseError("--attempt needs --student, to say whose attempt it is.")
    if not (download or roster or groups or student):
        raise CourseError("Give the LMS's download, or a folder of submissions.")
    root = layout.find_root("solutions")
    name = layout.resolve_name(name, layout.assignment_names(root))
    course = open_course(root)
    if download or roster or groups:
        result = collecting.collect(
            course, name, download, roster, groups, student, same_class, on_time
        )
        terminal.show_collected(result)
        if download and not result.new + result.replaced + result.unchanged:
            raise typer.Exit(1)
    if student:
        terminal.show_attempts(collecting.choose_attempt(course, name, student, attempt))
    typer.echo(f"Next: {layout.command('grade', name)}")
