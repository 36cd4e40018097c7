import os
import shutil

import pytest

from tests.browser.harness import find_chromium, launch_chromium, new_page, serve
from tests.course import ROOT


@pytest.fixture(scope="module")
def chromium():
    """For one module only: while Playwright runs, its event loop shuts out other tests' loops."""
    if find_chromium() is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not installed: no `chromium` or `google-chrome` on PATH")
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def page(chromium):
    """A page that fails its test if it asks the internet for anything."""
    page = new_page(chromium)
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.route(lambda url: url.startswith("http") and "//127.0.0.1:" not in url, refuse)
    yield page
    page.close()
    assert outside == []


@pytest.fixture(scope="module")
def course_copy(tmp_path_factory):
    """An instructor's course folder that tests may write in."""
    root = tmp_path_factory.mktemp("course")
    for folder in ("course", "exercises", "solutions"):
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    return root


@pytest.fixture(scope="module")
def lab(chromium, course_copy):
    """`mlcourse lab`, serving `course_copy`."""
    with serve(course_copy, "lab") as server:
        yield server
