"""What the term's commands print. Students' names and file names are printed as text."""

from collections.abc import Sequence

import typer
from rich.console import Console
from rich.table import Column, Table

from mlcourse_lib.grading.intake.collecting.collect import Collected
from mlcourse_lib.grading.intake.entries import Entry
from mlcourse_lib.grading.intake.people import BY_HAND
from mlcourse_lib.grading.present.exporting.grades import Exported
from mlcourse_lib.grading.present.exporting.into import Filled
from mlcourse_lib.grading.present.exporting.plain import spell
from mlcourse_lib.grading.record.class_grades import ClassGrades, Status
from mlcourse_lib.layout import with_pasteable_commands


def show_list(heading: str, lines: Sequence[str], colour: str = "yellow") -> None:
    if lines:
        typer.secho(f"{heading} ({len(lines)})", fg=colour, bold=True)
        for line in lines:
            typer.echo(f"  {_printable(with_pasteable_commands(line))}")


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text)


def show_collected(result: Collected) -> None:
    origins = {BY_HAND: "a plain folder", "": "what came before"}
    origin = origins.get(result.lms, f"a {result.lms} download")
    total = result.new + result.replaced + result.unchanged
    typer.echo(
        f"Collected {total} from {origin}: {result.new} new, {result.replaced} resubmitted, "
        f"{result.unchanged} unchanged."
    )
    show_list("Worth a look", result.notes, "cyan")
    show_list("Missing", result.missing)
    show_list("Not placed", result.unplaced, "red")
    if result.unplaced:
        typer.echo("  To place a file, or a correction, collect it with --student.")


def show_attempts(entry: Entry) -> None:
    lines = []
    for number, version in enumerate(entry.versions, start=1):
        attempt = version.attempt
        source = "by hand" if attempt.sender.lms in (BY_HAND, "plain") else attempt.sender.lms
        when = f"{version.time:%Y-%m-%d %H:%M}" if version.time else "no time"
        remarks = ", marked late" * version.marked_late + ", COUNTS" * (version is entry.counted)
        lines.append(f"{number}. {source}, {when}{remarks}")
        lines += [f"     grading/{path}" for path in list(attempt.stored.values())[:5]]
    typer.secho(f"Attempts of {_printable(str(entry.person))} ({len(entry.versions)})", bold=True)
    for line in lines:
        typer.echo(f"  {_printable(with_pasteable_commands(line))}")


def _show_filled(filled: Filled, points: float) -> None:
    scale = f", scaled from {points:g} points" if filled.maximum != points else ""
    typer.echo(
        f"Filled in {filled.written} under '{filled.column}', out of {filled.maximum:g}{scale}."
    )
    show_list("Changed", filled.changed, "cyan")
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
        show_list("Left empty", [f"{s.person}: {s.status}. {s.reason}" for s in unscored])
    show_list("Late", [f"{s.person}: {s.lateness}." for s in graded if s.lateness], "cyan")
    show_list(
        "Worth a look", [f"{s.person}: {' '.join(s.notes)}" for s in graded if s.notes], "cyan"
    )
    show_list("Not placed", standings.unplaced, "red")
    show_list("Not applied", standings.deadline_problems, "red")
    typer.echo(f"Wrote {' and '.join(map(str, exported.files))}.")


def show_term(term: list[ClassGrades]) -> None:
    for standings in term:
        counts = {status: len(standings.having(status)) for status in Status}
        summary = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
        typer.echo(f"{standings.name}, out of {standings.max_score:g}: {summary}.")
        show_list("Not applied", standings.deadline_problems, "red")


def show_scores(standings: ClassGrades) -> None:
    titles = ("Points", "Penalty", f"Final, of {standings.max_score:g}")
    table = Table("Student", *(Column(t, justify="right") for t in titles), "Status", box=None)
    for s in standings.students:
        table.add_row(s.name, spell(s.points), spell(s.penalty or None), spell(s.score), s.status)
    Console(markup=False).print(table)
