import numpy as np
import pytest

from mlcourse_lib.checks.describe import describe


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ([0, np.int64(4), np.float64(9)], "[0, 4, 9]"),
        (np.array(-1.0), "-1"),
        ([(np.arange(2), np.arange(1)), ([3], [4, 5])], "[([0, 1], [0]), ([3], [4, 5])]"),
        ((np.arange(2), 0.5), "[0, 1]   shape (2,)\n0.5"),
    ],
)
def test_values_read_as_a_student_would_write_them(value, text):
    assert describe(value) == text


def test_a_large_array_takes_one_line_and_keeps_its_shape():
    text = describe(np.ones((9, 9, 9, 9)))
    assert "\n" not in text and text.endswith("shape (9, 9, 9, 9)")
