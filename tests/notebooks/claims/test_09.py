import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from mlcourse_lib.demos.practice import wins_by_unit
from tests.notebooks.rerun import reruns, run

LESSON, SPLIT = "09_practice", "opening target split never prepare"


@pytest.mark.slow
def test_days_give_wider_intervals_than_flights_and_each_model_still_gains():
    for r in reruns(LESSON, "intervals", setup=f"{SPLIT} fit paired_bootstrap"):
        widths = [high - low for low, high in r.rows]
        assert widths[1] > widths[0] and widths[3] > widths[2]
        assert all(low > 0 for low, _ in r.rows)


def test_intervals_hold_on_random_halves_but_not_across_months_or_hours():
    for r in reruns(LESSON, "coverage residuals", setup=f"{SPLIT} minutes"):
        assert abs(r.rest.covered.mean() - 90) < 2.5
        assert r.groups["mean"]["morning"] > 92 and r.groups["mean"]["evening"] < 88
        july, september = (r.later.residual[r.month == month] for month in (7, 9))
        assert np.mean(july.abs() <= r.half_width(september)) < 0.82


def test_the_report_quotes_the_final_test():
    r = run(LESSON, f"{SPLIT} fit paired_bootstrap final")
    assert [*r.rows[0], *r.rows[1], *r.rows[2]] == pytest.approx([0.6, 0.74, 0.09, 0.17], abs=0.011)
    assert [*r.rows[3], *r.rows[4], *r.rows[5]] == pytest.approx([14, 26, 11, 44, 8], abs=1.5)


def test_the_demos_shortcut_gives_the_auc_of_a_resample():
    rng = np.random.default_rng(0)
    y, p, unit = rng.random(200) < 0.3, rng.integers(9, size=200), rng.integers(6, size=200)
    times = np.array([2, 0, 1, 3, 0, 1])
    pairs = times[unit[y]].sum() * times[unit[~y]].sum()
    expected = roc_auc_score(y, p, sample_weight=times[unit])
    assert times @ wins_by_unit(y, p, unit) @ times / pairs == pytest.approx(expected)
