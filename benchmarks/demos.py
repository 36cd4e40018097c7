"""Slider to new picture in JupyterLab and Chromium, at 2x pixel ratio: live against `interact`.

Both sides run the same demo code and give a picture with the same number of pixels. The `interact`
side keeps its figure between moves and only shows it again, which is the most that it can save.
A demo with no slider, or with playback, gets a slider that takes one step or makes one gesture.

    python benchmarks/demos.py [--only regression] [--moves 3]
"""

import argparse
import itertools
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import ipywidgets as widgets
from IPython.display import display
from playwright.sync_api import Page, expect

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT))

from mlcourse_lib.demos import LiveFigure, Pointer  # noqa: E402
from mlcourse_lib.demos.live.catalogue import find_demos  # noqa: E402
from tests.browser import harness  # noqa: E402
from tests.demos.driving import settings  # noqa: E402

MEDIAN_GOAL, LEAST_GOAL = 8, 3
SLIDERS = (widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider, widgets.SelectionSlider)

# Milliseconds from moving the slider until the new picture has been painted; null if none comes.
TIME_MOVE = """async (side, fraction) => {
  const range = side.querySelector('input[type=range]');
  const slider = side.querySelector('.timed .noUi-target')?.noUiSlider ?? {
    options: {range: {min: 0, max: +range.max}},
    get: () => range.value,
    set: to => { range.value = to; range.dispatchEvent(new Event('input')); },
  };
  const {min, max} = slider.options.range;
  const before = slider.get();
  const picture = () => side.querySelector('canvas[data-frames], img');
  const state = () => picture()?.dataset.frames ?? picture()?.src;
  const old = state();
  let watcher;
  const changed = new Promise(resolve => {
    watcher = new MutationObserver(() => state() && state() !== old && resolve(true));
    watcher.observe(side, {subtree: true, childList: true, attributeFilter: ['data-frames']});
    setTimeout(resolve, 5000, false);
  });
  const start = performance.now();
  slider.set(min + fraction * (max - min));
  const arrived = slider.get() !== before && await changed;
  watcher.disconnect();
  if (!arrived) return null;
  await picture().decode?.();
  await new Promise(painted => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}"""


def stand_in(live: LiveFigure) -> Callable[[float], None]:
    """The demo's main action, as a function of a slider's position from 0 to 1."""
    if player := live.player:
        return lambda _: player.reset() if player.finished else player.advance()
    if live.pointer_handlers:
        ax, handle = next(iter(live.pointer_handlers.items()))

        def drag(at: float) -> None:
            start, end = (ax.transAxes - ax.transData).transform([(0.5, 0.5), (at, 3 * at % 1)])
            for kind, place in [("down", start), ("move", end), ("up", end)]:
                handle(Pointer(kind, *place))

        return drag
    if live.controls:
        control = live.controls[0]
        trait, values = settings(live, control)
        turns = itertools.cycle(live.examples.get(control, values))
        return lambda _: setattr(control, trait, next(turns))
    return lambda _: live.buttons[0].click()


def timed_slider(live: LiveFigure) -> widgets.Widget:
    """The demo's first slider, or a new one before it that stands in for its main action."""
    slider = next((control for control in live.controls if isinstance(control, SLIDERS)), None)
    if slider is None or live.player:
        act, slider = stand_in(live), widgets.FloatSlider(min=0, max=1, step=0.001)
        slider.observe(lambda change: act(change.new), "value")
        live.control(slider)
        live.controls.insert(0, live.controls.pop())
        if live.player:
            live.player.keep = [*live.player.keep, slider]
    return slider.add_class("timed")


def show_pairs(names: list[str]) -> None:
    """In the kernel: a button that shows the next demo twice, live and under `interact`."""
    demos, waiting = find_demos(), iter(names)
    stage, advance = widgets.VBox(), widgets.Button(description="Next demo")

    def show_next(_: object) -> None:
        name = next(waiting)
        live, plain = demos[name](), demos[name]()
        timed_slider(live)
        # Displaying a figure is what `plt.show()` does in a notebook. The demo's update has
        # already run by then, as it observes the same slider.
        usual = widgets.interactive(lambda value: display(plain.figure), value=timed_slider(plain))
        plain.figure.set_dpi(plain.figure.dpi / 2)  # The inline back end doubles it again.
        usual.update()
        sides = {"live": widgets.VBox([live.widget()]), "usual": usual}
        stage.children = [
            side.add_class(f"{kind}-{name.replace('.', '-')}") for kind, side in sides.items()
        ]

    advance.on_click(show_next)
    display(advance, stage)


def measure(page: Page, name: str, moves: int) -> tuple[float, float]:
    """Median milliseconds, live and under `interact`, over the same moves taken in turn."""
    page.get_by_role("button", name="Next demo").click()
    sides = [page.locator(f".{kind}-{name.replace('.', '-')}") for kind in ("live", "usual")]
    for side in sides:
        expect(side.locator("canvas[data-frames], img")).to_be_visible()
    page.wait_for_timeout(200)  # The canvas may ask for another size.
    pairs = []
    for move in range(3 * moves):
        fraction = (0.2 + 0.618 * move) % 1  # Spread over the range, and never the same twice.
        times = {}
        for index in (0, 1) if move % 2 else (1, 0):
            page.wait_for_timeout(80)
            times[index] = sides[index].evaluate(TIME_MOVE, fraction)
        if times[0] and times[1] and move:  # The first move warms both sides up.
            pairs.append((times[0], times[1]))
        if len(pairs) == moves:
            break
    if not pairs:
        sys.exit(f"{name}: the picture never changed")
    live, usual = map(statistics.median, zip(*pairs, strict=True))
    return live, usual


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", default=[""], help="parts of demos' names")
    parser.add_argument("--moves", type=int, default=3, help="timed moves for each demo")
    arguments = parser.parse_args()
    names = [name for name in find_demos() if any(part in name for part in arguments.only)]
    if not names or not harness.find_chromium():
        sys.exit("This needs Chromium on PATH." if names else "No demo has such a name.")
    cell = (
        f"import sys; sys.path.insert(0, {str(CHECKOUT)!r})\n"
        "from benchmarks.demos import show_pairs; from mlcourse_lib import plots\n"
        f"plots.use_style(); show_pairs({names})"
    )
    speedups = []
    with tempfile.TemporaryDirectory() as folder, harness.launch_chromium() as browser:
        harness.write_notebook(Path(folder) / "course" / "timing.ipynb", [cell])
        with harness.serve(Path(folder), "lab") as server:
            page = harness.new_page(browser, height=1500)
            harness.open_notebook(page, server, "course/timing.ipynb")
            harness.run_all(page)
            print(f"{'demo':40}{'live ms':>9}{'interact ms':>13}{'speed-up':>10}")
            for name in names:
                live, usual = measure(page, name, arguments.moves)
                speedups.append(usual / live)
                print(f"{name:40}{live:9.0f}{usual:13.0f}{speedups[-1]:9.1f}x", flush=True)
    least, median = min(speedups), statistics.median(speedups)
    print(f"{len(names)} demos: least speed-up {least:.1f}x, median {median:.1f}x")
    sys.exit(median < MEDIAN_GOAL or least < LEAST_GOAL)


if __name__ == "__main__":
    main()
