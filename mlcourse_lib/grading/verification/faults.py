"""Lists the faults of an assignment's exercises. None of this needs a kernel."""

from collections.abc import Iterator
from pathlib import Path

from mlcourse_lib import layout, outline
from mlcourse_lib.grading.assignment.refresh import plan_refresh
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.standard.answers import Equivalent, load_answers, read_declarations
from mlcourse_lib.grading.verification.exercise import CHALLENGE, read_exercises
from mlcourse_lib.grading.verification.structure import structure_faults
from mlcourse_lib.grading.verification.trials import mutant_faults, trial_faults


def exercise_faults(root: Path, name: str, seeds: int = 1) -> Iterator[str]:
    """Check the notebook's form and references, then try each check on the made-up answers."""
    assignment = read_assignment(root / "solutions" / name)
    if malformed := list(structure_faults(assignment)):
        yield from malformed
        return
    if any(cell.get("outputs") for cell in outline.read_cells(layout.source_notebook(root, name))):
        yield "Clear the notebook's outputs, and save it."
    refresh, answers = plan_refresh(root, name), load_answers(root, name)
    yield from refresh.broken
    if refresh.changed:
        yield f"Its points or its lesson's headings have changed: run `mlcourse release {name}`."
    for exercise in read_exercises(assignment):
        title = exercise.full.name
        own = [answer for answer in answers if answer.exercise == title]
        try:
            yield from (f"{title}: {fault}" for fault in trial_faults(exercise, own, seeds))
        except Exception as error:
            yield f"{title}: its cells do not run: {type(error).__name__}: {error}"


def mutation_faults(root: Path, name: str) -> Iterator[str]:
    """Find the mutants that pass the checks of an assignment that has no other fault."""
    answers = load_answers(root, name)
    equivalents = [item for item in read_declarations(root, name) if isinstance(item, Equivalent)]
    for exercise in read_exercises(read_assignment(root / "solutions" / name)):
        title = exercise.full.name
        own = [answer for answer in answers if answer.exercise == title]
        excused = [record for record in equivalents if record.exercise == title]
        yield from (f"{title}: {fault}" for fault in mutant_faults(exercise, own, excused))


def unused_answers(root: Path, name: str) -> list[str]:
    """List the exercises that have made-up answers but are not in the notebook."""
    exercises = {slot.exercise for slot in read_assignment(root / "solutions" / name).slots}
    answered = {item.exercise for item in read_declarations(root, name)}
    return sorted(title for title in answered - {CHALLENGE} if title not in exercises)
