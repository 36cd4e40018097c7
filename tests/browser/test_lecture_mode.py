import io
import re
import time

import numpy as np
import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import deck, harness
from tests.course import OFFLINE_LESSONS, ROOT


@pytest.fixture(scope="module")
def server(chromium, tmp_path_factory):
    root = tmp_path_factory.mktemp("lecture")
    lesson = deck.write_deck(root)
    with harness.serve(root, "present", "1") as server:
        yield server
    assert b'outputs": []' in lesson.read_bytes()


@pytest.fixture(scope="module")
def window(chromium, server):
    context = chromium.new_context(viewport={"width": 1024, "height": 768}, has_touch=True)
    context.set_default_timeout(harness.PATIENCE)
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    window = context.new_page()
    window.goto(server.url())
    window.wait_for_function(deck.READY)
    yield window
    context.close()
    assert [url for url in asked if url.startswith("http") and "//127.0.0.1:" not in url] == []


def go_to(window, number):
    window.evaluate("number => { document.activeElement.blur(); location.hash = number }", number)
    expect_slide(window, number)


def expect_slide(window, number):
    expect(window.locator(".lecture-nav output")).to_contain_text(f"{number}")
    assert window.locator(".lecture-nav output").inner_text().startswith(f"{number}")


def runs(server):
    return (server.root / "course" / "runs.txt").read_text(encoding="utf-8").count("run")


def test_the_deck_needs_its_token_and_shows_only_slides(window, server, page):
    assert page.request.get(f"http://127.0.0.1:{server.port}/", max_redirects=0).status != 200
    expect(window.get_by_text("Prose for the reader")).to_have_count(0)
    go_to(window, 2)
    expect(window.locator(f"{deck.SHOWN} .highlight")).to_be_hidden()
    expect(window.locator(f"{deck.SHOWN} h2")).to_have_text("A control <moves> the picture")
    expect(window.locator(".lecture-nav")).to_contain_text("1. Controls")


@pytest.mark.parametrize("size", deck.SCREENS[::-1])
def test_every_slide_fits_and_a_long_one_is_split(window, size):
    window.set_viewport_size({"width": size[0], "height": size[1]})
    assert window.evaluate(deck.FAULTS) == []
    expect(window.get_by_text("Line 23.")).to_be_in_viewport(ratio=1)
    expect(window.get_by_text("Line 0.")).to_be_hidden()


@pytest.mark.parametrize("control", [*deck.CONTROLS_TO_CLICK, "select"])
def test_page_down_turns_from_every_control_and_the_screen_shows_it(window, control):
    go_to(window, 2)
    target = window.locator(deck.SHOWN).locator(control).first
    target.focus()
    if control != "select":  # An open menu is the system's, and has the keys until it closes.
        target.click()
    window.keyboard.press("PageDown")
    expect_slide(window, 3)
    expect(window.locator("audio")).to_be_in_viewport(ratio=1)
    screen = np.asarray(Image.open(io.BytesIO(window.screenshot())).convert("L"))
    assert (screen[:700] < 128).mean() > 0.001


def test_typing_in_a_control_turns_nothing(window):
    go_to(window, 2)
    word = window.get_by_role("textbox", name="Word")
    word.fill("")
    word.press_sequentially("a f p.b")
    for control in (word, window.get_by_role("combobox"), window.get_by_role("slider")):
        for key in ("ArrowRight", "Home", "End"):
            control.press(key)
    expect(window.locator("canvas")).to_have_attribute("aria-description", "Height 10")
    expect(word).to_have_value("a f p.b")
    expect_slide(window, 2)
    assert len(window.context.pages) == 1 and not window.evaluate("document.fullscreenElement")
    assert window.get_by_role("slider").bounding_box()["height"] >= 30


def test_a_clip_leaves_the_keys_alive_and_stops_when_the_slide_turns(window):
    go_to(window, 3)
    clip = window.locator("audio")
    clip.click(position={"x": 26, "y": clip.bounding_box()["height"] / 2})
    window.wait_for_function("clip => clip.currentTime > 0", arg=clip.element_handle())
    window.keyboard.press("PageDown")
    expect_slide(window, 4)
    assert clip.evaluate("clip => clip.paused")


def test_a_result_waits_for_its_prediction(window):
    go_to(window, 4)
    expect(window.get_by_text("42")).to_be_hidden()
    window.keyboard.press("a")
    expect(window.get_by_text("Guess.")).to_be_visible()
    window.keyboard.press("Space")
    expect(window.get_by_text("42")).to_be_visible()
    expect_slide(window, 4)


def test_a_swipe_moves_nothing_back_goes_back_and_f_toggles(window):
    go_to(window, 1)
    before = window.locator(deck.SHOWN).bounding_box()
    window.mouse.move(500, 300)
    window.mouse.wheel(900, 0)
    window.keyboard.press("ArrowRight")
    expect_slide(window, 2)
    window.go_back()
    expect_slide(window, 1)
    assert window.locator(deck.SHOWN).bounding_box() == before
    for wanted in ("document.fullscreenElement", "!document.fullscreenElement"):
        window.keyboard.press("f")
        window.wait_for_function(wanted)


def test_the_presenter_sees_notes_the_next_slide_and_a_clock_and_drives_the_deck(window, server):
    go_to(window, 1)
    with window.context.expect_page() as opened:
        window.keyboard.press("p")
    presenter = opened.value
    presenter.wait_for_function(deck.READY)
    expect(presenter.get_by_text("Prose for the reader")).to_be_visible()
    expect(presenter.locator(".presenter-notes mjx-msup").first).to_be_visible()
    expect(presenter.locator(".presenter-next h2")).to_be_in_viewport()
    expect(presenter.locator(".presenter-clock button")).to_contain_text(":")
    presenter.keyboard.press("PageDown")
    expect_slide(window, 2)
    presenter.get_by_role("slider").press("Home")
    expect(window.locator("canvas")).to_have_attribute("aria-description", "Height 0")
    presenter.close()
    assert (runs(server), len(deck.kernels(server))) == (1, 1)


def open_another(window, url, size=None):
    other = window.context.new_page()
    if size:
        other.set_viewport_size(size)
    other.goto(url)
    other.wait_for_function(deck.READY)
    return other


@pytest.mark.slow
def test_a_window_that_opens_or_reloads_joins_the_others(window, server):
    go_to(window, 4)
    window.evaluate("document.querySelector('.slide details').open = true")
    window.keyboard.press("b")
    presenter = open_another(window, server.url("?presenter"))
    audience = open_another(window, server.url())
    audience.reload()
    for joined in (presenter, audience):
        expect_slide(joined, 4)
        expect(joined.locator("body")).to_contain_class("blank")
        expect(joined.locator(f"{deck.SHOWN} details")).to_have_attribute("open", "")
    for key in ("b", "a", "Home"):
        audience.keyboard.press(key)
    expect_slide(presenter, 1)
    expect(presenter.locator("body")).not_to_contain_class("blank")
    expect(presenter.locator(".slide details[open]")).to_have_count(0)

    presenter.close()
    audience.close()
    presenter = window.context.new_page()
    presenter.clock.install(time=time.time() + 1200)
    presenter.goto(server.url("?presenter"))
    expect(presenter.locator(".presenter-clock button")).to_have_text(re.compile(r"^[23]\d:"))
    presenter.close()


@pytest.mark.slow
def test_a_smaller_second_window_leaves_the_projector_sharp_and_still(window, server):
    is_sharp = "canvas => Math.abs(canvas.width - canvas.clientWidth) <= 2"
    go_to(window, 2)
    canvas = window.locator("canvas")
    window.wait_for_function(is_sharp, arg=canvas.element_handle())
    frames = canvas.get_attribute("data-frames")
    small = open_another(window, server.url(), {"width": 700, "height": 500})
    small.wait_for_timeout(2000)
    assert canvas.get_attribute("data-frames") == frames

    small.set_viewport_size({"width": 1600, "height": 1000})
    small.wait_for_function(is_sharp, arg=small.locator("canvas").element_handle())
    small.goto("about:blank")
    window.wait_for_function(is_sharp, arg=canvas.element_handle())
    small.close()


def test_a_reload_keeps_the_kernel_the_slide_and_the_demo(window, server):
    go_to(window, 2)
    window.get_by_role("slider").press("End")
    expect(window.locator("canvas")).to_have_attribute("aria-description", "Height 10")
    kernels = deck.kernels(server)
    window.reload()
    expect_slide(window, 2)
    expect(window.locator("canvas")).to_have_attribute("aria-description", "Height 10")
    window.get_by_role("slider").press("ArrowLeft")
    expect(window.locator("canvas")).to_have_attribute("aria-description", "Height 9")
    assert (runs(server), deck.kernels(server)) == (1, kernels)
    assert window.evaluate(deck.FAULTS) == []


def test_a_reloaded_deck_shows_its_maths_before_voila_has_started(window):
    go_to(window, 1)
    window.route("**/voila.js", lambda route: route.abort())
    window.reload()
    expect(window.locator(f"{deck.SHOWN} mjx-mfrac")).to_be_in_viewport()
    window.unroute("**/voila.js")


def test_an_edited_lesson_runs_again_and_leaves_no_kernel_behind(window, server):
    kernels, lesson = deck.kernels(server), server.root / "course" / "01_regression.ipynb"
    lesson.write_bytes(lesson.read_bytes().replace(b"The cost", b"The loss"))
    window.reload()
    expect(window.locator("h1")).to_contain_text("The loss")
    assert runs(server) == 2
    assert len(deck.kernels(server)) == 1 and deck.kernels(server) != kernels


def test_a_demo_says_that_it_is_asleep_once_the_server_stops(window, server):
    window.wait_for_function(deck.READY)
    go_to(window, 2)
    (kernel,) = map(psutil.Process, deck.kernels(server))
    psutil.Process(server.pid).terminate()
    kernel.wait(harness.PATIENCE / 1000)
    window.get_by_role("slider").press("Home")
    expect(window.locator(".live-status")).to_contain_text("start mlcourse present again")


@pytest.mark.slow
@pytest.mark.parametrize("name", OFFLINE_LESSONS)
def test_every_slide_of_every_lesson_fits_both_screens(chromium, name):
    window = chromium.new_page()
    with harness.serve(ROOT, "present", name) as server:
        window.goto(server.url(), timeout=15 * harness.PATIENCE)
        window.wait_for_function(deck.READY, timeout=3 * harness.PATIENCE)
        faults = []
        for width, height in deck.SCREENS:
            window.set_viewport_size({"width": width, "height": height})
            faults += [f"{width}: {fault}" for fault in window.evaluate(deck.FAULTS)]
        window.close()
    assert faults == []
