"""Generates the table of diagnoses in checks.json from the made-up wrong answers."""

from dataclasses import replace
from pathlib import Path

from mlcourse_lib.checks.generated import CHECKS_FILE, Fingerprints, parse_checks_file
from mlcourse_lib.checks.slips import match
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.standard.answers import MadeUpAnswer, expect, load_answers
from mlcourse_lib.grading.verification.exercise import SourceExercise, read_exercises


def record_diagnoses(root: Path, name: str) -> bool:
    """Write each diagnosis with its fingerprints. Returns whether the file changed."""
    folder = root / "solutions" / name
    assignment, answers = read_assignment(folder), load_answers(root, name)
    stored = parse_checks_file(assignment.files.get(CHECKS_FILE, b""))
    tables = {}
    for exercise in read_exercises(assignment):
        slips = exercise.slips(exercise.solution)
        if slips and not slips.is_inline:
            own = [answer for answer in answers if answer.exercise == exercise.full.name]
            tables[exercise.full.name] = _table(exercise, own)
    if tables != stored.exercises:
        write_whole(folder / CHECKS_FILE, replace(stored, exercises=tables).as_bytes())
    return tables != stored.exercises


def new_diagnosis(answer: MadeUpAnswer) -> str | None:
    """The diagnosis that this answer adds to the table, if it adds one."""
    return None if isinstance(answer.diagnosis, expect) else answer.diagnosis


def _table(exercise: SourceExercise, answers: list[MadeUpAnswer]) -> Fingerprints:
    """Fingerprint each wrong answer. One that matches the solution's fingerprint is left out."""
    table = Fingerprints(exercise.fingerprint(exercise.solution))
    for answer in answers:
        if diagnosis := new_diagnosis(answer):
            known = table.diagnoses.setdefault(diagnosis, [])
            number = exercise.fingerprint(answer.source)
            if number is not None and not any(match(number, n) for n in [table.right, *known]):
                known.append(number)
    return table
