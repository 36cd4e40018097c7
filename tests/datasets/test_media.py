import numpy as np
import pytest

from mlcourse_lib.datasets import load_photo, load_voices


def test_the_photo_is_red_green_blue_in_the_unit_range():
    photo = load_photo()
    assert photo.shape == (400, 600, 3)
    assert (photo.min(), photo.max()) == (0, 1)
    red, green, blue = photo.mean(axis=(0, 1))
    assert red > green > blue


def test_the_voices_are_equally_loud_unrelated_and_unclipped():
    voices, rate = load_voices()
    assert rate == 16000 and 5 < len(voices) / rate < 6
    assert voices[:, 0].std() == pytest.approx(voices[:, 1].std(), rel=1e-3)
    assert abs(np.corrcoef(voices.T)[0, 1]) < 0.02
    assert 0.5 < np.abs(voices).max() < 1
