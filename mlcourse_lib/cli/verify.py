from pathlib import Path
from typing import Annotated

import typer

CHALLENGE_SEEDS = 30


def verify(
    name: Annotated[str | None, typer.Argument(help="An assignment. Default: all.")] = None,
    seeds: Annotated[int, typer.Option(min=1, help="Try right answers on this many seeds.")] = 5,
    quick: Annotated[bool, typer.Option(help="Skip running nbgrader and the lesson.")] = False,
    record: Annotated[
        bool, typer.Option(help="First write the wrong answers' diagnoses into checks.json.")
    ] = False,
) -> None:
    """Test an assignment: its form, its checks on made-up answers, and its release."""
    from rich.console import Console

    from mlcourse_lib import layout
    from mlcourse_lib.grading.verification.challenges import challenge_faults
    from mlcourse_lib.grading.verification.faults import (
        exercise_faults,
        mutation_faults,
        unused_answers,
    )
    from mlcourse_lib.grading.verification.recording import record_diagnoses
    from mlcourse_lib.grading.verification.stock import stock_faults

    root = layout.find_root("solutions")
    names = layout.assignment_names(root)
    console, failed = Console(markup=False, highlight=False, soft_wrap=True), False
    for assignment in [layout.resolve_name(name, names)] if name else names:
        with console.status(f"Trying {assignment}"):
            if record and record_diagnoses(root, assignment):
                console.print(f"{assignment}: wrote checks.json. Release it again.")
            if unused := unused_answers(root, assignment):
                names_left = ", ".join(unused)
                console.print(
                    f"{assignment} has no {names_left}: those made-up answers are unused."
                )
            faults = list(exercise_faults(root, assignment, seeds))
            faults = faults or list(mutation_faults(root, assignment))
            faults = faults or challenge_faults(root, assignment, max(seeds, CHALLENGE_SEEDS))
            if not faults and not quick:
                faults = list(stock_faults(root, assignment))
                faults += _run_of_lesson(root / "course" / f"{assignment}.ipynb")
        if faults:
            failed = True
            console.print(f"{assignment} does not meet the standard:", style="bold red")
            console.print(
                "\n".join(f"- {layout.with_pasteable_commands(fault)}" for fault in faults)
            )
        else:
            scope = "passes the quick part of" if quick else "meets"
            console.print(f"{assignment} {scope} the standard.", style="green")
    raise typer.Exit(int(failed))


def _run_of_lesson(lesson: Path) -> list[str]:
    """Run the assignment's lesson, if it has one, and return the error that stopped it."""
    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.publish.site_execution import run_lesson

    try:
        if lesson.is_file():
            run_lesson(lesson)
    except CourseError as error:
        return [f"the lesson {error}"]
    return []
