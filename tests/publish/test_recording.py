import base64
import gzip
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.publish.recording.demo_recorder import record
from mlcourse_lib.publish.recording.plan import Plan

CONTROL = st.integers(2, 60).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n - 1)))


def unpacked(recording):
    return json.loads(gzip.decompress(base64.b64decode(recording)))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(CONTROL, max_size=4), st.sampled_from([1, 7, 300]), st.integers(150, 1500))
def test_a_plan_keeps_its_limit_its_ends_and_its_start_and_thins_to_a_part(controls, steps, frames):
    positions, start = tuple(range(n) for n, _ in controls), tuple(at for _, at in controls)
    plan = Plan(positions, start, (True,) * len(controls), steps).within(frames)
    assert plan.frames() <= frames or {len(kept) for kept in plan.positions} <= {2, 3}
    assert start in set(plan.settings())
    assert [(kept[0], kept[-1]) for kept in plan.positions] == [(0, n - 1) for n, _ in controls]
    fewer = plan.within(frames // 3)
    assert set(fewer.settings()) <= set(plan.settings())
    assert all(plan.keeps(step) for step in range(steps) if fewer.keeps(step))


def test_a_heavy_demo_is_thinned_until_it_fits():
    live = LiveFigure("Noise.", size=(2, 2))
    live.axes.set(xlim=(0, 1), ylim=(0, 1))
    dots, seed = live.axes.scatter([], []), live.slider("Seed", 0, 99, value=37)
    live.on_update(lambda: dots.set_offsets(np.random.default_rng(seed.value).random((1000, 2))))
    recording = record(live, frames=100, most_bytes=100_000)["wide"]
    (control,) = unpacked(recording)["controls"]
    assert 50_000 < len(recording) <= 100_000
    assert {"0", "37", "99"} < set(control["names"])


def test_an_endless_run_is_cut_short(monkeypatch):
    monkeypatch.setattr("mlcourse_lib.publish.recording.demo_recorder.MOST_STEPS", 40)
    live = LiveFigure("Endless.", size=(1, 1))
    live.playback()(lambda: iter(int, 1))
    assert unpacked(record(live, frames=20)["wide"])["variants"][0][""][-1][0] == 39


def test_a_demo_that_fails_at_one_setting_is_named():
    live = LiveFigure("Division.", size=(1, 1))
    divisor = live.slider("Divisor", 0, 2, value=1)
    live.on_update(lambda: 1 / divisor.value)
    with pytest.raises(RuntimeError, match="“Division.” failed: ZeroDivisionError"):
        record(live, frames=10)
