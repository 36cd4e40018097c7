"""Writes the fingerprints of the made-up answers into each `check.slips` of a source notebook."""

import ast
import json
import re
import textwrap
from pathlib import Path
from typing import Any

import nbformat

from mlcourse_lib import layout
from mlcourse_lib.checks.calling import warnings_cost_nothing
from mlcourse_lib.checks.slips import match
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.standard.answers import Answer, load_answers
from mlcourse_lib.grading.standard.source import SourceExercise, read_exercises

WIDTH = 100


def fingerprint(exercise: SourceExercise, source: str) -> int | None:
    """What `check.slips` makes of this answer. None if the check has no such call."""
    slips = exercise.slips(source)
    with warnings_cost_nothing():
        return slips.fingerprint() if slips else None


def record_slips(root: Path, name: str) -> bool:
    """Whether anything changed."""
    path = layout.source_notebook(root, name)
    notebook, answers = nbformat.read(path, 4), load_answers(root, name)
    changed = False
    for exercise in read_exercises(notebook):
        own = [a for a in answers if a.exercise == exercise.full.name and a.says]
        source = _recorded(exercise, own)
        changed |= source != exercise.cell.source
        exercise.cell.source = source
    if changed:
        path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    return changed


def _recorded(exercise: SourceExercise, wrongs: list[Answer]) -> str:
    source = exercise.cell.source
    calls = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "check.slips"
    ]
    if not calls:
        return source
    call, indent = calls[0], " " * calls[0].col_offset
    maker, table = call.args
    assert isinstance(table, ast.Dict)
    prints = {answer: fingerprint(exercise, answer.source) for answer in wrongs}
    right = fingerprint(exercise, exercise.solution)
    entries = []
    diagnoses = [ast.literal_eval(key) for key in table.keys if key]
    for answer in wrongs:
        if sum(str(answer.says) in diagnosis for diagnosis in diagnoses) > 1:
            raise CourseError(
                f"{answer.exercise}: several diagnoses say '{answer.says}'. Give {answer.label} "
                "words that only its own has."
            )
    for diagnosis in diagnoses:
        found: list[int] = []
        for answer, number in prints.items():
            is_new = number is not None and not any(match(number, n) for n in [right, *found])
            if number is not None and is_new and str(answer.says) in diagnosis:
                found.append(number)
        entries += _entry(
            diagnosis, found[0] if len(found) == 1 else tuple(found), indent + " " * 8
        )
    kept = [ast.get_source_segment(source, k) for k in call.keywords if k.arg != "right"]
    lines = [
        f"{indent}check.slips(",
        f"{indent}    {ast.get_source_segment(source, maker)},",
        *([f"{indent}    {{", *entries, f"{indent}    }},"] if entries else [f"{indent}    {{}},"]),
        *(f"{indent}    {keyword}," for keyword in [*kept, f"right={right}"]),
        f"{indent})",
    ]
    old = source.split("\n")
    new = "\n".join([*old[: call.lineno - 1], *lines, *old[call.end_lineno :]])
    return source if ast.dump(ast.parse(new)) == ast.dump(ast.parse(source)) else new


def _entry(diagnosis: str, value: Any, indent: str) -> list[str]:
    """One entry of the table, as the formatter would lay it out."""
    pieces = textwrap.wrap(
        diagnosis,
        WIDTH - len(indent) - 2,
        drop_whitespace=False,
        break_on_hyphens=False,
    )
    if len(indent) + len(pieces[-1]) + len(f'"": {value},') > WIDTH:
        pieces[-1:] = re.fullmatch(r"(.* )(\S+ \S+)", pieces[-1]).groups()  # type: ignore[union-attr]
    lines = [indent + json.dumps(piece, ensure_ascii=False) for piece in pieces]
    lines[-1] += f": {value},"
    return lines
