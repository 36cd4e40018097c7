"""What the lesson tells the reader to try must come out as it says."""

import numpy as np
import pytest

from mlcourse_lib.demos import deep_learning


def choose(live, settings):
    for control in live.controls:
        for name in settings.keys() & {control.description}:
            setattr(control, "label" if hasattr(control, "label") else "value", settings[name])
    assert settings.keys() <= {control.description for control in live.controls}


def play(settings, epochs):
    live = deep_learning.playground()
    choose(live, settings)
    for _ in range(epochs):
        live.player.advance()
    return live


def validation_loss(live):
    return live.axes[2].lines[1].get_ydata()[-1]


def test_the_playground_learns_the_spirals():
    assert validation_loss(play({"Activation": "ReLU"}, 80)) < 0.1


def test_three_neurons_fence_in_a_ring_and_two_cannot():
    two, three = (
        validation_loss(play({"Data": "circles", "Hidden layers": 1, "Neurons in each": n}, 70))
        for n in (2, 3)
    )
    assert three < 0.15 < 0.25 < two


@pytest.mark.filterwarnings("error")
def test_a_diverging_playground_says_so_and_stops():
    settings = {"Activation": "ReLU", "Hidden layers": 4, "Learning rate η": "3"}
    live = play(settings, 5)
    assert "Diverged" in live.axes[0].get_title()
    assert live.player.finished


@pytest.mark.parametrize(
    ("activation", "gain", "low", "high"),
    [("ReLU", "2", -1, 1), ("ReLU", "0.5", -7, -5), ("ReLU", "8", 5, 7), ("sigmoid", "16", -9, -3)],
)
def test_the_gradient_that_reaches_the_first_layer(activation, gain, low, high):
    live = deep_learning.starting_weights()
    choose(live, {"Activation": activation, "Gain": gain})
    assert low < live.axes[1].lines[0].get_ydata()[0] < high


def test_the_bumps_add_up_to_the_curve():
    ax = deep_learning.bumps().axes
    pieces = np.array(ax.collections[1].get_segments())
    np.testing.assert_allclose(pieces[..., 1].sum(axis=0), ax.lines[0].get_ydata())


def test_the_playground_shows_no_hidden_layer_when_it_has_none():
    live = deep_learning.playground()
    inside = live.axes[1]
    for live.controls[2].value, title in [(0, "No hidden layer"), (1, "The last hidden layer")]:
        assert inside.get_title() == title
        assert inside.images[0].get_visible() == (live.controls[2].value > 0)
