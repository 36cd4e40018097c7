import shutil

import pytest

from tests.grading.marking.week import AWKWARD, SQUARES, Week


@pytest.fixture(scope="session")
def marking_root(tmp_path_factory):
    """Ada, Bob and Cy wrote an answer; Bob's code is wrong; Di handed in the blank."""
    week = Week.make(tmp_path_factory.mktemp("week"))
    week.hand_in("ada", AWKWARD)
    week.hand_in("bob", "Bob's made-up answer.", SQUARES)
    week.hand_in("cy", "Cy's made-up answer.")
    week.hand_in("di", line=None)
    week.grade()
    return week.root


@pytest.fixture
def week(marking_root, tmp_path):
    return Week(shutil.copytree(marking_root, tmp_path / "course"))


@pytest.fixture
def server(week):
    with week.serving() as running:
        yield running
