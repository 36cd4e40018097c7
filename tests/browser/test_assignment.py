import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import harness

SUMMED = "def cost(X, y, w): return np.sum((X @ w - y) ** 2) / 2"
BROKEN = "def gradient(X, y, w): return X.T @ (X @ w - y"
NO_ZERO_STEPS = """def descend(grad, start, eta, steps):
    for _ in range(max(steps, 1)):
        start = start - eta * grad(start)
    return start"""
PATH = "exercises/01_regression/01_regression.ipynb"


@pytest.fixture
def assignment(page, lab):
    notebook = nbformat.read(lab.root / PATH, 4)
    for cell in notebook.cells:
        cell.source = {"gradient": BROKEN, "descend": NO_ZERO_STEPS}.get(cell.id, cell.source)
    nbformat.write(notebook, lab.root / PATH)
    harness.open_notebook(page, lab, PATH)
    page.locator(".jp-CodeCell .cm-content", has_text="def cost(").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(SUMMED)
    page.keyboard.press("Escape")


def test_run_all_gets_past_wrong_and_broken_answers_to_the_progress(page, assignment):
    harness.run_all(page)
    for words in [
        "exercises pass, and a written answer is blank",
        "gradient: its cell has a syntax error",
        "descend: partly right",
        "t_statistics: not attempted",
        PATH,
    ]:
        expect(page.locator(".mlcourse-progress")).to_contain_text(words)

    verdict = page.locator(".mlcourse-verdict", has_text="cost: not right yet")
    expect(verdict).to_contain_text("did you sum instead of average?")
    verdict.scroll_into_view_if_needed()
    expect(verdict).to_be_visible()
    for name in ("cost: not right yet", "descend: partly right"):
        cell = page.locator(".jp-CodeCell", has=page.locator(".mlcourse-verdict", has_text=name))
        expect(cell.locator(".jp-OutputArea-child:visible")).to_have_count(1)


@pytest.mark.slow
def test_validate_shows_verdicts_and_no_check(page, assignment):
    page.get_by_text("Validate", exact=True).click()
    dialog = page.locator(".jp-Dialog")
    expect(dialog).to_contain_text("did you sum instead of average?", timeout=300_000)
    expect(dialog).to_contain_text("descend: partly right")
    expect(dialog).not_to_contain_text("@exercise")
