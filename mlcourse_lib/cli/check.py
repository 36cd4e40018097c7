from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from mlcourse_lib.grading.assignment.model import Assignment
    from mlcourse_lib.grading.run.selfcheck import SelfCheck

COLOURS = {"passed": "green", "wrong": "red", "not_attempted": "yellow"}


def check(
    notebook: Annotated[
        str | None,
        typer.Argument(
            help="Your notebook, or its name, such as 01. Default: your progress in all."
        ),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0.1, help="How long a cell may run. Default: as in grading.")
    ] = None,
    hidden: Annotated[
        bool, typer.Option("--hidden", help="Also run the hidden cases. This needs solutions/.")
    ] = False,
) -> None:
    """Run an assignment's visible checks in a fresh kernel. Exits with 0 only if all pass."""
    from mlcourse_lib import layout
    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.grading.run.selfcheck import check_notebook, notebooks_in

    if notebook is None:
        return _show_progress(seconds, hidden)
    paths = [Path(notebook)]
    if not paths[0].is_file():
        if paths[0].suffix == ".ipynb" and len(paths[0].parts) > 1:
            raise CourseError(f"There is no file {notebook}.")
        root = layout.find_root("exercises")
        name = layout.resolve_name(notebook, layout.assignment_names(root, "exercises"))
        paths = notebooks_in(root / "exercises" / name)

    passes, blank, has_tasks = [], [], False
    for path in paths:
        if len(paths) > 1:
            typer.secho(path.name, bold=True, underline=True)
        checked = check_notebook(path, seconds, _source(path) if hidden else None)
        passes += _show(checked)
        has_tasks |= checked.has_tasks
        blank += checked.blank
    for name in blank:
        typer.secho(f"○ {name}: this written answer is blank", fg="yellow", bold=True)
    if not passes and not has_tasks:
        raise CourseError(f"{paths[0]} has no checks. Give an assignment from exercises/.")
    if not passes:
        typer.echo("There is nothing to check: a person marks all of this assignment.")
        return
    left = " A written answer is blank." if blank else ""
    typer.secho(f"\n{sum(passes)} of {len(passes)} checks pass.{left}", bold=True)
    for path in paths:
        typer.echo(f"The file to hand in is {path.resolve()}")
    if all(passes) and not hidden:
        typer.echo("Grading will also try your functions on new inputs.")
    raise typer.Exit(0 if all(passes) else 1)


def _source(notebook: Path) -> "Assignment":
    """Read the instructor's version of the assignment that a notebook belongs to."""
    from mlcourse_lib import layout
    from mlcourse_lib.errors import CourseError

    try:
        root = layout.find_root("solutions")
    except CourseError:
        raise CourseError(
            "The hidden cases are in solutions/, which this copy of the course does not have. "
            "Run the command without --hidden."
        ) from None
    from mlcourse_lib.grading.assignment.source import read_assignment

    names, folder = layout.assignment_names(root), notebook.resolve().parent.name
    name = folder if folder in names else layout.resolve_name(notebook.stem, names)
    return read_assignment(root / "solutions" / name)


def _show_progress(seconds: float | None, hidden: bool) -> None:
    """Print one line for each assignment, with how many of its checks pass now."""
    from mlcourse_lib import layout
    from mlcourse_lib.grading.run.selfcheck import check_notebook, notebooks_in

    root = layout.find_root("exercises")
    for name in layout.assignment_names(root, "exercises"):
        states: list[str] = []
        blank = 0
        for path in notebooks_in(root / "exercises" / name):
            checked = check_notebook(path, seconds, _source(path) if hidden else None)
            states += [r.verdict.state for r in checked.results.values() if r.verdict]
            states += ["not_attempted"] * len(checked.unchecked)
            blank += len(checked.blank)
        line, colour = f"{states.count('passed')} of {len(states)} checks pass", "yellow"
        if set(states) == {"not_attempted"}:
            line, colour = "not started", "reset"
        elif blank:
            line += ", and a written answer is blank"
        elif set(states) <= {"passed"}:
            colour = "green"
        typer.secho(f"{name:22} {line}", fg=colour)
    typer.echo(f"For the details of one, run for example `{layout.command('check', '01')}`.")


def _show(checked: "SelfCheck") -> list[bool]:
    """Prints what each cell has to say, and returns whether each check passes."""
    passes, said = [], set()
    for cell, result in checked.results.items():
        if verdict := result.verdict:
            passes.append(verdict.state == "passed")
            headline, _, rest = str(verdict).partition("\n")
            typer.secho(headline, fg=COLOURS[verdict.state], bold=True)
            if verdict.state == "wrong" or "is not defined" in rest:
                typer.echo(rest)
            elif verdict.note:
                typer.echo(f"  {verdict.note}")
        elif errors := [output for output in result.outputs if output["output_type"] == "error"]:
            first_line = cell.source.strip().partition("\n")[0][:60]
            typer.secho(f"! {cell.id} ({first_line}) met an error", fg="red")
            typer.echo("\n".join(f"  {line}" for line in errors[0]["traceback"]))
        for note in result.notes:
            if note not in said:
                said.add(note)
                typer.echo(f"  {note}")
    for exercise in checked.unchecked:
        typer.secho(f"· {exercise} has no check: its cell was deleted. Run `mlcourse update`.")
    return passes + [False] * len(checked.unchecked)
