"""What the term's commands print. Students' names and file names are printed as text."""

from collections.abc import Sequence

import typer
from rich.console import Console
from rich.table import Column, Table

from mlcourse_lib.grading.intake.collecting.filing import Collected
from mlcourse_lib.grading.present.exporting.grades import Exported
from mlcourse_lib.grading.present.exporting.into import Filled
from mlcourse_lib.grading.present.exporting.plain import spell
from mlcourse_lib.grading.record.standings import Standings, Status


def show_list(heading: str, lines: Sequence[str], colour: str = "yellow") -> None:
    if lines:
        typer.secho(f"{heading} ({len(lines)})", fg=colour, bold=True)
        for line in lines:
            typer.echo("  " + "".join(c if c.isprintable() else "?" for c in line))


def show_collected(result: Collected) -> None:
    origin = "a plain folder" if result.lms == "plain" else f"a {result.lms} download"
    total = result.new + result.replaced + result.unchanged
    typer.echo(
        f"Collected {total} from {origin}: {result.new} new, {result.replaced} resubmitted, "
        f"{result.unchanged} unchanged."
    )
    show_list("Worth a look", result.notes, "cyan")
    show_list("Missing", result.missing)
    show_list("Not placed", result.unplaced, "red")


def _show_filled(filled: Filled, points: float) -> None:
    scale = f", scaled from {points:g} points" if filled.maximum != points else ""
    typer.echo(
        f"Filled in {filled.written} under '{filled.column}', out of {filled.maximum:g}{scale}."
    )
    show_list("Changed from the grade in the file", filled.changed, "cyan")
    show_list("Left alone", filled.left_alone)
    show_list("Handed in, but with no row of their own in the file", filled.without_row, "red")


def show_exported(exported: Exported) -> None:
    standings = exported.standings
    graded = standings.having(Status.GRADED)
    if exported.filled:
        _show_filled(exported.filled, standings.max_score)
    else:
        typer.echo(f"Exported {len(graded)} final scores, out of {standings.max_score:g}.")
        unscored = [s for s in standings.students if s.score is None]
        show_list("Left empty", [f"{s.record.person}: {s.status}. {s.reason}" for s in unscored])
    show_list("Late", [f"{s.record.person}: {s.lateness}." for s in graded if s.lateness], "cyan")
    show_list("Not applied", standings.deadline_problems, "red")
    typer.echo(f"Wrote {' and '.join(map(str, exported.files))}.")


def show_scores(standings: Standings) -> None:
    titles = ("Points", "Penalty", f"Final, of {standings.max_score:g}")
    table = Table("Student", *(Column(t, justify="right") for t in titles), "Status", box=None)
    for s in standings.students:
        table.add_row(s.name, spell(s.points), spell(s.penalty or None), spell(s.score), s.status)
    Console(markup=False).print(table)
