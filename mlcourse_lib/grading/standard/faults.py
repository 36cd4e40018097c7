"""Everything that keeps an assignment from meeting the standard."""

from collections.abc import Iterator
from pathlib import Path

import nbformat

from mlcourse_lib import layout
from mlcourse_lib.grading.standard.answers import load_answers, load_equivalents
from mlcourse_lib.grading.standard.source import CHALLENGE, read_exercises
from mlcourse_lib.grading.standard.structure import structure_faults
from mlcourse_lib.grading.standard.trials import mutant_faults, trial_faults


def exercise_faults(root: Path, name: str, seeds: int = 1) -> Iterator[str]:
    """The part of the standard that needs no kernel: form, lesson sections and sample answers."""
    notebook = nbformat.read(layout.source_notebook(root, name), 4)
    if malformed := list(structure_faults(notebook)):
        yield from malformed
        return
    exercises, answers = read_exercises(notebook), load_answers(root, name)
    for unknown in {a.exercise for a in answers} - {e.full.name for e in exercises} - {CHALLENGE}:
        yield f"tests/answers/{name}.py answers `{unknown}`, which is not an exercise."
    headings = _lesson_headings(root / "course" / f"{name}.ipynb")
    for exercise in exercises:
        title, section = exercise.full.name, exercise.full.section
        if headings and section not in headings:
            yield f"{title}: the lesson has no section called '{section}'."
        own = [answer for answer in answers if answer.exercise == title]
        try:
            yield from (f"{title}: {fault}" for fault in trial_faults(exercise, own, seeds))
        except Exception as error:
            yield f"{title}: its cells do not run: {type(error).__name__}: {error}"


def mutation_faults(root: Path, name: str) -> Iterator[str]:
    """The gaps in the checks of an assignment that has no other fault."""
    answers, equivalents = load_answers(root, name), load_equivalents(root, name)
    for exercise in read_exercises(nbformat.read(layout.source_notebook(root, name), 4)):
        title = exercise.full.name
        own = [answer for answer in answers if answer.exercise == title]
        excused = [record for record in equivalents if record.exercise == title]
        yield from (f"{title}: {fault}" for fault in mutant_faults(exercise, own, excused))


def _lesson_headings(lesson: Path) -> set[str]:
    cells = nbformat.read(lesson, 4).cells if lesson.is_file() else []
    lines = [line for c in cells if c.cell_type == "markdown" for line in c.source.splitlines()]
    return {line.lstrip("#").strip() for line in lines if line.startswith("#")}
