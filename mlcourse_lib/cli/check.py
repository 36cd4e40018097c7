from pathlib import Path
from typing import Annotated

import typer

COLOURS = {"passed": "green", "wrong": "red", "not_attempted": "yellow"}


def check(
    notebook: Annotated[str, typer.Argument(help="Your notebook, or its name, such as 01.")],
    seconds: Annotated[
        float | None, typer.Option(min=0.1, help="How long a cell may run. Default: as in grading.")
    ] = None,
) -> None:
    """Run an assignment's visible checks in a fresh kernel. Exits with 0 only if all pass."""
    from mlcourse_lib import layout
    from mlcourse_lib.checks import State, Verdict
    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.grading.run.job import Limits
    from mlcourse_lib.grading.run.selfcheck import check_notebook

    path = Path(notebook)
    if not path.is_file():
        if path.suffix == ".ipynb" and len(path.parts) > 1:
            raise CourseError(f"There is no file {path}.")
        root = layout.find_root("exercises")
        name = layout.resolve_name(notebook, layout.assignment_names(root, "exercises"))
        path = layout.released_notebook(root, name)

    checked = check_notebook(path, Limits(cell_seconds=seconds or Limits.cell_seconds))
    verdicts = []
    for cell, result in checked.results.items():
        if result.verdict:
            verdicts.append(verdict := Verdict.from_json(result.verdict))
            headline, _, rest = str(verdict).partition("\n")
            typer.secho(headline, fg=COLOURS[verdict.state], bold=True)
            if verdict.state is State.WRONG or "is not defined" in rest:
                typer.echo(rest)
        elif errors := [output for output in result.outputs if output["output_type"] == "error"]:
            first_line = cell.source.strip().partition("\n")[0][:60]
            typer.secho(f"! {cell.id} ({first_line}) ended with an error", fg="red")
            typer.echo("\n".join(f"  {line}" for line in errors[-1]["traceback"]))
        for note in result.notes:
            typer.echo(f"  {note}")
    for exercise in checked.unchecked:
        typer.secho(f"· {exercise} has no check: its cell was deleted. Grading puts it back.")
    total = len(verdicts) + len(checked.unchecked)
    passed = sum(verdict.state is State.PASSED for verdict in verdicts)
    typer.secho(f"\n{passed} of {total} checks pass.", bold=True)
    if passed == total:
        typer.echo("Grading will also try your functions on new inputs.")
    raise typer.Exit(0 if passed == total else 1)
