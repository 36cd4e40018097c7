"""Times `mlcourse collect` and `mlcourse export` on a made-up class's Moodle download.

python benchmarks/term.py [--students 1000] [--keep DIR]

The first export also writes every feedback page, as it does after the marking.
"""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.api import Grade

from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.batch import grade_class
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.demo.made_up import MadeUpClass
from mlcourse_lib.grading.demo.week import scratch_course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.record.gradebook import save_scores
from mlcourse_lib.grading.record.outcomes import fingerprint, read_submission, store_outcome
from mlcourse_lib.grading.releasing import release
from mlcourse_lib.grading.run.grading import Graded
from mlcourse_lib.grading.standard.answers import load_answers

CHECKOUT = Path(__file__).parents[1]
NAME = "01_regression"
GOAL_SECONDS = 10


def timed(folder: Path, command: str) -> float:
    """Seconds for a whole command, from the start of Python."""
    start, before = time.perf_counter(), os.times()
    arguments = [sys.executable, "-m", "mlcourse_lib", *command.split()]
    done = subprocess.run(arguments, cwd=folder, check=True, capture_output=True, encoding="utf-8")
    seconds, after = time.perf_counter() - start, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    print(f"{seconds:5.1f} s ({cpu:.1f} s of CPU)  mlcourse {command}")
    print(f"        {done.stdout.splitlines()[0]}")
    return seconds


def fill_gradebook(course: Course) -> None:
    """Grades one student and gives everyone that result: benchmarks/grading.py times grading."""
    students = course.students(NAME)
    model = grade_class(course, NAME, students=["student10@example.edu"]).outcomes.popitem()[1]
    assignment = load_assignment(course, NAME)
    points: dict[str, float | None] = {e.cell: e.points for e in model.exercises}
    graded = Graded(points=points, answers={slot.key: "" for slot in assignment.slots})
    outcomes = []
    with course.gradebook() as gradebook:
        for student in students:
            digest = fingerprint(assignment.digest, read_submission(course, assignment, student))
            outcomes.append(replace(model, student=student, fingerprint=digest))
            store_outcome(gradebook, NAME, outcomes[-1])
        for start in range(0, len(students), 500):
            save_scores(gradebook, NAME, dict.fromkeys(students[start:][:500], graded))
        marked = {Grade.manual_score: 1, Grade.needs_manual_grade: False}
        gradebook.db.query(Grade).filter(Grade.needs_manual_grade).update(marked)
        gradebook.db.commit()
    for outcome in outcomes:
        # Their own notebook stands in for the autograded one, so that no two pages are alike.
        notebook = course.submitted(outcome.student, NAME) / f"{NAME}.ipynb"
        if outcome.student.startswith(("student06@", "student07@")):
            notebook = course.autograded(model.student, NAME)
        write_whole(course.autograded(outcome.student, NAME), notebook.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which stays")
    options = parser.parse_args()
    size = options.students
    with TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        course = scratch_course(CHECKOUT, NAME, folder)
        release(course, [NAME])
        students = MadeUpClass(folder, NAME, load_answers(CHECKOUT, NAME))
        students.write(folder / "moodle.zip", folder / "worksheet.csv", size)
        print(f"{size} students. The goal is under {GOAL_SECONDS} s for each command.")
        times = [timed(folder, f"collect {NAME} moodle.zip --roster worksheet.csv")]
        fill_gradebook(course)
        times.append(timed(folder, f"export {NAME} -o grades.csv"))
        times.append(timed(folder, f"export {NAME} --into worksheet.csv -o filled.csv"))
    sys.exit(max(times) >= GOAL_SECONDS)


if __name__ == "__main__":
    main()
