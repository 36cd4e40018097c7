from pathlib import Path
from typing import Annotated

import typer

from mlcourse_lib.cli._questions import Excluded, Lessons, WithOptional, read_questions

VARIANTS = 20


def quiz(
    lessons: Lessons,
    moodle: Annotated[Path | None, typer.Option(help="The Moodle XML file to write.")] = None,
    canvas: Annotated[Path | None, typer.Option(help="The Canvas zip to write.")] = None,
    exclude: Excluded = None,
    optional: WithOptional = False,
    kept: Annotated[
        bool, typer.Option("--kept", help="Also include the questions that are kept for exams.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives other numbers.")] = 0,
) -> None:
    """Write the lessons' short questions as an LMS import, with 20 variants of each drawn one."""
    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.questions import canvas as for_canvas
    from mlcourse_lib.questions import moodle as for_moodle

    output = moodle or canvas
    if output is None or (moodle and canvas):
        raise CourseError("Name one file to write: --moodle FILE.xml or --canvas FILE.zip.")
    _, questions = read_questions(lessons, exclude, kept, output)
    questions = [q for q in questions if not q.is_problem and (optional or not q.section.optional)]
    if not questions:
        raise CourseError("These lessons have no short questions.")
    # Practice draws its seeds below this, so an LMS quiz does not repeat its draws.
    first_seed = (seed + 1) * 10**6
    if moodle:
        content = for_moodle.moodle_xml(questions, VARIANTS, first_seed)
    else:
        title = "Quiz on " + ", ".join(sorted({question.lesson for question in questions}))
        content = for_canvas.canvas_zip(questions, VARIANTS, first_seed, title)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(content)
    typer.echo(f"Wrote {len(questions)} questions to {output}.")
    typer.echo(for_moodle.NEXT_STEP if moodle else for_canvas.NEXT_STEP)
