from pathlib import Path
from typing import Annotated

import typer


def gradescope(
    name: Annotated[str, typer.Argument(help="The assignment, such as 01_regression or 1.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The zip to write.", dir_okay=False)
    ] = Path("autograder.zip"),
) -> None:
    """Pack a Gradescope autograder that gives the scores and diagnoses of `grade`."""
    from mlcourse_lib import layout
    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.grading.assignment.model import Kind
    from mlcourse_lib.grading.assignment.source import load_assignment
    from mlcourse_lib.grading.course import open_course
    from mlcourse_lib.grading.files import write_whole
    from mlcourse_lib.publish.gradescope.packing import autograder_zip, timeout_minutes

    root = layout.find_root("solutions")
    name = layout.resolve_name(name, layout.assignment_names(root))
    assignment = load_assignment(open_course(root), name)
    tests = [slot.points or 0 for slot in assignment.slots if slot.kind is Kind.TEST]
    if not tests:
        raise CourseError(f"{name} has no tests, so an autograder would have nothing to do.")
    if assignment.shared_folders:
        raise CourseError(
            f"Gradescope cannot read c.Grading.shared_folders. Put that data in solutions/{name}/, "
            "and remove the setting."
        )
    write_whole(output, autograder_zip(assignment))
    typer.echo(f"Wrote {output}. It holds the solutions: give it only to Gradescope. There, set:")
    typer.echo(f"  the autograder's points to {sum(tests):g}")
    typer.echo(f"  the container's memory to at least {assignment.limits.memory_mb + 512} MB")
    minutes = timeout_minutes(assignment)
    typer.echo(f"  the timeout to at least {min(minutes, 40)} minutes, and one whole core")
    if minutes > 40:
        typer.echo(f"  (40 is Gradescope's longest. Work that uses all its time needs {minutes}.)")
    for slot in assignment.slots:
        if slot.is_manual:
            typer.echo(f"  a manually graded question for {slot.key}, worth {slot.points:g}")
