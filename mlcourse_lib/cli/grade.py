from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from mlcourse_lib.grading.batch import GradingSummary
    from mlcourse_lib.grading.course import Course

MOST_REPAIRED_SHOWN = 20


def grade(
    name: Annotated[str, typer.Argument(help="The assignment, such as 01_regression or 01.")],
    student: Annotated[
        list[str] | None, typer.Option(help="Grade only this student. May be repeated.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work again.")] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="How many to run at once. Default: use all cores.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the notebooks on this Dask cluster.")
    ] = None,
) -> None:
    """Grade all of grading/submitted/, and write the feedback and the class report.

    Exits with 1 if a submission could not be graded. The others are graded all the same.
    """
    from mlcourse_lib import layout
    from mlcourse_lib.grading.run.start import warm_up

    root = layout.find_root("solutions")
    name = layout.resolve_name(name, layout.assignment_names(root))
    if not scheduler:
        warm_up()

    from mlcourse_lib.grading.course import open_course
    from mlcourse_lib.grading.present.report.page import write_report
    from mlcourse_lib.grading.record.class_grades import Status, read_class_grades
    from mlcourse_lib.grading.terminal import show_list

    course = open_course(root)
    with course.lock():
        summary = run_with_progress(
            course, name, students=student, force=force, jobs=jobs, scheduler=scheduler
        )
        grades = read_class_grades(course, name)
        report = write_report(course, grades)

    outcomes, skipped = summary.outcomes, set(summary.skipped)
    failed = [f"{who}: {o.ungradable}" for who, o in outcomes.items() if o.ungradable]
    totals = [sum(e.points for e in o.exercises) for o in outcomes.values() if not o.ungradable]
    typer.echo(
        f"{name}: {len(totals) - len(skipped)} graded, {len(skipped)} unchanged, "
        f"{len(failed)} could not be graded."
    )
    if any(o.exercises for o in outcomes.values()):
        most = max(sum(e.max_points for e in o.exercises) for o in outcomes.values())
        typer.echo(f"The mean on the checks is {sum(totals) / len(totals):.1f} of {most:g} points.")
    repaired = [
        f"{who}: {' '.join(o.repairs)}"
        for who, o in outcomes.items()
        if o.repairs and who not in skipped
    ]
    if len(repaired) > MOST_REPAIRED_SHOWN:
        typer.echo(f"{len(repaired)} submissions were repaired. The report says how.")
    else:
        show_list("Repaired", repaired, "cyan")
    reviews = [
        f"{who}, {e.exercise}: {e.review}"
        for who, o in outcomes.items()
        for e in o.exercises
        if e.review
    ]
    show_list("To mark by hand", reviews, "yellow")
    show_list("Could not be graded", failed, "red")
    show_list("Warnings", summary.warnings, "red")
    typer.echo(f"Feedback: {course.feedback('STUDENT', name).parent}\nReport:   {report}")
    if waiting := grades.having(Status.AWAITING_MARKS):
        typer.echo(f"Awaiting marks: {len(waiting)}. Next: {layout.command('mark', name)}")
    raise typer.Exit(1 if failed else 0)


def run_with_progress(course: "Course", name: str, **options: Any) -> "GradingSummary":
    """Calls `grade_class` with these options, and shows its progress."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from mlcourse_lib.grading.batch import grade_class

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(f"Grading {name}", total=None)

        def show(done: int, total: int) -> None:
            """Moves the bar or, with no terminal, prints a line for every 50 submissions."""
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and done and done % 50 == 0:
                console.print(f"Graded {done} of {total}")

        return grade_class(course, name, on_progress=show, **options)
