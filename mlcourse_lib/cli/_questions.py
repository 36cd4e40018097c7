"""What `quiz` and `exam` share: their options, and reading the questions that those select."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mlcourse_lib import layout

if TYPE_CHECKING:
    from mlcourse_lib.questions.bank import BankQuestion

Lessons = Annotated[list[str], typer.Argument(help="The lessons to ask about, such as 01 02 03.")]
Excluded = Annotated[
    list[str] | None, typer.Option("--exclude", help="A question to leave out. May be repeated.")
]
WithOptional = Annotated[
    bool, typer.Option("--optional", help="Also ask about the lessons' optional sections.")
]


def read_questions(
    typed: list[str], excluded: list[str] | None, with_kept: bool, output: Path
) -> "tuple[Path, list[BankQuestion]]":
    """Return the course's folder, and the questions of these lessons less the excluded ones."""
    from mlcourse_lib.questions.bank import read_bank
    from mlcourse_lib.questions.exam import named

    root = layout.find_root("course")
    layout.refuse_course_folders(root, output)
    lessons = sorted({layout.resolve_name(name, layout.lesson_names(root)) for name in typed})
    bank = read_bank(root, lessons, with_kept)
    for sentence in bank.left_out:
        typer.secho(sentence, fg="yellow", err=True)
    unwanted = named(bank.questions, excluded or [])
    return root, [question for question in bank.questions if question not in unwanted]
