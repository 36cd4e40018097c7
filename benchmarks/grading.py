"""Times `mlcourse grade` and `mlcourse check` beside stock nbgrader, on made-up classes.

speed: each assignment, against `nbgrader autograde` and `generate_feedback` under a bare config.
check: `mlcourse check` against `nbgrader validate`.
scale: ten times the class, for time and memory. It takes some minutes more, so ask for it.
"""

import argparse
import json
import os
import random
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

import psutil

from mlcourse_lib import layout
from mlcourse_lib.grading.standard.answers import load_answers
from mlcourse_lib.grading.standard.stock import BARE_CONFIG

CHECKOUT = Path(__file__).parent.parent
MAIN = "01_regression"
# Half of the class gets everything right, and so has its payoff pictures drawn.
SKILLS = (1, 1, 1, 0.9, 0.75, 0.5)
CHECKERS = [("mlcourse_lib", "check"), ("nbgrader", "validate")]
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


def run(folder: Path, module: str, *arguments: str, weigh: bool = False) -> Cost:
    """Wall time and, if asked, the peak memory of the command with all of its processes."""
    environment = os.environ | {"JUPYTER_CONFIG_DIR": str(folder)}
    command, peak, start = [sys.executable, "-m", module, *arguments], 0, time.perf_counter()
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
    return Cost(time.perf_counter() - start, peak / 2**20)


def weight(process: psutil.Process) -> int:
    """pss shares out the pages that forked processes have in common."""
    try:
        return process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss
    except psutil.Error:
        return 0


def submissions(name: str, size: int, skills: tuple[float, ...] = SKILLS) -> Iterator[str]:
    answers, rng = load_answers(CHECKOUT, name), random.Random(0)
    for number in range(size):
        notebook = json.loads(layout.released_notebook(CHECKOUT, name).read_bytes())
        for cell in notebook["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                is_right = rng.random() < skills[number % len(skills)]
                own = [a for a in answers if a.exercise == cell["id"] and a.is_right == is_right]
                code = rng.choice(own).source if own else ""
                cell["source"] = f"# Made-up student {number}\n{code}"
        yield json.dumps(notebook)


@contextmanager
def course(name: str, size: int, *, bare: bool) -> Iterator[Path]:
    """A scratch course with the assignment released and the class handed in."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        shutil.copytree(CHECKOUT / "solutions" / name, root / "solutions" / name)
        ours = (CHECKOUT / "nbgrader_config.py").read_text(encoding="utf-8")
        (root / "nbgrader_config.py").write_text(BARE_CONFIG if bare else ours, encoding="utf-8")
        run(root, "nbgrader", "generate_assignment", name)
        for number, notebook in enumerate(submissions(name, size)):
            folder = root / ("" if bare else "grading") / "submitted" / f"s{number:04}" / name
            folder.mkdir(parents=True)
            (folder / f"{name}.ipynb").write_text(notebook, encoding="utf-8")
        yield root


def scores(gradebook: Path) -> set[tuple[str, str, float | None]]:
    with closing(sqlite3.connect(gradebook)) as connection:
        return set(connection.execute(SCORES))


def compare_speed(name: str, size: int) -> bool:
    """Print the assignment's row, and return whether every score agrees."""
    with course(name, size, bare=False) as root:
        ours = run(root, "mlcourse_lib", "grade", name).seconds
        our_scores = scores(root / "grading" / "gradebook.db")
    with course(name, size, bare=True) as root:
        steps = ("autograde", "generate_feedback")
        stock = sum(run(root, "nbgrader", step, name).seconds for step in steps)
        differing = our_scores ^ scores(root / "gradebook.db")
    verdict = f"DIFFER: {sorted(differing, key=str)[:4]}" if differing else "identical"
    print(f"{name:22}{size:9}{ours:9.1f}{stock:9.1f}{stock / ours:7.1f}x  {verdict}", flush=True)
    return not differing


def compare_check(name: str, rounds: int = 3) -> None:
    with course(name, 0, bare=True) as root:
        notebook = layout.released_notebook(root, name)
        notebook.write_text(next(submissions(name, 1, skills=(1,))), encoding="utf-8")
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
    parser.add_argument("--other-size", type=int, default=12, help="students for the others")
    options = parser.parse_args()

    agreements = []
    if "speed" in options.parts:
        print(f"{'assignment':22} students   ours s  stock s   ratio  scores", flush=True)
        for name in options.only:
            size = options.size if name == MAIN else options.other_size
            agreements.append(compare_speed(name, size))
    subject = MAIN if MAIN in options.only else options.only[0]
    if "check" in options.parts:
        compare_check(subject)
    if "scale" in options.parts:
        measure_scale(subject, options.size)
    sys.exit(0 if all(agreements) else 1)


if __name__ == "__main__":
    main()
