"""Demos in a real JupyterLab, started by `mlcourse lab` in a student's folder."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.course import ROOT

PROBE = """
import time
from ipywidgets import Label
from mlcourse_lib.demos import LiveFigure

live = LiveFigure("Probe", size=(4, 2))
live.axes.set(xlim=(0, 10), ylim=(0, 10))
points, dots = live.drag_points(live.axes, [[2, 2]], add=True), live.axes.scatter([], [])
slow, calls, report = live.slider("Slow", -1, 100, value=0), [], Label().add_class("report")

@live.on_update
def update():
    calls.append(1 / (slow.value + 1))
    time.sleep(0.2 * bool(slow.value))
    dots.set_offsets(points.xy)
    report.value = f"{points.xy.round().astype(int).tolist()} slow {slow.value} calls {len(calls)}"

display(report, live)
"""
BATCHES = "from mlcourse_lib.demos import regression; regression.batches()"


@pytest.fixture(scope="module")
def student_lab(chromium, tmp_path_factory):
    root = tmp_path_factory.mktemp("student")
    harness.write_notebook(root / "course" / "00_welcome.ipynb", [PROBE, BATCHES])
    shutil.copy(ROOT / "course" / "01_regression.ipynb", root / "course")
    with harness.serve(root / "course", "lab") as server:
        yield server


@pytest.fixture(scope="module")
def notebook(chromium, student_lab):
    page = harness.new_page(chromium, height=1600)
    page.goto(student_lab.url())
    harness.wait_until_idle(page)
    harness.run_all(page)
    expect(page.locator("canvas[data-frames]")).to_have_count(2)
    yield page
    page.close()


@pytest.fixture
def probe(notebook):
    """The notebook, with its first cell run afresh."""
    old = notebook.get_by_role("img", name="Probe").element_handle()
    notebook.locator(".jp-InputPrompt").first.click()
    notebook.keyboard.press("Control+Enter")
    old.wait_for_element_state("hidden")
    expect(notebook.locator("canvas[data-frames]")).to_have_count(2)
    return notebook


def at(page, x, y):
    area = page.locator(".live-target")
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    return box["x"] + box["width"] * x / 10, box["y"] + box["height"] * (1 - y / 10)


def pixels(canvas):
    return canvas.evaluate("canvas => canvas.toDataURL()")


def test_a_point_is_dragged_with_the_mouse_and_added_by_touch(probe):
    canvas = probe.get_by_role("img", name="Probe")
    before = pixels(canvas)
    probe.mouse.move(*at(probe, 2, 2))
    probe.mouse.down()
    probe.mouse.move(*at(probe, 12, 7), steps=5)
    probe.mouse.up()
    expect(probe.locator(".report")).to_contain_text("[[10, 7]]")
    probe.touchscreen.tap(*at(probe, 4, 8))
    expect(probe.locator(".report")).to_contain_text("[[10, 7], [4, 8]]")
    assert pixels(canvas) != before


def test_a_slow_update_builds_no_backlog(probe):
    slider = probe.get_by_role("slider", name="Slow")
    slider.evaluate(
        """async handle => {
          for (let i = 0; i < 60; i++) {
            handle.stepUp();
            handle.dispatchEvent(new Event('input'));
            await new Promise(resolve => setTimeout(resolve));
          }
        }"""
    )
    expect(probe.locator(".report")).to_contain_text("slow 60")
    probe.mouse.move(*at(probe, 2, 2))
    probe.mouse.down()
    probe.mouse.move(*at(probe, 9, 9), steps=40)
    probe.mouse.up()
    expect(probe.locator(".report")).to_contain_text("[[9, 9]]")
    assert int(probe.locator(".report").inner_text().split()[-1]) < 50


def test_an_error_in_an_update_is_shown_until_it_is_past(probe):
    slider, error = probe.get_by_role("slider", name="Slow"), probe.locator(".live-error").first
    slider.press("ArrowLeft")
    expect(error).to_contain_text("ZeroDivisionError")
    slider.press("ArrowRight")
    expect(error).to_be_empty()


def test_play_pause_step_and_reset(notebook):
    canvas = notebook.get_by_role("img", name="mini-batch descent")

    def press(label, frames):
        target = int(canvas.get_attribute("data-frames")) + frames
        notebook.get_by_role("button", name=label, exact=True).click()
        notebook.wait_for_function(
            "([canvas, n]) => canvas.dataset.frames >= n", arg=[canvas.element_handle(), target]
        )

    start = pixels(canvas)
    press("Play", frames=4)
    press("Pause", frames=0)
    expect(notebook.get_by_role("button", name="Play", exact=True)).to_be_visible()
    notebook.wait_for_timeout(300)
    paused = pixels(canvas)
    notebook.wait_for_timeout(500)
    assert pixels(canvas) == paused != start
    press("Step", frames=1)
    assert pixels(canvas) != paused
    press("Reset", frames=1)
    assert pixels(canvas) == start


def test_the_canvas_is_sharp_and_fits_a_narrow_window(notebook):
    canvas = notebook.get_by_role("img", name="mini-batch descent")
    assert canvas.evaluate("canvas => canvas.width >= 2 * canvas.clientWidth")
    notebook.set_viewport_size({"width": 800, "height": 1600})
    notebook.wait_for_function(
        "canvas => canvas.getBoundingClientRect().right < 800", arg=canvas.element_handle()
    )


def test_lesson_01_runs_and_a_slider_changes_its_picture(page, student_lab):
    harness.open_notebook(page, student_lab, "course/01_regression.ipynb")
    harness.run_all(page)
    expect(page.locator(".jp-InputPrompt", has_text="*").first).to_be_attached()
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    harness.wait_until_idle(page)
    page.locator(".jp-WindowedPanel-outer:visible").evaluate("view => view.scrollTo(0, 0)")
    slider = page.get_by_role("slider", name="Slope")
    for _ in range(40):  # JupyterLab draws a cell only as it comes into view.
        if slider.is_visible():
            break
        page.locator(".jp-WindowedPanel-outer:visible").evaluate("view => view.scrollBy(0, 400)")
        page.wait_for_timeout(200)
    canvas = page.get_by_role("img", name="its residuals")
    expect(canvas).to_have_attribute("data-frames", "1")
    before = pixels(canvas)
    slider.press("PageUp")
    expect(canvas).not_to_have_attribute("data-frames", "1")
    assert pixels(canvas) != before
    stderr = page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    assert stderr.all_text_contents() == []
