"""What runs on Gradescope: it grades /autograder/submission, and writes results.json.

If the fault is not the student's it writes nothing, which Gradescope shows as a failure, not a 0.
"""

import json
import sys
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import msgspec

from mlcourse_lib.checks import Verdict
from mlcourse_lib.grading.assignment.code import statements_in
from mlcourse_lib.grading.assignment.model import Assignment, Kind, Notebook
from mlcourse_lib.grading.files import read_folder
from mlcourse_lib.grading.limits import Ungradable
from mlcourse_lib.grading.run.grading import ExerciseOutcome, grade, try_model_solution

HOME = Path("/autograder")
ASSIGNMENT_FILE = "assignment.msgpack"
LATER = "Your score, which also counts new inputs, appears when grades are published."


def results_for(assignment: Assignment, submission: Path) -> dict[str, Any]:
    """Grades a submission, and returns the content of Gradescope's results.json.

    What students see at once comes from a run of its own, which holds no hidden test.
    """
    try:
        files = read_folder(submission, [".*"], assignment.limits.submission_mb)
        shown = grade(_as_released(assignment), files)
    except Ungradable as fault:
        return {"score": 0, "output": f"{fault} Put that right, and submit again."}
    has_cases = {slot.key for slot in assignment.slots if statements_in(slot.released)}
    tests = [
        _test(exercise, "visible") | {"name": f"{exercise.exercise}: the visible cases"}
        for exercise in shown.exercises
        if exercise.cell in has_cases
    ]
    try:
        tests += [
            _test(exercise, "after_published")
            | {"score": exercise.points, "max_score": exercise.max_points}
            for exercise in grade(assignment, files).exercises
        ]
    except Ungradable as fault:
        most = sum(slot.points or 0 for slot in assignment.slots if slot.kind is Kind.TEST)
        failed = {"name": "Not graded: needs a marker", "output": str(fault), "status": "failed"}
        tests.append(failed | {"score": 0, "max_score": most, "visibility": "after_published"})
    return {"output": "\n".join([LATER, *shown.repairs]), "tests": tests}


def _as_released(assignment: Assignment) -> Assignment:
    """Returns the assignment without its hidden tests and sealed files."""
    notebooks = [
        Notebook.of(assignment.name, notebook.name, *[notebook.released] * 3)
        for notebook in assignment.notebooks
    ]
    return replace(assignment, notebooks=notebooks, sealed={})


def _test(exercise: ExerciseOutcome, visibility: str) -> dict[str, Any]:
    """Converts one exercise's outcome to an entry of Gradescope's list of tests."""
    said = asdict(exercise)
    verdict = Verdict.from_json({field.name: said[field.name] for field in fields(Verdict)})
    review = f"\n  This needs a marker: {exercise.review}" if exercise.review else ""
    return {
        "name": exercise.exercise,
        "status": "passed" if exercise.state == "passed" else "failed",
        "output": f"{verdict}{review}",
        "output_format": "text",
        "visibility": visibility,
    }


def main() -> None:
    """Grades the submission and writes results.json. With `--try`, runs the model solution."""
    packed = (HOME / "source" / ASSIGNMENT_FILE).read_bytes()
    assignment = msgspec.msgpack.decode(packed, type=Assignment)
    if "--try" in sys.argv:
        try_model_solution(assignment)
        return
    results = results_for(assignment, HOME / "submission")
    results |= {"output_format": "text", "stdout_visibility": "hidden"}
    (HOME / "results").mkdir(exist_ok=True)
    (HOME / "results" / "results.json").write_text(json.dumps(results), encoding="utf-8")


if __name__ == "__main__":
    main()
