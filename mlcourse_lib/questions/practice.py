"""The practice quiz: one piece of HTML, with its variants already drawn, for notebook and site."""

import base64
import gzip
import json
import os
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlcourse_lib import layout
from mlcourse_lib.questions.bank import BankQuestion, read_bank
from mlcourse_lib.questions.model import Choice, Number, Variant
from mlcourse_lib.questions.rendering import picture_html, to_html, to_png
from mlcourse_lib.questions.writing import show

PAGE = Path(__file__).with_name("page")
SEED_VARIABLE = "MLCOURSE_QUIZ_SEED"
"""Fixes the variants, so that two builds of the site give the same pages."""
VARIANTS, VARIANTS_WITH_PICTURE = 8, 4


@dataclass(frozen=True, repr=False)
class Quiz:
    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "A quiz. Run this cell in a notebook to take it."


def quiz(lesson: str) -> Quiz:
    """Ask a lesson's questions, one at a time."""
    return _page([lesson], mixed=False)


def revise(*lessons: str) -> Quiz:
    """Mix the questions of these lessons, or of all, and bring back those that were missed."""
    return _page(lessons, mixed=True)


def _page(typed: Sequence[str], mixed: bool) -> Quiz:
    root = layout.find_root("course")
    names = layout.lesson_names(root)
    lessons = [layout.resolve_name(name, names) for name in typed] or names
    questions = read_bank(root, lessons).questions
    if not questions:
        return Quiz("<p>This lesson has no questions.</p>")
    seed = int(os.environ.get(SEED_VARIABLE) or secrets.randbelow(10**6))
    return Quiz(quiz_html(questions, mixed, seed))


def quiz_html(questions: Sequence[BankQuestion], mixed: bool, seed: int) -> str:
    """Write the quiz with its style and script. `mixed` makes it a revision of several lessons."""
    questions = [question for question in questions if not question.is_problem]
    content = {"mixed": mixed, "questions": [_describe(question, seed) for question in questions]}
    # Punctuation joins the formula before it, or a browser could start a line with it.
    written = re.sub("(</math></span>)([.,;:?]+)", r"<mtext>\2</mtext>\1", json.dumps(content))
    # Compressed, because a notebook saves its outputs.
    packed = base64.b64encode(gzip.compress(written.encode(), mtime=0)).decode()
    style, script = ((PAGE / name).read_text("utf-8") for name in ("quiz.css", "quiz.js"))
    return (
        f'<style>{style}</style><mlcourse-quiz data-content="{packed}">'
        f"Run this cell to start the quiz.</mlcourse-quiz><script>{script}</script>"
    )


def _describe(question: BankQuestion, first_seed: int) -> dict[str, Any]:
    count = VARIANTS_WITH_PICTURE if question.draw(first_seed).picture else VARIANTS
    variants = []
    for seed, variant in question.variants(count, first_seed).items():
        with question.blamed(seed):
            variants.append(describe_variant(variant))
    return {
        "id": question.id,
        "lesson": question.lesson.split("_")[0],
        "topic": question.question.topic,
        "pointer": question.pointer,
        "optional": question.section.optional,
        "variants": variants,
    }


def describe_variant(variant: Variant) -> dict[str, Any]:
    """The HTML and the numbers that the page script needs to ask and mark one variant."""
    about: dict[str, Any] = {"text": to_html(variant.text), "solution": to_html(variant.solution)}
    if variant.picture:
        encoded = base64.b64encode(to_png(variant.picture)).decode()
        about["text"] += picture_html(variant.picture, f"data:image/png;base64,{encoded}")
    if isinstance(variant, Number):
        about["answer"], about["tolerance"] = float(variant.answer), variant.tolerance
        about["rounded"] = show(variant.answer, variant.decimals)
        about["instruction"] = variant.instruction
        about["mistakes"] = [[float(v), to_html(why)] for why, v in variant.mistakes.items()]
    elif isinstance(variant, Choice):
        wrong = [[to_html(option), to_html(why)] for option, why in variant.wrong.items()]
        about["options"] = [[to_html(variant.right), None], *wrong]
    return about
