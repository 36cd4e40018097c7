"""Times `mlcourse grade` and `mlcourse check` beside stock nbgrader, on made-up classes.

speed: each assignment, with and without its challenge, against `nbgrader autograde` and
  `generate_feedback` under a bare config. Stock takes 4 s or more a student: --stock-size has it
  grade only the first few, and scales its time, less its start-up, to the class (marked ~).
  With the challenge, every student has solved it and cross-validated it in cells of their own.
check: `mlcourse check` against `nbgrader validate`.
scale: ten times the class, for time and memory. It takes some minutes more, so ask for it.
"""

import argparse
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from nbformat.v4 import new_code_cell

from mlcourse_lib import layout
from mlcourse_lib.grading.standard.answers import load_answers
from mlcourse_lib.grading.verification.challenges import read_challenges
from mlcourse_lib.grading.verification.stock import BARE_CONFIG

CHECKOUT = Path(__file__).parent.parent
MAIN = "01_regression"
# Half of the class gets everything right.
SKILLS = (1, 1, 1, 0.9, 0.75, 0.5)
CHALLENGE = re.compile(r"(check_)?challenge|challenge_.*")
CHECKERS = [("mlcourse_lib", "check"), ("nbgrader", "validate")]
CROSS_VALIDATION = """
import matplotlib.pyplot as plt
from sklearn.model_selection import KFold

table, predictions = pd.read_csv("{table}"), []
for fit_rows, held_rows in KFold(5, shuffle=True, random_state=0).split(table):
    train, held = (table.iloc[rows].reset_index(drop=True) for rows in (fit_rows, held_rows))
    predictions.append(challenge(train, held.drop(columns="{target}", errors="ignore")))

table.iloc[:, -1].value_counts().head(20).plot.bar()
plt.show()
"""
SCORES = """
    SELECT student_id, base_cell.name, auto_score FROM grade
    JOIN base_cell ON base_cell.id = grade.cell_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


@dataclass
class Cost:
    seconds: float
    peak_mb: float
    cpu_seconds: float


def run(folder: Path, module: str, *arguments: str, weigh: bool = False) -> Cost:
    """Runs a Python module, and returns its wall time and, with `weigh`, its peak memory."""
    environment = os.environ | {"JUPYTER_CONFIG_DIR": str(folder)}
    command, peak, start = [sys.executable, "-m", module, *arguments], 0, time.perf_counter()
    cpu_before = sum(os.times()[2:4])
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while weigh and process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(map(weight, family)))
            time.sleep(0.5)
        if process.wait():
            log.seek(0)
            sys.exit(f"{subprocess.list2cmdline(command)} failed:\n{log.read().decode()[-2000:]}")
    return Cost(time.perf_counter() - start, peak / 2**20, sum(os.times()[2:4]) - cpu_before)


def weight(process: psutil.Process) -> int:
    """Returns a process's memory. pss shares out the pages that forked processes have in common."""
    try:
        return process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss
    except psutil.Error:
        return 0


def exploration(name: str) -> list[dict]:
    """Returns the cells in which a student cross-validates their answer to the challenge."""
    task = next(runner for runner, answers in read_challenges(CHECKOUT, name) if answers).challenge
    code = CROSS_VALIDATION.format(table=task.table, target=task.target)
    return [dict(new_code_cell(part)) for part in code.strip().split("\n\n")]


def submissions(root: Path, name: str, size: int, skills: tuple = SKILLS) -> Iterator[str]:
    """Yields made-up notebooks with right and wrong answers, and any challenge solved."""
    answers, rng = load_answers(CHECKOUT, name), random.Random(0)
    source = json.loads(layout.source_notebook(root, name).read_bytes())["cells"]
    solutions = {cell["id"]: "".join(cell["source"]) for cell in source}
    own_cells = exploration(name) if "challenge" in solutions else []
    for number in range(size):
        notebook, cells = json.loads(layout.released_notebook(root, name).read_bytes()), []
        for cell in notebook["cells"]:
            cells.append(cell)
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                is_right = rng.random() < skills[number % len(skills)] or cell["id"] == "challenge"
                own = [a for a in answers if a.exercise == cell["id"] and a.is_right == is_right]
                code = solutions[cell["id"]] if is_right else "".join(cell["source"])
                code = rng.choice(own).source if own else code
                cell["source"] = f"# Made-up student {number}\n{code}"
            if cell["id"] == "challenge":
                cells += own_cells
        yield json.dumps(notebook | {"cells": cells})


def without_challenge(path: Path) -> dict:
    """Reads a notebook, less the cells of its challenge."""
    notebook = json.loads(path.read_bytes())
    cells = [c for c in notebook["cells"] if not CHALLENGE.fullmatch(c["id"])]
    return notebook | {"cells": cells}


def variants(name: str, wanted: str) -> list[bool]:
    """Lists the runs to make of an assignment: True keeps the challenge, and False drops it."""
    path = layout.source_notebook(CHECKOUT, name)
    rest = without_challenge(path)
    has_challenge = rest != json.loads(path.read_bytes())
    has_exercises = any("@exercise" in "".join(cell["source"]) for cell in rest["cells"])
    runs = []
    if has_exercises and wanted != "with":
        runs.append(False)
    if has_challenge and wanted != "without":
        runs.append(True)
    return runs


@contextmanager
def course(name: str, size: int, *, bare: bool, challenge: bool = False) -> Iterator[Path]:
    """Yields a scratch course with the assignment released and the class handed in."""
    with tempfile.TemporaryDirectory() as scratch:
        root, source = Path(scratch), layout.source_notebook(Path(scratch), name)
        if challenge:
            shutil.copytree(CHECKOUT / "solutions" / name, source.parent)
            for sealed in CHECKOUT.glob(f"solutions/{name}.sealed*"):
                shutil.copy(sealed, root / "solutions")
        else:
            source.parent.mkdir(parents=True)
            notebook = without_challenge(layout.source_notebook(CHECKOUT, name))
            source.write_text(json.dumps(notebook), encoding="utf-8")
            shutil.copy(CHECKOUT / "solutions" / name / "checks.json", source.parent)
        ours = (CHECKOUT / "nbgrader_config.py").read_text(encoding="utf-8")
        config = f"{BARE_CONFIG}c.Execute.timeout = 300" if bare else ours
        (root / "nbgrader_config.py").write_text(config, encoding="utf-8")
        run(root, "nbgrader", "generate_assignment", name)
        for number, work in enumerate(submissions(root, name, size)):
            folder = root / ("" if bare else "grading") / "submitted" / f"s{number:04}" / name
            folder.mkdir(parents=True)
            (folder / f"{name}.ipynb").write_text(work, encoding="utf-8")
        yield root


def scores(gradebook: Path) -> set[tuple[str, str, float | None]]:
    """Reads every automatic score, with its student and cell."""
    with closing(sqlite3.connect(gradebook)) as connection:
        return set(connection.execute(SCORES))


def compare_speed(name: str, size: int, stock_size: int, challenge: bool, jobs: int | None) -> bool:
    """Prints the assignment's row, and returns whether every score agrees with stock's."""
    with course(name, size, bare=False, challenge=challenge) as root:
        ours = run(root, "mlcourse_lib", "grade", name, *([f"--jobs={jobs}"] if jobs else []))
        our_scores = scores(root / "grading" / "gradebook.db")
    title = f"{name} +challenge" if challenge else name
    row, differing = f"{title:32}{size:9}{ours.seconds:8.1f}", set()
    if stock_size:
        with course(name, stock_size, bare=True, challenge=challenge) as root:

            def stock_seconds() -> np.ndarray:
                """Returns the wall time and the processor time of grading and feedback."""
                steps = ("autograde", "generate_feedback")
                costs = [run(root, "nbgrader", step, name) for step in steps]
                return np.sum([(cost.seconds, cost.cpu_seconds) for cost in costs], axis=0)

            times, theirs = stock_seconds(), scores(root / "gradebook.db")
            if stock_size < size:
                start_up = stock_seconds()  # The second time, it skips everyone.
                times = start_up + (times - start_up) * size / stock_size
            stock, stock_cpu = times
        students = {student for student, *_ in theirs}
        differing = theirs ^ {score for score in our_scores if score[0] in students}
        shown = f"~{stock:.1f}" if stock_size < size else f"{stock:.1f}"
        row += f"{shown:>9}{stock / ours.seconds:7.1f}x"
        row += f"{ours.cpu_seconds:10.1f}{stock_cpu:11.1f}"
        if differing:
            row += f"  DIFFER: {sorted(differing, key=str)[:4]}"
        else:
            row += f"  identical for {len(students)}"
    print(row, flush=True)
    return not differing


def compare_check(name: str, rounds: int = 3) -> None:
    with course(name, 0, bare=True) as root:
        notebook = layout.released_notebook(root, name)
        notebook.write_text(next(submissions(root, name, 1, skills=(1,))), encoding="utf-8")
        times = [
            [run(root, *command, str(notebook)).seconds for command in CHECKERS]
            for _ in range(rounds)
        ]
    ours, stock = map(min, zip(*times, strict=True))
    print(f"mlcourse check {ours:.2f} s, nbgrader validate {stock:.2f} s: {ours / stock:.2f} of it")


def measure_scale(name: str, size: int) -> None:
    costs = []
    for students in (size, 10 * size):
        with course(name, students, bare=False) as root:
            costs.append(cost := run(root, "mlcourse_lib", "grade", name, weigh=True))
        print(f"{students:6} submissions: {cost.seconds:.1f} s, {cost.peak_mb:.0f} MB", flush=True)
    print(f"Ten times the class takes {costs[1].seconds / costs[0].seconds:.1f} times as long.")


def main() -> None:
    names = layout.assignment_names(CHECKOUT)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parts = ["speed", "check", "scale"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts[:2])
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="NAME")
    parser.add_argument("--size", type=int, default=100, help=f"students for {MAIN}")
    parser.add_argument("--other-size", type=int, default=50, help="students for the others")
    parser.add_argument("--stock-size", type=int, help="students for stock. 0: ours alone")
    parser.add_argument("--challenge", choices=["with", "without", "both"], default="both")
    parser.add_argument("--jobs", type=int, help="for `mlcourse grade`. Default: all cores")
    options = parser.parse_args()

    agreements = []
    if "speed" in options.parts:
        print(f"{'assignment':32} students  ours s  stock s   ratio  ours cpu  stock cpu  scores")
        for name in options.only:
            size = options.size if name == MAIN else options.other_size
            stock_size = size if options.stock_size is None else min(size, options.stock_size)
            for challenge in variants(name, options.challenge):
                agreements.append(compare_speed(name, size, stock_size, challenge, options.jobs))
    subject = MAIN if MAIN in options.only else options.only[0]
    if "check" in options.parts:
        compare_check(subject)
    if "scale" in options.parts:
        measure_scale(subject, options.size)
    sys.exit(0 if all(agreements) else 1)


if __name__ == "__main__":
    main()
