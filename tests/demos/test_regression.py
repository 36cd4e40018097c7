"""The numbers that lesson 01's demos show."""

import re

import numpy as np
import pytest

from mlcourse_lib.demos import Pointer, regression


def last_number(ax):
    return float(re.findall(r"[\d,.]*\d", ax.get_title())[-1].replace(",", ""))


def test_the_best_line_by_hand_has_the_best_cost():
    live = regression.line_by_hand()
    area, price = live.axes[0].collections[1].get_offsets().T
    slope, intercept = np.polyfit(area, price, 1)
    live.controls[0].value, live.controls[1].value = round(intercept), round(slope)
    best = np.mean((intercept + slope * area - price) ** 2) / 2
    assert [last_number(ax) for ax in live.axes] == pytest.approx([best, best], abs=1)


def test_the_cost_falls_just_below_the_stated_limit_and_rises_above_it():
    live = regression.step_size()
    limit = last_number(live.axes[0])
    for factor, direction in [(0.99, -1), (1.01, 1)]:
        live.controls[0].value = factor * limit
        assert np.sign(np.diff(live.axes[1].lines[-1].get_ydata())[-1]) == direction


def test_the_valley_is_round_only_when_centred_and_scaled():
    live = regression.scaling()
    unit, centre = live.controls
    unit.value = 500
    assert last_number(live.axes[0]) < 1.2
    centre.value = False
    assert last_number(live.axes[0]) > 50


@pytest.mark.parametrize("divisor", [200, 500, 522, 1000, 2500])
def test_the_stated_steps_are_where_the_curve_falls_below_one_per_cent(divisor):
    live = regression.scaling()
    live.controls[0].value = divisor
    curve = live.axes[1]
    assert last_number(curve) == np.argmax(curve.lines[0].get_ydata() < 0.01)


def test_the_line_is_the_least_squares_fit_after_a_house_is_added():
    live = regression.outlier()
    live.point(live.axes, Pointer("down", 5.5, 50))
    area, price = live.axes.collections[0].get_offsets().T
    x, y = live.axes.lines[-1].get_data()
    assert len(area) == 21
    np.testing.assert_allclose(y, np.polyval(np.polyfit(area, price, 1), x))


def test_a_constant_fit_has_the_textbook_bias_and_variance():
    bias2, variance = (
        line.get_ydata()[0] for line in regression.bias_variance().axes[1].lines[1:3]
    )
    assert bias2 == pytest.approx(1 / 2, rel=0.02)
    assert variance == pytest.approx(0.3**2 / 20, rel=0.25)
