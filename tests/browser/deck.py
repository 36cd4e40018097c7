"""A small lecture with every kind of control, and a check of slides that any browser can run."""

import psutil
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.browser import harness

SCREENS = [(1024, 768), (1920, 1080)]
SHOWN = ".slide:not([inert])"
CONTROLS_TO_CLICK = ["[type=range]", ".live-readout", "[aria-pressed]", "[type=checkbox]"]
CONTROLS_TO_CLICK += ["[aria-label=Word]", ".live-control:last-child button", ".live-target"]
CONTROLS_TO_CLICK += [".widget-text input"]

CONTROLS = """
live = LiveFigure("Every control", size=(7, 2.5))
height = live.slider("Height", 0, 10, value=5)
live.choice("Few", ["one", "two"]), live.choice("Many", list("abcdefp")), live.checkbox("Tick")
live.text("Word", "cat", ["dog"]), live.new_sample(), live.button("Press")(lambda: None)
live.control(ipywidgets.Text(description="Foreign"))
live.drag_points(live.axes, [[0.5, 0.5]])
live.on_update(lambda: live.axes.set_title(f"Height {height.value}"))
live
"""
SETUP = """
import ipywidgets, numpy as np
from IPython.display import Audio
from mlcourse_lib.demos import LiveFigure
"""
WIDE = " + ".join(rf"\Sigma_{{{k}}}" for k in range(18)) + r" x^\top"

# Turns through the whole deck, and says what is cut off, too small or in the wrong place.
FAULTS = """async () => {
  const press = key =>
    document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
  const frame = () => new Promise(requestAnimationFrame);
  const faults = [];
  press('Home');
  for (let place = null; place !== location.hash; press('PageDown')) {
    place = location.hash;
    await frame(); await document.fonts.ready; await frame();
    const slide = document.querySelector('.slide:not([inert])');
    const fault = what => faults.push(`${place} ${what}: ${slide.innerText.trim().slice(0, 50)}`);
    const footer = document.querySelector('.lecture-nav').getBoundingClientRect().top;
    const content = slide.firstChild.getBoundingClientRect();
    if (content.top < 0 || content.bottom > footer + 1) fault('too high');
    for (const part of slide.querySelectorAll('mjx-math, table, pre, img, canvas, .live-control')) {
      const box = part.getBoundingClientRect();
      if (!box.width || !part.checkVisibility({visibilityProperty: true})) continue;
      const cut = box.left < content.left - 1 || box.right > content.right + 1;
      if (cut || part.matches('pre') && part.scrollWidth > part.clientWidth + 1) fault('too wide');
      const size = slide.style.getPropertyValue('--scale') * (part.style.zoom || 1);
      if (part.matches('mjx-math, table, pre') && size < 0.55) fault(`${part.tagName} at ${size}`);
    }
    if (slide.style.getPropertyValue('--scale') < 0.6) fault('small');
    if (slide.querySelector('mjx-merror, [data-failed]')) fault('an error');
  }
  return [...new Set(faults)];
}"""
READY = """() => document.querySelector('mjx-container') && document.querySelector('.slide')
  && [...document.querySelectorAll('.slide [class*=live-still-]')].every(p => !p.offsetHeight)
  && [...document.querySelectorAll('.slide canvas')].every(
    canvas => canvas.dataset.frames || canvas.closest('.presenter-next'))"""


def cell(kind, source, code=False):
    made = (new_code_cell if code else new_markdown_cell)(source)
    made.metadata["slideshow"] = {"slide_type": kind}
    return made


def write_deck(root):
    """1 a title, 2 controls, 3 a clip, 4 a prediction, 5 a wide formula, 6 too many lines."""
    lesson = root / "course" / "01_regression.ipynb"
    titled = cell("slide", "## 1. Controls")
    titled.metadata.slideshow["title"] = "A control <moves> the picture"
    harness.write_notebook(
        lesson,
        [
            cell("slide", r"# The cost $J = \frac{1}{2n} \lVert Xw - y \rVert^2$"),
            cell("skip", "Prose for the reader, on $x^2$."),
            cell("skip", SETUP + "open('runs.txt', 'a').write('run ');", code=True),
            titled,
            cell("-", CONTROLS, code=True),
            cell("slide", "Audio(np.sin(np.arange(800_000) / 3), rate=8000)", code=True),
            cell(
                "slide",
                "**Predict.** Six sevens?\n\n<details><summary>Answer</summary>Guess.</details>",
            ),
            cell("-", "print(6 * 7)", code=True),
            cell("slide", f"$${WIDE}$$"),
            cell("slide", "\n\n".join(f"Line {k}." for k in range(24))),
        ],
    )
    return lesson


def kernels(server):
    processes = psutil.Process(server.pid).children(recursive=True)
    return [
        p.pid for p in processes if p.status() != "zombie" and "ipykernel_launcher" in p.cmdline()
    ]
