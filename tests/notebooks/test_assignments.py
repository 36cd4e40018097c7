import statistics

import pytest

from mlcourse_lib import layout, outline
from mlcourse_lib.grading.assignment.model import exercise_in
from mlcourse_lib.grading.verification.faults import exercise_faults, mutation_faults
from mlcourse_lib.grading.verification.stock import stock_faults
from tests.course import ASSIGNMENTS, ROOT


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_checks_accept_right_answers_and_diagnose_wrong_ones(name):
    assert list(exercise_faults(ROOT, name, seeds=3)) == []


@pytest.mark.parametrize(
    "name", [ASSIGNMENTS[0], *(pytest.param(n, marks=pytest.mark.slow) for n in ASSIGNMENTS[1:])]
)
def test_plain_nbgrader_releases_and_grades_it(name):
    assert list(stock_faults(ROOT, name)) == []


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_no_mutant_of_a_right_answer_passes(name):
    assert list(mutation_faults(ROOT, name)) == []


def test_a_released_check_is_short():
    notebooks = [outline.read_cells(layout.released_notebook(ROOT, n)) for n in ASSIGNMENTS]
    sources = [outline.source_of(cell) for cells in notebooks for cell in cells]
    lengths = [len(source.strip().splitlines()) for source in sources if exercise_in(source)]
    assert len(lengths) > 100 and statistics.median(lengths) <= 15


def test_nothing_is_released_without_a_source():
    assert layout.assignment_names(ROOT, "exercises") == ASSIGNMENTS != []
