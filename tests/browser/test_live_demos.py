"""Demos in a real JupyterLab, started by `mlcourse lab` in a student's folder."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import harness, small_site

PROBE = """
import os, time
from ipywidgets import ColorPicker, Label
from mlcourse_lib.demos import LiveFigure

live = LiveFigure("Probe", size=(4, 2))
live.axes.set(xlim=(0, 10), ylim=(0, 10))
points, dots = live.drag_points(live.axes, [[2, 2]], add=True), live.axes.scatter([], [])
slow, calls, report = live.slider("Slow", -1, 100, value=0), [], Label().add_class("report")
live.choice("Method", ["a", "b", "c", "da", "db"])
live.control(ColorPicker(description="Colour"))

@live.on_update
def update():
    calls.append(1 / (slow.value + 1))
    time.sleep(0.2 * bool(slow.value))
    while os.path.exists("hold"):
        time.sleep(0.05)
    dots.set_offsets(points.xy)
    report.value = f"{points.xy.round().astype(int).tolist()} slow {slow.value} calls {len(calls)}"

display(report, live)
"""
BATCHES = "from mlcourse_lib.demos import regression; regression.batches()"


@pytest.fixture(scope="module")
def student_lab(chromium, tmp_path_factory):
    root = tmp_path_factory.mktemp("student")
    harness.write_notebook(
        root / "course" / "00_welcome.ipynb", [PROBE, BATCHES, small_site.FIGURE]
    )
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
    old = notebook.locator("canvas[aria-label=Probe]").element_handle()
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


def test_points_are_picked_moved_and_added_by_keyboard(probe):
    probe.get_by_role("combobox", name="Method").focus()
    for key in ["Tab", "Space", *["ArrowRight"] * 10, "Space", *["ArrowUp"] * 15, "Enter", "Enter"]:
        probe.keyboard.press(key)
    expect(probe.locator(".report")).to_contain_text("[[4, 2], [4, 5]]")
    for key in ["n", "n", "Space", *["ArrowDown"] * 5, "Space"]:
        probe.keyboard.press(key)
    expect(probe.locator(".report")).to_contain_text("[[4, 1], [4, 5]]")
    expect(probe.get_by_text("N goes to the next point")).to_be_visible()


def test_a_control_keeps_its_keys_from_jupyterlab(probe):
    menu = probe.get_by_role("combobox", name="Method")
    for key in ["ArrowDown", "d", "d"]:
        menu.press(key)
    expect(menu).to_have_value("db")
    for control in (probe.get_by_role("slider", name="Slow"), probe.locator(".live-target")):
        for key in "ddxa":
            control.press(key)
    expect(probe.locator(".jp-Notebook .jp-Cell")).to_have_count(3)
    expect(probe.locator(".widget-colorpicker")).to_be_visible()


def test_a_move_does_not_flash_busy_and_a_slow_one_is_not_taken_for_sleep(probe, student_lab):
    indicator = probe.locator(".jp-Notebook-ExecutionIndicator:visible")
    harness.wait_until_idle(probe)
    indicator.evaluate(
        """light => {
          window.flashes = 0;
          new MutationObserver(() => flashes++).observe(light, {attributeFilter: ['data-status']});
        }"""
    )
    slider = probe.get_by_role("slider", name="Slow")
    slider.press("ArrowRight")
    expect(probe.locator(".report")).to_contain_text("slow 1")
    assert probe.evaluate("flashes") == 0

    (hold := student_lab.root / "hold").touch()
    slider.press("ArrowRight")
    expect(probe.locator(".live-status").first).to_contain_text("busy")
    hold.unlink()
    expect(probe.locator(".live-status").first).to_be_empty()


def test_a_value_can_be_typed(notebook):
    readout = notebook.get_by_role("textbox", name="Batch size")
    for typed, shown in [("100", "100"), ("nonsense", "100"), ("9", "10")]:
        readout.click()
        notebook.keyboard.type(typed + "\n")
        expect(readout).to_have_value(shown)
    expect(notebook.get_by_role("slider", name="Batch size")).to_have_value("3")


def test_a_narrow_window_stacks_the_panels_and_keeps_the_text_its_size(notebook):
    canvas = notebook.get_by_role("img", name="mini-batch descent").element_handle()
    sharp = "Math.abs(c.width - 2 * c.clientWidth) < 3"
    notebook.set_viewport_size({"width": 900, "height": 1600})
    notebook.wait_for_function(f"c => {sharp} && c.height > c.width && c.width > 900", arg=canvas)
    notebook.set_viewport_size({"width": 1400, "height": 1600})
    notebook.wait_for_function(f"c => {sharp} && c.clientWidth === 864", arg=canvas)


def test_demos_and_still_figures_follow_the_dark_theme(notebook):
    canvas = notebook.get_by_role("img", name="mini-batch descent")
    figure = notebook.get_by_role("img", name="A figure")
    assert min(harness.lightness(canvas), harness.lightness(figure)) > 240
    harness.choose_menu(notebook, "Settings", "Theme", "JupyterLab Dark")
    expect(notebook.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(notebook.locator("#jupyterlab-splash")).to_have_count(0)
    assert max(harness.lightness(canvas), harness.lightness(figure)) < 30


def test_after_a_restart_a_demo_says_it_is_asleep_and_reopens_as_a_picture(probe, student_lab):
    expect(probe.locator(".live-still:visible")).to_have_count(0)
    harness.choose_menu(probe, "Kernel", "Restart Kernel…")
    probe.get_by_role("button", name=re.compile("Restart$", re.I)).last.click()
    expect(probe.locator(".live-status").last).to_contain_text("asleep")

    with probe.expect_response(
        lambda answer: answer.request.method == "PUT" and "ipynb" in answer.url
    ):
        harness.choose_menu(probe, "File", "Save Notebook")
    probe.goto(student_lab.url())
    harness.wait_until_idle(probe)
    expect(probe.get_by_role("img", name="mini-batch descent")).to_be_visible()
    expect(probe.get_by_text("To wake it").last).to_be_visible()
    expect(probe.get_by_text("model not found").last).to_be_attached()
    expect(probe.get_by_text("model not found").last).to_be_hidden()
