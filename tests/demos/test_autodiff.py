import pytest

from mlcourse_lib.demos import autodiff
from tests.demos.driving import button


def loss(w):
    return (max(3 * w + 1, 0) - 4) ** 2 + w**2


@pytest.mark.parametrize("w", range(-2, 4))
def test_six_steps_bring_the_weight_its_numerical_gradient(w):
    live = autodiff.backward_steps()
    live.controls[0].value = w
    for _ in range(6):
        button(live, "Step").click()
    shown = live.axes.texts[2].get_text().removeprefix("gradient ").replace("−", "-")
    assert float(shown) == pytest.approx((loss(w + 1e-6) - loss(w - 1e-6)) / 2e-6, abs=1e-4)
