"""On the site, where no Python runs, k-means++ still gives several different starts."""

import contextlib

import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from tests.browser import small_site


@pytest.mark.slow
def test_new_start_changes_the_start(page, tmp_path):
    demo = "from mlcourse_lib.demos import clustering; clustering.place_centres()"
    lesson = tmp_path / "course" / "01_first.ipynb"
    small_site.write_notebook(lesson, [new_markdown_cell("# First"), demo])
    with contextlib.chdir(tmp_path):
        small_site.site(tmp_path / "out")
    page.goto((tmp_path / "out" / "01_first.html").as_uri())
    canvas = page.locator("figure canvas[data-frames]")
    expect(canvas).to_have_attribute("aria-description", small_site.AT_THE_START)

    seen = [canvas.get_attribute("aria-description")]
    new_start = page.get_by_role("button", name="New start")
    for control in (page.get_by_text("k-means++", exact=True), new_start, new_start):
        control.click()
        expect(canvas).not_to_have_attribute("aria-description", seen[-1])
        seen.append(canvas.get_attribute("aria-description"))
    assert len(set(seen)) == 4
