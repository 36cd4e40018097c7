"""What lessons 02 to 04 tell the reader to try with these demos must come out as they say."""

import re

import numpy as np
import pytest

from mlcourse_lib.demos import comparison, ensembles, kernels, nearness, penalties


def numbers(live, *values):
    """The numbers in the titles, after setting the first controls to these values."""
    for control, value in zip(live.controls, values, strict=False):
        control.value = value
    live.picture()
    titles = " ".join(ax.get_title() for ax in live.figure.axes)
    return [float(text.replace(",", "")) for text in re.findall(r"\d[\d,]*\.?\d*", titles)]


def new_samples(live, count=10):
    for seed in range(1, count + 1):
        live.controls[-1].value = seed
        yield


def test_the_band_is_widest_where_the_svm_points():
    profile, svm, _ = penalties.widest_street().axes[1].lines
    angles, widths = profile.get_data()
    assert angles[np.argmax(widths)] == pytest.approx(svm.get_xdata()[0], abs=0.5)
    assert widths[0] == widths[-1] == 0


def test_a_penalised_spline_ends_as_a_line_and_hardly_minds_its_knots():
    live = penalties.smooth_spline()
    assert numbers(live, 1e-6)[1] > 39 and numbers(live, 1e4)[1] == 2
    curves = []
    for knots in (20, 40):
        numbers(live, 0.003, knots)
        curves.append(live.axes.lines[0].get_ydata())
    assert np.abs(np.subtract(*curves)).mean() < 4


def test_the_lasso_needs_about_14_rows_for_each_gene():
    live = penalties.needles()
    few, many = np.median([[numbers(live, k, 100) for k in (5, 20)] for _ in new_samples(live)], 0)
    assert few[0] == 5 and few[2] < 10  # found, and false
    assert many[0] < 17 and many[2] > 40


def test_a_middling_kernel_is_best():
    live = kernels.kernel_ridge()
    narrow, middling, wide = (numbers(live, h)[1] for h in (0.3, 5, 40))
    assert middling < 0.7 * min(narrow, wide)


def test_the_peak_follows_n_and_a_penalty_removes_it():
    live = kernels.double_descent()
    test = live.axes.lines[1]
    for _ in new_samples(live):
        for n in (50, 100):
            numbers(live, n, "0")
            assert test.get_xdata()[3:][np.argmax(test.get_ydata()[3:])] == n
            numbers(live, n, "1e-4")
            assert np.diff(test.get_ydata()).max() < 6


def test_copies_reverse_the_order_unless_they_share_a_fold():
    live = comparison.entered_twice()
    neighbour, line = numbers(live, 100, False)
    assert neighbour < line / 2
    neighbour, grouped_line = numbers(live, 100, True)
    assert neighbour > 1.5 * grouped_line and line == pytest.approx(grouped_line, rel=0.1)


def test_only_the_paired_bar_clears_zero():
    live = comparison.pairing()
    alike, middling, unlike = (numbers(live, lam)[1:] for lam in (3, 20, 50))
    assert middling[1] < middling[0] < middling[2]
    assert alike[1] / alike[2] < 0.2 < 0.4 < unlike[1] / unlike[2]


@pytest.mark.parametrize(("words", "distance"), [("form from", 2), ("cat dog", 3), ("cat car", 1)])
def test_edit_distances(words, distance):
    assert numbers(nearness.edits(), words) == [distance]


def test_a_query_measures_few_rows_in_the_plane_and_most_in_16_dimensions():
    live = nearness.query_cost()
    for _ in new_samples(live):
        assert numbers(live, 2000, 2)[0] < 50 and numbers(live, 2000, 16)[0] > 1800


def test_copies_take_importance_but_not_accuracy():
    live = ensembles.shared_credit()
    (alone, r2), (shared, r2_after) = numbers(live, 0), numbers(live, 3)
    assert shared < alone / 2 and r2_after == pytest.approx(r2, abs=0.03)


def test_a_smaller_step_or_a_shallower_tree_needs_more_trees():
    live = ensembles.boosting()
    best = {key: numbers(live, 200, *key)[-1] for key in [(0.03, 2), (0.3, 2), (0.3, 1), (0.3, 3)]}
    assert best[0.03, 2] > best[0.3, 2] and best[0.3, 1] > best[0.3, 3]
