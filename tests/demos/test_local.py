"""What lesson 04 tells the reader to see in its demos."""

import re

import numpy as np
import pytest
from scipy.stats import binom

from mlcourse_lib import plots
from mlcourse_lib.demos import Pointer, local
from tests.demos.driving import button


def species_at(ax, point):
    cell = np.argmin(np.sum((plots.grid_points(ax, 72) - point) ** 2, axis=1))
    tint = ax.images[0].get_array().reshape(-1, 4)[cell, :3]
    return local.SPECIES[np.abs(plots.class_colours([0, 1, 2])[:, :3] - tint).sum(axis=1).argmin()]


def test_one_added_penguin_claims_an_island_until_it_is_outvoted_or_removed():
    live, spot = local.neighbours(), (53, 5700)
    ax, k = live.axes, live.controls[0]
    live.point(ax, Pointer("down", *spot), Pointer("up", *spot))
    assert species_at(ax, spot) == "Adelie"
    k.value = 3
    assert species_at(ax, spot) == "Gentoo"
    k.value = 1
    button(live, "Start again").click()
    assert species_at(ax, spot) == "Gentoo"


def test_the_diamond_lies_on_the_smoothed_curve():
    live = local.bandwidth()
    live.controls[1].value = 33.5
    curve, _, diamond = live.axes.lines
    assert np.interp(33.5, *curve.get_data()) == pytest.approx(diamond.get_ydata()[0])


def test_distances_crowd_together_and_stay_inside_the_axes():
    live = local.distances()
    live.controls[0].value = 1000
    spread, ratios = live.axes
    assert ratios.lines[1].get_ydata()[0] == pytest.approx(0.9, abs=0.02)
    assert max(spread.lines[0].get_ydata()) < spread.get_ylim()[1]


def test_depth_beyond_two_helps_only_the_training_accuracy():
    live, scores = local.tree_depth(), []
    for depth in (2, 8):
        live.controls[0].value = depth
        scores.append([int(number) for number in re.findall(r"\d+", live.axes[1].get_title())])
    train, validation = np.subtract(scores[1], scores[0])
    assert train > 5
    assert validation <= 0


def test_the_majority_is_binomial_and_only_copying_breaks_the_bound():
    live = local.majority()
    bound, crowd, _ = live.axes.lines
    voters, errors = crowd.get_data()
    np.testing.assert_allclose(errors, binom.sf(voters / 2, voters, 0.4))
    assert np.all(errors <= bound.get_ydata())
    live.controls[1].value = 0.5
    assert crowd.get_ydata().min() > 0.2 > bound.get_ydata()[-1]


def test_more_trees_do_not_overfit_and_out_of_bag_error_is_near_validation():
    live = local.forest()
    live.controls[0].value = 100
    validation, out_of_bag, train = (line.get_ydata() for line in live.axes[2].lines)
    assert train[-1] == 0
    assert validation[-1] < min(validation[0] - 0.02, validation.min() + 0.01)
    assert out_of_bag[-1] == pytest.approx(validation[-1], abs=0.03)
