from playwright.sync_api import expect

from tests.browser import harness

SUMMED = "def cost(X, y, w): return np.sum((X @ w - y) ** 2) / 2"


def test_a_typed_wrong_answer_is_diagnosed_and_run_all_reaches_the_progress(page, lab):
    harness.open_notebook(page, lab, "exercises/01_regression/01_regression.ipynb")
    page.locator(".jp-CodeCell .cm-content", has_text="def cost(").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(SUMMED)
    page.keyboard.press("Escape")
    harness.run_all(page)
    expect(page.locator(".mlcourse-progress")).to_contain_text("0 of 10 exercises pass")
    expect(page.locator(".mlcourse-progress")).to_contain_text("t_statistics: not attempted")

    verdict = page.locator(".mlcourse-verdict", has_text="cost: not right yet")
    expect(verdict).to_contain_text("did you sum instead of average?")
    verdict.scroll_into_view_if_needed()
    expect(verdict).to_be_visible()
    expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]:visible')).to_have_count(
        0
    )
