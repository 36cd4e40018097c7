from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from mlcourse_lib.grading.course import Course


def mark(
    name: Annotated[str, typer.Argument(help="The assignment, such as 01_regression or 01.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(exists=True, dir_okay=False, help="With --merge: the assistants' files."),
    ] = None,
    student: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Show all of one student's work, checks included."),
    ] = None,
    split: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Write N pages of unmarked answers for assistants."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", file_okay=False, help="The folder for those.")
    ] = None,
    merge: Annotated[bool, typer.Option("--merge", help="Take in the marks in FILES.")] = False,
    marker: Annotated[
        str | None, typer.Option(help="The name kept with your marks. Default: your login.")
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="On this machine.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Mark the written answers, one question across the class, or settle a regrade request.

    A merge exits with 1 if it left any mark out. The others are taken all the same.
    """
    from mlcourse_lib import layout
    from mlcourse_lib.errors import CourseError

    if (
        merge != bool(files)
        or bool(split) != bool(output)
        or [merge, bool(split), bool(student)].count(True) > 1
    ):
        raise CourseError(
            "Give NAME alone, or one of `--student ID`, `--split N -o DIR` and `--merge FILE...`."
        )
    root = layout.find_root("solutions")
    name = layout.resolve_name(name, layout.assignment_names(root))
    shared = [root.resolve() / folder for folder in ("course", "exercises", "solutions")]
    if output and any(map(output.resolve().is_relative_to, shared)):
        raise CourseError(f"Files in {output} can reach students. Try `-o grading/assistants`.")

    from mlcourse_lib.grading.assignment.source import load_assignment
    from mlcourse_lib.grading.course import open_course
    from mlcourse_lib.grading.present.marking import sharing
    from mlcourse_lib.grading.present.marking.page import MarkingPage
    from mlcourse_lib.grading.record.backups import back_up_gradebook
    from mlcourse_lib.grading.record.rubrics import update_rubrics
    from mlcourse_lib.grading.terminal import show_list

    course = open_course(root)
    with course.lock():
        back_up_gradebook(course)
        with course.gradebook() as gradebook:
            notes = update_rubrics(gradebook, load_assignment(course, name))
        show_list("The rubric", notes, "cyan")
        merged = sharing.merge(course, name, files) if files else None
        page = None if merged else MarkingPage(course, name, student)
    if page and page.not_graded and not student:
        typer.echo(f"Left out until `{layout.command('grade', name)}` is run: {page.not_graded}.")
    if page and split and output:
        for path, count in sharing.split(page, name, split, output).items():
            typer.echo(f"{path}: {count} to mark")
        typer.echo(
            "Each page holds the model answer: send it to one assistant, and to no student.\n"
            f"Then: {layout.command('mark', name, '--merge', 'THEIR_FILES')}"
        )
        return
    if merged:
        typer.echo(f"Merged {merged.new}. The gradebook already had {merged.known}.")
        show_list(
            "Conflicts, where nothing that the assistant gave was merged",
            merged.conflicts,
            "red",
        )
        show_list("Not merged", merged.refused, "red")
    elif page:
        typer.echo(f"{name}: {len(page.awaited)} of {len(page.marks)} answers await a mark.")
        _serve(course, name, marker, port, student, browser)
    _refresh(course, name)
    raise typer.Exit(1 if merged and (merged.conflicts or merged.refused) else 0)


def _serve(
    course: "Course",
    name: str,
    marker: str | None,
    port: int | None,
    student: str | None,
    show: bool,
) -> None:
    """Serves the marking page until Ctrl+C, and opens it in a browser if `show` is set."""
    import getpass
    import threading
    import webbrowser
    from contextlib import suppress

    from mlcourse_lib.grading.present.marking.server import MarkingServer

    with MarkingServer(course, name, (marker or getpass.getuser())[:80], port, student) as server:
        typer.echo(f"Mark at {server.url}\nPress Ctrl+C here when you have finished.")
        if show:  # a text browser would not return
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _refresh(course: "Course", name: str) -> None:
    """Brings late penalties, feedback pages and the report up to date with the marks."""
    from mlcourse_lib.grading.present.feedback.pages import write_feedback
    from mlcourse_lib.grading.present.report.page import write_report
    from mlcourse_lib.grading.record.class_grades import Status, read_class_grades
    from mlcourse_lib.grading.record.late import mirror_deadlines

    with course.lock():
        mirror_deadlines(course, name)
        grades = read_class_grades(course, name)
        write_feedback(course, grades)
        report = write_report(course, grades)
    left = len(grades.having(Status.AWAITING_MARKS))
    typer.echo(f"Students who still await a mark: {left}.")
    typer.echo(f"The feedback and {report} are up to date.")
