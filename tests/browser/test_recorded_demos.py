"""Each demo of the course, played from its recording, must show what the live demo shows."""

import base64
import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from mlcourse_lib.demos.live.catalogue import find_demos
from mlcourse_lib.demos.live.page_controls import page_control
from mlcourse_lib.publish.recording.demo_recorder import record
from mlcourse_lib.publish.site_pages import write_assets
from tests.browser.bare_canvas import disagreement
from tests.demos.driving import button

DEMOS = find_demos()
QUICK = ("regression.step_size", "decomposition.rebuild_a_digit", "decomposition.power_steps")
PAGE = """<meta charset="utf-8"><link rel="stylesheet" href="site.css">
<nav class="contents"><details><search><input><div></div></search></details></nav>
<main><figure id="demo"><a class="paper"></a><figcaption></figcaption></figure></main>
<script src="site.js"></script>"""


@pytest.fixture(scope="module")
def stage(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    write_assets(folder)
    (folder / "index.html").write_text(PAGE, encoding="utf-8")
    page = chromium.new_page(offline=True)
    page.goto((folder / "index.html").as_uri())
    yield page
    page.close()


def use(page, action):
    frames = page.locator("canvas").get_attribute("data-frames")
    action()
    expect(page.locator("canvas")).not_to_have_attribute("data-frames", frames)


def work_a_control(page, live):
    """Take the first control to its last position, on the page and in the live demo alike."""
    on_page, box = page_control(live.controls[0]), page.locator(".live-controls > *").first
    last = on_page.count - 1 if on_page.index != on_page.count - 1 else 0
    if on_page.kind == "slider":
        use(page, lambda: box.get_by_role("slider").press("End" if last else "Home"))
    elif on_page.kind == "menu":
        use(page, lambda: box.locator("select").select_option(index=last))
    else:
        use(page, box.locator("button, [type=checkbox]").nth(-1 if last else 0).click)
    live.receive([{"kind": "set", "control": 0, "to": on_page.index + 1 if last < 0 else last}])


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in DEMOS]
)
def test_a_recording_gives_the_numbers_and_the_picture_of_the_live_demo(stage, name, monkeypatch):
    monkeypatch.setattr("mlcourse_lib.publish.recording.demo_recorder.MOST_STEPS", 4)
    monkeypatch.setattr("mlcourse_lib.publish.recording.demo_recorder.GESTURE_FRAMES", 3)
    recorded, live = DEMOS[name](), DEMOS[name]()
    stage.reload()
    stage.evaluate(
        "recording => playRecording('demo', recording)", record(recorded, frames=10)["wide"]
    )
    canvas = stage.locator("canvas[data-frames]")
    expect(canvas).to_be_visible()
    live.widget()
    if live.controls and page_control(live.controls[0]):
        work_a_control(stage, live)
    if live.player:
        for label in ("Reset", "Step"):
            use(stage, stage.get_by_role("button", name=label, exact=True).click)
            button(live, label).click()

    marks = [mark for _, group in json.loads(live.canvas.frame["marks"]) for mark in group]
    written = "; ".join(mark["text"] for mark in marks if "text" in mark)
    shown = canvas.get_attribute("aria-description")
    assert set(shown.split("; ")) | {""} >= set(written.split("; "))
    drawn = base64.b64decode(canvas.evaluate("canvas => canvas.toDataURL().split(',')[1]"))
    assert disagreement(*(Image.open(io.BytesIO(png)) for png in (drawn, live.picture()))) < 0.002
    if live.pointer_handlers:
        expect(stage.locator("figcaption")).to_contain_text("need Python")
        use(stage, stage.get_by_role("button", name="Watch a recording").click)
    recorded.close()
    live.close()
