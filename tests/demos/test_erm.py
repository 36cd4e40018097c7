"""What lesson 02 tells the reader to see in each demo."""

import re

import numpy as np
import pytest

from mlcourse_lib import models
from mlcourse_lib.datasets import synthetic
from mlcourse_lib.demos import Pointer, erm


def numbers(ax):
    return [float(text) for text in re.findall(r"-?\d+\.?\d*", ax.get_title().replace(",", ""))]


def test_the_zero_one_risk_is_a_staircase_and_the_surrogates_are_convex():
    live = erm.surrogates()
    curve, loss = live.axes[1].lines[0], live.controls[1]
    assert np.mean(np.diff(curve.get_ydata()) == 0) > 0.85
    for loss.label in ("hinge", "logistic"):
        assert np.diff(curve.get_ydata(), 2).min() > -1e-12


def test_a_point_moves_the_boundary_only_once_it_enters_the_band():
    live = erm.margin()
    ax = live.axes
    malignant = ax.collections[1].get_offsets()
    far, before = malignant[malignant[:, 0].argmax()], ax.lines[0].get_xydata().copy()
    live.point(ax, Pointer("down", *far), Pointer("move", 3.4, 2.9))
    assert ax.lines[0].get_xydata() == pytest.approx(before, abs=1e-4)
    live.point(ax, Pointer("move", -1, -1))
    assert ax.lines[0].get_xydata() != pytest.approx(before, abs=0.1)


def test_a_larger_penalty_widens_the_band_and_rings_more_points():
    live = erm.margin()
    rings, length = numbers(live.axes)
    live.controls[0].value = 1
    assert numbers(live.axes)[0] > rings and numbers(live.axes)[1] < length


def test_a_penalty_rescues_degree_14_and_the_curve_is_the_librarys_ridge():
    live = erm.degree_and_penalty()
    (degree, lam, _), (ax, errors) = live.controls, live.axes
    risk, training = (line.get_ydata() for line in errors.lines[:2])
    assert risk[0] > 1 and risk.min() == pytest.approx(0.10, abs=0.005)
    assert np.diff(training).min() > 0

    lam.label = "1.0e-03"
    X, y = synthetic.noisy_curve(30, noise=0.3, random_state=5)
    grid, curve = ax.lines[1].get_data()
    ridge = models.Ridge(1e-3).fit((2 * X - 1) ** np.arange(1, 15), y)
    assert curve == pytest.approx(ridge.predict((2 * grid[:, None] - 1) ** np.arange(1, 15)))

    degree.value = 1
    assert np.diff(errors.lines[0].get_ydata()).min() > -1e-12


def test_only_the_diamond_is_touched_at_a_corner():
    live = erm.balls()
    disc, diamond = live.axes
    live.point(diamond, Pointer("down", -0.5, -2.2))
    assert numbers(diamond) == [0, -1]
    assert 0 not in numbers(disc)
    live.point(disc, Pointer("down", 0.2, 0.3))
    assert numbers(disc) == numbers(diamond) == [0.2, 0.3]


def test_hdl_enters_leaves_and_returns_with_the_other_sign():
    signs = np.sign(erm.lasso_path().axes[0].lines[6].get_ydata()[::-1])
    assert signs[np.diff(signs, prepend=9) != 0].tolist() == [0, -1, 0, 1]


def test_the_quantile_line_keeps_its_fraction_below():
    live = erm.quantiles()
    for live.controls[0].value, slope in [(0.1, 0.40), (0.5, 0.56), (0.9, 0.69)]:
        below, shown = numbers(live.axes[0])
        assert below == pytest.approx(100 * live.controls[0].value, abs=1)
        assert shown == slope
