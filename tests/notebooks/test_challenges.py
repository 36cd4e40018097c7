import json
import re
import sys
from dataclasses import replace

import nbformat
import numpy as np
import pandas as pd
import pytest

from mlcourse_lib import layout
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.run.grading import grade
from mlcourse_lib.grading.verification.challenges import challenge_faults, read_challenges
from tests.course import ROOT

SEALED = sorted((ROOT / "solutions").glob("*.sealed*"))
NAMES = sorted({path.name.split(".")[0] for path in SEALED})


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_it_meets_the_standard_on_30_seeds(name):
    """This includes that default models miss the top step, on practice and on sealed rows."""
    assert challenge_faults(ROOT, name, seeds=30) == []


@pytest.mark.parametrize("name", NAMES)
def test_the_statement_gives_the_steps_and_no_sealed_row_or_group_is_released(name):
    cells = nbformat.read(layout.released_notebook(ROOT, name), 4).cells
    rows = re.findall(r"^\| (?:baseline|sound|careful).*", "\n".join(c.source for c in cells), re.M)
    benches = [bench for bench, _ in read_challenges(ROOT, name)]
    assert len(benches) == sum(path.name.startswith(name) for path in SEALED)
    for bench in benches:
        challenge = bench.challenge
        for row, step in zip(rows, challenge.steps, strict=True):
            assert re.search(rf"\| {step:g}[ %]", row)
        released = pd.read_csv(ROOT / "exercises" / name / challenge.table)
        sealed = pd.read_csv(ROOT / "solutions" / challenge.sealed)
        if challenge.groups:
            assert set(released[challenge.groups]).isdisjoint(sealed[challenge.groups])
        if challenge.time:
            assert released[challenge.time].max() < sealed[challenge.time].min()
            [(train, held)] = challenge.practice_splits(released)
            assert train[challenge.time].max() < held[challenge.time].min()
        assert released.merge(sealed).empty


def test_no_sealed_value_of_a_column_that_is_known_afterwards_reaches_the_answer():
    [(bikes, _)] = read_challenges(ROOT, "04_local_averages")
    sealed = bikes.sealed.assign(casual=-1, registered=-1).to_csv(index=False).encode()
    marked = replace(bikes, files=bikes.files | {bikes.challenge.sealed: sealed})
    lowest = []

    def add_them_up(train, new):
        lowest.append(new[["casual", "registered"]].min(axis=None))
        return new.casual + new.registered

    verdict = marked.verdict(add_them_up)
    assert verdict.share == 0 and "only known afterwards" in verdict.diagnosis
    assert min(lowest) >= 0


def test_the_clustering_challenge_releases_no_label():
    [(rodents, _)] = read_challenges(ROOT, "06_clustering")
    for path in (ROOT / "exercises" / "06_clustering").iterdir():
        assert not any(name.encode() in path.read_bytes() for name in set(rodents.sealed.species))
    assert list(rodents.released) == ["caught", "weight", "hindfoot_length"]

    def equal_sizes(train, new):
        return np.searchsorted(train.weight.quantile(np.arange(1, 6) / 6), new.weight)

    assert "at most" in rodents.verdict(equal_sizes, sealed=False).note
    assert rodents.verdict(equal_sizes).share < 1


def test_the_tables_stay_small():
    assert sum(path.stat().st_size for path in (ROOT / "solutions").rglob("*.csv")) < 6e6


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="grades with the default settings")
@pytest.mark.parametrize("guard", ["pass", "assert train.price.corr(train.carat) > 0.5"])
def test_the_grader_gives_no_points_until_a_person_has_read_an_answer_that_crashed(guard):
    assignment = read_assignment(ROOT / "solutions" / "01_regression")
    cells = [slot.cell | {"source": slot.solution} for slot in assignment.slots]
    answer = next(cell for cell in cells if cell["id"] == "challenge")
    answer["source"] = answer["source"].replace("### BEGIN SOLUTION", guard)
    graded = grade(assignment, {"01_regression.ipynb": json.dumps({"cells": cells}).encode()})
    [outcome] = [outcome for outcome in graded.exercises if outcome.cell == "check_challenge"]
    assert outcome.share == 1
    assert bool(outcome.review) == (graded.points[outcome.cell] is None) == (guard != "pass")
