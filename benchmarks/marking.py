"""Times the marking page beside Formgrader, on one made-up class, in one browser.

Both are timed from outside, from the key press until the next answer is on the screen and can be
marked. The similarity list is timed on its own, for 1,000 students.
"""

import argparse
import io
import json
import random
import shutil
import sys
import tempfile
import time
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from matplotlib.figure import Figure
from playwright.sync_api import Page

CHECKOUT = Path(__file__).parent.parent
sys.path.insert(0, str(CHECKOUT))

from mlcourse_lib import layout  # noqa: E402
from mlcourse_lib.grading.present.report import similarity  # noqa: E402
from mlcourse_lib.grading.present.report.page import write_report  # noqa: E402
from mlcourse_lib.grading.record.class_grades import read_class_grades  # noqa: E402
from tests.browser.harness import launch_chromium, new_page, serve  # noqa: E402
from tests.grading.marking import independent  # noqa: E402
from tests.grading.marking.week import Week  # noqa: E402

NAME = "01_regression"
GOAL = 30
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def essays(count: int) -> list[str]:
    """Each word follows the last as it does in some sample answer: one topic, one vocabulary."""
    rng, following = random.Random(0), defaultdict(list)
    words = " ".join(independent.ESSAYS).split()
    for word, after in zip(words, [*words[1:], words[0]], strict=True):
        following[word].append(after)
    texts = []
    for _ in range(count):
        text = [rng.choice(words)]
        while len(text) < 110:
            text.append(rng.choice(following[text[-1]]))
        texts.append(" ".join(text))
    return texts


def programs(count: int) -> list[str]:
    rng, lines = random.Random(0), "\n".join(independent.PROGRAMS).splitlines()
    return ["\n".join(rng.sample(lines, 18)) for _ in range(count)]


def made_up_class(root: Path, size: int) -> Week:
    shutil.copytree(CHECKOUT / "solutions", root / "solutions")
    shutil.copytree(CHECKOUT / "course", root / "course")
    config = (CHECKOUT / "nbgrader_config.py").read_text(encoding="utf-8")
    config += "c.Grading.allow_unconfined = True\n"
    (root / "nbgrader_config.py").write_text(config, encoding="utf-8")
    week, figure, picture = Week(root), Figure(figsize=(9, 3.3)), io.BytesIO()
    for axes in figure.subplots(1, 2):
        axes.plot(*np.random.default_rng(0).normal(size=(2, 200)), ".")
    figure.savefig(picture, format="png")
    solved = json.loads(layout.source_notebook(CHECKOUT, NAME).read_bytes())["cells"]
    notebook = json.loads(layout.released_notebook(CHECKOUT, NAME).read_bytes())
    for number, essay in enumerate(essays(size)):
        # A last byte of its own, so that no student's figure comes from the browser's cache.
        data = {"image/png": b64encode(picture.getvalue() + b"%d" % number).decode()}
        for cell, model in zip(notebook["cells"], solved, strict=True):
            if "payoff" in cell["metadata"].get("tags", []):
                cell["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]
            elif cell["metadata"].get("nbgrader", {}).get("solution") and cell["id"] != "challenge":
                cell["source"] = model["source"] if cell["cell_type"] == "code" else essay
        folder = week.course.submitted(f"student{number:04}", NAME)
        folder.mkdir(parents=True)
        (folder / f"{NAME}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    week.run("grade", NAME)
    return week


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def time_ours(page: Page, week: Week, steps: int) -> list[float]:
    def go_on() -> None:
        page.keyboard.press("Enter")
        page.evaluate(
            "() => Promise.all([...document.querySelectorAll('#answer img')].map(i => i.decode()))"
            f".then({PAINTED})"
        )

    with week.serving(name=NAME) as server:
        print(f"The marking page opens in {seconds(lambda: page.goto(server.url)):.2f} s.")
        times, saves, shown = [], [], set()
        for step in range(steps):
            with page.expect_response("**/marks?*"):
                start = time.perf_counter()
                page.keyboard.press(str(1 + step % 4))
            saves.append(time.perf_counter() - start)
            times.append(seconds(go_on))
            shown.add(page.inner_text("#which"))
    assert len(shown) == steps
    print(f"A mark is in the gradebook after {1000 * median(saves):.0f} ms.")
    return times


def time_formgrader(page: Page, week: Week, steps: int) -> list[float]:
    def ready() -> None:
        page.wait_for_function("() => window.formgrader?.loaded && formgrader.grades.loaded")
        page.evaluate(PAINTED)

    def go_on() -> None:
        with page.expect_navigation(wait_until="commit"):
            page.keyboard.press("Control+.")
        ready()

    with serve(week.root, "lab") as server:
        page.goto(server.url("formgrader"))  # which signs the browser in
        page.goto(server.url(f"formgrader/gradebook/{NAME}/{NAME}"))
        page.get_by_role("link", name="Submission #1", exact=True).click()
        ready()
        times = []
        for _ in range(steps):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator("input#explain").fill("0.5")
                page.locator("input#explain").blur()
            times.append(seconds(go_on))
    return times


def time_similarity(size: int = 1000) -> None:
    for texts, measure, copy in [
        (essays(size), similarity.PROSE, lambda text: independent.reworded(text, 8, seed=0)),
        (programs(size), similarity.CODE, independent.disguised),
    ]:
        answers = {f"{number:04}": text for number, text in enumerate(texts)}
        answers |= {f"copy {number:04}": copy(texts[number]) for number in range(10)}
        start = time.perf_counter()
        found = similarity.find_similar(answers, measure)
        planted = sum(pair.second == f"copy {pair.first}" for pair in found)
        print(
            f"Similarity of {size} by {measure.split.__name__}: {time.perf_counter() - start:.2f} s"
            f", {planted} of 10 planted copies, {len(found) - planted} other pairs."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=250)
    parser.add_argument("--quick", action="store_true", help="12 students, to see that it works")
    parser.add_argument("--keep", type=Path, help="make the class in this folder, and leave it")
    options = parser.parse_args()
    size = 12 if options.quick else options.students
    steps = min(size // 2, 20)
    time_similarity()
    with tempfile.TemporaryDirectory() as folder:
        week = made_up_class(options.keep or Path(folder), size)
        taken = seconds(lambda: write_report(week.course, read_class_grades(week.course, NAME)))
        print(f"The report on {size} takes {taken:.2f} s.")
        with launch_chromium() as browser:
            ours = median(time_ours(new_page(browser), week, steps))
            theirs = median(time_formgrader(new_page(browser), week, steps))
    print(
        f"The next answer of {size}, median of {steps}: {1000 * ours:.0f} ms here, "
        f"{1000 * theirs:.0f} ms in Formgrader. That is {theirs / ours:.1f}x; the goal is {GOAL}x."
    )


if __name__ == "__main__":
    main()
