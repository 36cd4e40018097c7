from itertools import combinations

import numpy as np
import pytest

from mlcourse_lib.demos import attention
from mlcourse_lib.publish.recording.demo_recorder import DemoRecorder
from tests.demos.driving import button


def last_number(ax):
    return float(ax.get_title().split()[-1])


def test_the_best_kernel_lies_along_the_stripes():
    live = attention.learned_distance()
    angle, stretch = live.controls
    stretch.value = 1
    round_kernel, errors = last_number(live.axes[1]), {}
    stretch.value = 8
    for angle.value in range(0, 180, 10):
        errors[angle.value] = last_number(live.axes[1])
    assert min(errors, key=errors.get) == 120
    assert errors[120] == pytest.approx(round_kernel / 5, rel=0.15)
    assert errors[30] > 3 * round_kernel


def test_long_keys_pick_one_winner_unless_divided_by_the_root():
    live = attention.score_scale()
    d_k, divide, seed = live.controls
    d_k.value, largest = 1024, {False: [], True: []}
    for divide.value in largest:
        for seed.value in range(20):
            largest[divide.value].append(last_number(live.axes))
    assert np.median(largest[False]) > 0.95 and np.median(largest[True]) < 0.4


def test_two_heads_look_a_fixed_distance_back_in_any_text():
    live = attention.heads()
    text, _, head = live.controls
    typed = [*live.examples[text][:2], "The QUICK brown fox, £5 & $6, jumps over the dog"]
    for text.value in typed:
        for head.index, back in [(3, 2), (1, 1)]:
            A = live.axes[0].images[0].get_array()
            assert np.diagonal(A, -back).mean() > 0.55 and not np.triu(A, 1).any()


@pytest.mark.parametrize(("pixels", "narrow"), [(340, True), (660, False)])
def test_the_heads_labels_do_not_overprint(pixels, narrow):
    live = attention.heads()
    live.controls[0].value = "m" * 40
    live.widget()
    live.receive([{"kind": "resize", "pixels": pixels, "narrow": narrow}])
    boxes = [label.get_window_extent() for label in live.axes[0].texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.slow
def test_the_site_records_every_prompt_with_every_temperature():
    live = attention.writing()
    live.widget()
    with live.canvas.hold_sync():
        recordings = DemoRecorder(live).record_layouts(frames=1500)
    assert [recording.plan.together for recording in recordings] == [True, True]


def test_temperature_changes_the_contrast_and_not_the_order():
    live = attention.writing()
    prompt, temperature = live.controls

    def chances():
        return np.array([bar.get_height() for bar in live.axes[1].patches])

    temperature.value = 1.0
    p = chances()
    temperature.value = 2.0
    np.testing.assert_allclose(chances(), np.sqrt(p) / np.sqrt(p).sum())
    temperature.value, prompt.value = 1.0, "Elizab"
    assert p.max() < 0.3 and chances().max() > 0.95
    for _ in range(3):
        button(live, "Step").click()
    assert live.axes[0].texts[0].get_text() == "elizabeth▌"
