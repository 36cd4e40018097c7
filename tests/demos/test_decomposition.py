"""What lesson 07 tells the reader to see in its demos."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from mlcourse_lib.datasets import load_mnist
from mlcourse_lib.demos import Pointer
from mlcourse_lib.demos import decomposition as demos
from tests.demos.driving import button


def test_the_diagonal_keeps_the_most_variance():
    live = demos.turn_an_axis()
    live.controls[0].value = 45
    assert live.axes[1].get_title() == "kept 1.87 + lost 0.13 = 2.00"
    assert live.axes[1].lines[0].get_ydata().argmax() == 45


@pytest.mark.parametrize("ratio", [0.4, 0.95])
def test_each_power_step_multiplies_the_error_by_the_ratio(ratio):
    live = demos.power_steps()
    live.controls[0].value = ratio
    for _ in range(3):
        button(live, "Step").click()
    errors = live.axes[1].lines[-1].get_ydata()
    assert errors[1:] / errors[:-1] == pytest.approx([ratio] * 3)


def test_more_components_rebuild_a_digit_better():
    live = demos.rebuild_a_digit()
    original, rebuilt = (ax.images[0] for ax in live.axes[:2])
    errors = []
    for k in (0, 10, 300):
        live.controls[0].value = k
        errors.append(np.sum((original.get_array() - rebuilt.get_array()) ** 2))
    assert errors[0] > errors[1] > 10 * errors[2]


def test_the_walk_shows_the_image_that_the_scores_stand_for():
    live = demos.walk_the_components()
    live.point(live.axes[0], Pointer("down", 1.5, 0), Pointer("move", 1, -2))
    digits = load_mnist()
    pca = PCA(2, svd_solver="arpack", random_state=0).fit(digits.X[digits.y == 1])
    expected = pca.inverse_transform([[1, -2] * np.sqrt(pca.explained_variance_)])
    np.testing.assert_allclose(live.axes[1].images[0].get_array().ravel(), expected[0], atol=1e-6)


def test_the_most_bursty_direction_holds_one_voice():
    live = demos.unmix_by_hand()
    best = int(live.axes[1].lines[0].get_ydata().argmax())
    heard = set()
    for angle in (best, (best + 90) % 180):
        live.controls[0].value = angle
        heard.add(live.axes[1].get_title())
    assert heard == {"Along it: 100% novel, 0% cards", "Along it: 0% novel, 100% cards"}


def test_any_typing_gets_an_answer_or_advice():
    live = demos.analogies()
    for typed, title in {
        "Paris, France, Rome": "Rome is to italy",
        "dog puppy cat": "is to kitten",
        "king king king": "is to kings",
        "": "Type three words",
        r"man $\oops$ woman": "is not among",
    }.items():
        live.controls[0].value = typed
        assert title in live.axes.get_title()
    assert live.picture().startswith(b"\x89PNG")
    assert not any(bar.get_width() for bar in live.axes.patches)
