from pathlib import Path
from typing import Annotated

import typer


def demo(
    name: Annotated[str, typer.Argument(help="The assignment to play through.")] = "01_regression",
    folder: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="A new or empty folder. Default: a temporary one."),
    ] = None,
) -> None:
    """Play through a week with a made-up class, in a scratch folder: from Moodle's zip and back."""
    import tempfile

    from mlcourse_lib import layout
    from mlcourse_lib.cli.grade import run_with_progress
    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.grading import terminal
    from mlcourse_lib.grading.demo.made_up import MadeUpClass
    from mlcourse_lib.grading.demo.week import mark_written_answers, scratch_course
    from mlcourse_lib.grading.intake.collecting.collect import collect
    from mlcourse_lib.grading.present.exporting.grades import export_grades
    from mlcourse_lib.grading.present.report.page import report_path
    from mlcourse_lib.grading.releasing import release
    from mlcourse_lib.grading.standard.answers import load_answers

    def step(title: str) -> None:
        typer.secho(f"\n{title}", fg="blue", bold=True)

    root = layout.find_root("solutions")
    name = layout.resolve_name(name, layout.assignment_names(root))
    folder = (folder or Path(tempfile.mkdtemp(prefix="mlcourse-demo-"))).resolve()
    if any(folder.glob("*")):
        raise CourseError(f"{folder} is not empty. Name a new folder for the demo.")
    course = scratch_course(root, name, folder)
    typer.echo(f"The students, their answers and their marks are made up. Working in {folder}")

    step(f"$ mlcourse release {name}")
    (released,), _ = release(course, [name])
    typer.echo(f"Released exercises/{name}/, worth {released.points:g} points.")

    download, worksheet = folder / "moodle.zip", folder / "worksheet.csv"
    MadeUpClass(folder, name, load_answers(root, name)).write(download, worksheet)
    step(f"$ mlcourse collect {name} moodle.zip --roster worksheet.csv")
    terminal.show_collected(collect(course, name, download, worksheet))

    step(f"$ mlcourse grade {name}")
    summary = run_with_progress(course, name)
    graded = [student for student, outcome in summary.outcomes.items() if not outcome.ungradable]
    typer.echo(f"Graded {len(graded)} of {len(summary.outcomes)} through nbgrader.")
    terminal.show_list("Warnings", summary.warnings, "red")
    marks = mark_written_answers(course, name, leave=2)
    typer.echo(f"You would mark written answers now. The demo has marked {marks}.")

    step(f"$ mlcourse export {name} --into worksheet.csv -o grades.csv --feedback feedback.zip")
    exported = export_grades(
        course, name, folder / "grades.csv", worksheet, feedback=folder / "feedback.zip"
    )
    terminal.show_exported(exported)

    step("Scores")
    terminal.show_scores(exported.grades)
    step("Open these in a browser")
    typer.echo(f"Class report: {report_path(course, name)}")
    typer.echo(f"Feedback:     {course.feedback(graded[-1] if graded else 'STUDENT', name)}")
    step("To try the marking page, or Formgrader")
    typer.echo(layout.pasteable("cd", folder))
    typer.echo(layout.command("mark", name, folder=folder))
    typer.echo(layout.command("lab", folder=folder))
