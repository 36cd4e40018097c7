from pathlib import Path
from typing import Annotated

import typer

from mlcourse_lib.cli._questions import Excluded, Lessons, WithOptional, read_questions

EXAM_PROBLEM_SHARE, TUTORIAL_PROBLEM_SHARE = 0.4, 0.8
"""At most this share of the time goes to longer problems."""
ASKED = "questions.txt"


def exam(
    lessons: Lessons,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A new or empty folder.", file_okay=False)
    ],
    minutes: Annotated[int, typer.Option(min=5, max=360, help="How long the paper takes.")] = 90,
    versions: Annotated[int, typer.Option(min=1, max=2000, help="How many different papers.")] = 1,
    include: Annotated[
        list[str] | None, typer.Option(help="A question for every version. May be repeated.")
    ] = None,
    exclude: Excluded = None,
    after: Annotated[
        list[Path] | None,
        typer.Option(
            exists=True,
            file_okay=False,
            help="An earlier exam's folder. Repeat none of its questions.",
        ),
    ] = None,
    optional: WithOptional = False,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Makes the same papers again. A key shows its seed.")
    ] = None,
    title: Annotated[str | None, typer.Option(help="Such as 'Midterm, 3 March'.")] = None,
    letter: Annotated[bool, typer.Option("--letter", help="US Letter in place of A4.")] = False,
    tutorial: Annotated[
        bool, typer.Option("--tutorial", help="Make a tutorial sheet, of public questions only.")
    ] = False,
    catalogue: Annotated[
        bool, typer.Option("--catalogue", help="Print every question, with its name and solution.")
    ] = False,
) -> None:
    """Write the versions of an exam and their keys as PDF, or a tutorial sheet with solutions."""
    import secrets
    from tempfile import TemporaryDirectory

    from rich.progress import track

    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.layout import course_title
    from mlcourse_lib.questions.exam import Item, assemble, named
    from mlcourse_lib.questions.paper import Printer

    root, questions = read_questions(lessons, exclude, not tutorial, output)
    if any(output.glob("*.pdf")):
        raise CourseError(
            f"{output} already holds PDF files, which may be the keys of printed papers. "
            "Name a new folder."
        )
    asked = {name for folder in after or [] for name in (folder / ASKED).read_text("utf-8").split()}
    questions = [question for question in questions if question.id not in asked]
    seed = secrets.randbelow(10**6) if seed is None else seed
    title = title or ("Tutorial sheet" if tutorial else "Examination")
    with TemporaryDirectory() as scratch:
        printer = Printer(Path(scratch), course_title(root), "us-letter" if letter else "a4")
        files = {}
        if catalogue:
            items = [Item(question, 0) for question in questions]
            files["catalogue.pdf"] = printer.key(items, "Catalogue of questions", "Catalogue")
        else:
            # Students have the solutions of the public problems, so an exam sets kept ones only.
            candidates = [
                q
                for q in questions
                if (optional or not q.section.optional) and (tutorial or q.kept or not q.is_problem)
            ]
            share = TUTORIAL_PROBLEM_SHARE if tutorial else EXAM_PROBLEM_SHARE
            fixed = named(questions, include or [])
            papers = assemble(candidates, fixed, minutes, share, versions, seed)
            paper, key = ("sheet", "solutions") if tutorial else ("paper", "key")
            for number, items in enumerate(track(papers, "Typesetting"), start=1):
                name = f"{title}, version {number}" if versions > 1 else title
                ending = f"-{number:0{len(str(versions))}}.pdf"
                files[paper + ending] = printer.paper(items, name, minutes, with_room=not tutorial)
                files[key + ending] = printer.key(items, f"{name}: {key}", f"{name}, seed {seed}")
    output.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (output / name).write_bytes(content)
    typer.echo(f"Wrote {len(files)} PDF files to {output}." if len(files) > 1 else f"See {output}.")
    if not catalogue:
        used = sorted({item.question.id for items in papers for item in items})
        (output / ASKED).write_text("\n".join(used), encoding="utf-8")
        typer.echo(f"To make the same papers again, add --seed {seed}.")
