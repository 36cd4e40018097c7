import re

import nbformat
import pandas as pd
import pytest

from mlcourse_lib import layout
from mlcourse_lib.grading.verification.challenges import challenge_faults, read_challenges
from tests.course import ROOT

SEALED = sorted((ROOT / "solutions").glob("*.sealed*"))
NAMES = sorted({path.name.split(".")[0] for path in SEALED})


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_it_meets_the_standard_on_30_seeds(name):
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
        assert released.merge(sealed).empty


def test_the_tables_stay_small():
    assert sum(path.stat().st_size for path in (ROOT / "solutions").rglob("*.csv")) < 6e6
