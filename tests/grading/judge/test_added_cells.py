"""A cell that a student adds is theirs, even if it begins with the text of one of ours."""

import sys

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.grading.judge.small import Small, asserts, function, given

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grades with the default settings")
SQ, TEST = function("sq", "return x * x"), asserts("test", "assert sq(3) == 9")


def test_code_that_begins_with_a_heading_as_its_comment_runs(tmp_path):
    small = Small(tmp_path, [new_markdown_cell("# Part 1", id="title"), SQ, TEST])
    helper = "# Part 1: a helper\ndef times(a, b):\n    return a * b"
    assert small.points([("title", helper)], sq="def sq(x):\n    return times(x, x)") == [1]


def test_code_that_begins_with_the_locked_import_runs_whole(tmp_path):
    small = Small(tmp_path, [given("setup", "import math"), SQ, TEST])
    table = "import math\nsquares = {}\nfor n in range(5):\n    squares[n] = math.pow(n, 2)"
    assert small.points([("setup", table)], sq="def sq(x):\n    return squares[x]") == [1]


def test_code_that_begins_with_an_unlocked_import_leaves_that_in_place(tmp_path):
    setup = [new_code_cell("import math", id="setup"), given("data", "nine = math.pow(3, 2)")]
    small = Small(tmp_path, [*setup, SQ, asserts("test", "assert sq(3) == nine")])
    helper = "import math\ndef power(x):\n    return math.pow(x, 2)"
    assert small.points([("sq", helper)], sq="def sq(x):\n    return power(x)") == [1]
    assert small.points([("sq", "import math")], sq="def sq(x):\n    return x * x") == [1]
