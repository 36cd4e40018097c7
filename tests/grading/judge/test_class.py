"""In a made-up class with the usual wrong answers and untidy cells, few go to a person."""

import io
import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import cache

import pytest

from mlcourse_lib.checks.runner import declared_in
from mlcourse_lib.grading.assignment.model import Kind
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.run.grading import grade
from mlcourse_lib.grading.standard.answers import load_answers
from tests.course import ROOT
from tests.grading.classroom import NAME, new_cell

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grades with the default settings")
# Each ran for the student, and a fifth of the class has it.
UNTIDY = [
    "import a_plotting_package as sns\nsns.histplot(diamonds['price'])",
    "mine = pd.read_csv('C:/Users/me/Downloads/diamonds.csv')\nmine.describe()",
    "X, y = diamonds[['carat']].to_numpy(), diamonds['price'].to_numpy()\nnp.mean(y)",
    "%%time\nw = np.polyfit(diamonds['carat'], diamonds['price'], 2)",
    "np.random.seed(0)",
]
CHALLENGES = [
    "def challenge(train, new):\n    return np.full(len(new), train['price'].median())",
    "from sklearn.linear_model import LinearRegression\nCOLUMNS = ['carat']\n"
    "def challenge(train, new):\n"
    "    model = LinearRegression().fit(np.log(train[COLUMNS]), np.log(train['price']))\n"
    "    return np.exp(model.predict(np.log(new[COLUMNS])))",
]


def made_up_class(size):
    """Returns the assignment, and each student's notebook as it was saved after its checks."""
    assignment, answers = read_assignment(ROOT / "solutions" / NAME), load_answers(ROOT, NAME)
    setup = next(slot.solution for slot in assignment.slots if slot.kind is Kind.GIVEN)
    tests = {slot.exercise: slot.released for slot in assignment.slots if slot.exercise}

    @cache
    def shown_by_check(exercise, source):
        namespace = {"__name__": "__main__"}
        with redirect_stdout(io.StringIO()):
            exec(f"{setup}\nimport pandas as pd\n{source}", namespace)
            verdict = declared_in(tests[exercise]).judge(namespace, files=assignment.files)
        return [{"output_type": "display_data", "data": verdict._repr_mimebundle_()}]

    def notebook(rng):
        skill, cells, written = rng.uniform(0.5, 1), [], {}
        for slot in assignment.slots:
            cell = slot.cell | {"source": slot.released}
            if slot.id in tests and rng.random() < 0.93:
                wrong = [a.source for a in answers if a.exercise == slot.id and not a.is_right]
                is_right = rng.random() < skill
                source = slot.solution if is_right else rng.choice(wrong or CHALLENGES)
                if rng.random() < 0.02:
                    cell["source"] = source.replace("):", ")", 1)  # a syntax error, never run
                else:
                    cell["source"] = written[slot.id] = source
                    cell["execution_count"] = 1
            elif slot.exercise in written:
                cell["outputs"] = shown_by_check(slot.exercise, written[slot.exercise])
            cells.append(cell)
            if slot.id == "challenge_data":
                untidy = [source for source in UNTIDY if rng.random() < 0.2]
                cells += [new_cell(source) | {"execution_count": 1} for source in untidy]
        return {f"{NAME}.ipynb": json.dumps({"cells": cells}).encode()}

    return assignment, [notebook(random.Random(number)) for number in range(size)]


def grade_class_of(size):
    """Returns how many students lost a point, and the causes of those who go to a person."""
    assignment, notebooks = made_up_class(size)
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(lambda files: grade(assignment, files).exercises, notebooks))
    causes = [[exercise.review for exercise in own if exercise.review] for own in outcomes]
    return sum(any(e.share < 1 for e in own) for own in outcomes), list(filter(None, causes))


@pytest.mark.slow
def test_at_most_one_in_fifty_goes_to_a_person():
    with_a_loss, sent = grade_class_of(50)
    assert with_a_loss > 40
    assert len(sent) <= 1, sent
