"""What the term's commands print. Students' names and file names are printed as text."""

from collections.abc import Sequence

import typer
from rich.console import Console
from rich.table import Column, Table

from mlcourse_lib.grading.intake.collecting.collect import Collected
from mlcourse_lib.grading.intake.people import BY_HAND
from mlcourse_lib.grading.intake.submissions import Submission
from mlcourse_lib.grading.present.exporting.grades import Exported
from mlcourse_lib.grading.present.exporting.into import FilledSheet
from mlcourse_lib.grading.present.exporting.plain import format_points
from mlcourse_lib.grading.record.class_grades import ClassGrades, Status
from mlcourse_lib.layout import with_pasteable_commands


def show_list(heading: str, lines: Sequence[str], colour: str = "yellow") -> None:
    """Prints a coloured heading with a count, and the lines under it. Prints nothing if empty."""
    if lines:
        typer.secho(f"{heading} ({len(lines)})", fg=colour, bold=True)
        for line in lines:
            typer.echo(f"  {_printable(with_pasteable_commands(line))}")


def _printable(text: str) -> str:
    """Replaces control characters, so that a student's text cannot steer the terminal."""
    return "".join(c if c.isprintable() else "?" for c in text)


def show_collected(result: Collected) -> None:
    """Prints how much was collected, who is missing and what could not be placed."""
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


def show_attempts(work: Submission) -> None:
    """Prints a student's numbered attempts, with their times and files."""
    lines = []
    for number, version in enumerate(work.versions, start=1):
        attempt = version.attempt
        source = "by hand" if attempt.sender.lms in (BY_HAND, "plain") else attempt.sender.lms
        when = f"{version.time:%Y-%m-%d %H:%M}" if version.time else "no time"
        late = ", marked late" if version.marked_late else ""
        counts = ", COUNTS" if version is work.counted else ""
        lines.append(f"{number}. {source}, {when}{late}{counts}")
        lines += [f"     grading/{path}" for path in list(attempt.stored.values())[:5]]
    typer.secho(f"Attempts of {_printable(str(work.person))} ({len(work.versions)})", bold=True)
    for line in lines:
        typer.echo(f"  {_printable(with_pasteable_commands(line))}")


def _show_filled(filled: FilledSheet, points: float) -> None:
    """Prints how many grades went into the LMS's file, and which rows need a look."""
    scale = f", scaled from {points:g} points" if filled.maximum != points else ""
    typer.echo(
        f"Filled in {filled.written} under '{filled.column}', out of {filled.maximum:g}{scale}."
    )
    show_list("Changed", filled.changed, "cyan")
    show_list("Left alone", filled.left_alone)
    show_list("Handed in, but with no row of their own in the file", filled.without_row, "red")


def show_exported(exported: Exported) -> None:
    """Prints what an export wrote, what it left out, and how to upload it."""
    grades = exported.grades
    graded = grades.having(Status.GRADED)
    if exported.filled:
        _show_filled(exported.filled, grades.max_score)
    else:
        typer.echo(f"Exported {len(graded)} final scores, out of {grades.max_score:g}.")
        unscored = [s for s in grades.students if s.score is None]
        show_list("Left empty", [f"{s.person}: {s.status}. {s.reason}" for s in unscored])
    show_list("Late", [f"{s.person}: {s.lateness}." for s in graded if s.lateness], "cyan")
    show_list(
        "Worth a look", [f"{s.person}: {' '.join(s.notes)}" for s in graded if s.notes], "cyan"
    )
    show_list("Not placed", grades.unplaced, "red")
    show_list("Not applied", grades.deadline_problems, "red")
    typer.echo(f"Wrote {' and '.join(map(str, exported.files))}.")
    if not graded:
        typer.secho("No grade is final yet, so there is nothing to upload.", bold=True)
    elif exported.filled and exported.filled.advice:
        typer.secho(exported.filled.advice, bold=True)


def show_term(term: list[ClassGrades]) -> None:
    """Prints, for each assignment, how many students have each status."""
    for grades in term:
        counts = {status: len(grades.having(status)) for status in Status}
        summary = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
        typer.echo(f"{grades.name}, out of {grades.max_score:g}: {summary}.")
        show_list("Not applied", grades.deadline_problems, "red")


def show_scores(grades: ClassGrades) -> None:
    """Prints a table of each student's points, penalty, final score and status."""
    titles = ("Points", "Penalty", f"Final, of {grades.max_score:g}")
    table = Table("Student", *(Column(t, justify="right") for t in titles), "Status", box=None)
    for s in grades.students:
        table.add_row(
            s.name,
            format_points(s.points),
            format_points(s.penalty or None),
            format_points(s.score),
            s.status,
        )
    Console(markup=False).print(table)
