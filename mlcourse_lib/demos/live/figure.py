"""A matplotlib figure that follows its controls and the pointer."""

import io
import traceback
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import ipywidgets as widgets
import numpy as np
from IPython.display import publish_display_data
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mlcourse_lib.demos.live.canvas import Canvas, close_on_rerun, close_widget
from mlcourse_lib.demos.live.controls import Controls
from mlcourse_lib.demos.live.outputs import outputs
from mlcourse_lib.demos.live.page_controls import page_control
from mlcourse_lib.demos.live.playback import Playback
from mlcourse_lib.demos.live.pointer import Pointer, Points, Sketch
from mlcourse_lib.demos.live.quiet import hide_busy_status
from mlcourse_lib.demos.live.reflow import LEAST_SCALE, NARROW_INCHES
from mlcourse_lib.demos.live.scene import Scene
from mlcourse_lib.plots.night import night_shape
from mlcourse_lib.plots.style import apply_settings

CSS_DPI = 96

Function = TypeVar("Function", bound=Callable[..., Any])

shown_figures: "WeakValueDictionary[str, LiveFigure]" = WeakValueDictionary()  # By the canvas's id.


class LiveFigure(Controls):
    """Draw on `axes` once, add controls, and give `on_update` a function that changes artists.

    `alt` describes the picture to a reader who cannot see it. `size` is in inches. The rows,
    columns and other keywords go to `Figure.subplots`, and `axes` is what that returns.
    """

    def __init__(
        self,
        alt: str,
        nrows: int = 1,
        ncols: int = 1,
        size: tuple[float, float] = (9, 3.8),
        **subplots: Any,
    ) -> None:
        super().__init__(
            on_change=lambda control: self._respond(partial(self._request_restart, control))
        )
        apply_settings()
        self.alt = alt
        # Made without pyplot, which would keep the figure alive and show it a second time.
        self.figure = Figure(figsize=size, dpi=2 * CSS_DPI)
        self._agg = FigureCanvasAgg(self.figure)
        self.axes: Any = self.figure.subplots(nrows, ncols, **subplots)
        self.buttons: list[widgets.Button] = []
        self.pointer_handlers: dict[Axes, Callable[[Pointer], None]] = {}
        self.player: Playback | None = None
        self.movable: dict[Axes, Points] = {}
        self.canvas = Canvas(alt=alt)
        self.canvas.still = f"live-still-{self.canvas.model_id}"
        self.canvas.on_msg(
            lambda _canvas, batch, _buffers: self.receive(batch["events"], batch["batch"])
        )
        self._scene = Scene(self.figure)
        self._update: Callable[[], None] = lambda: None
        self._responding = False
        self._restart_requested = False
        self._actions: dict[widgets.Button, Sequence[Callable[[], None]]] = {}
        self._box: widgets.DOMWidget | None = None

    def on_update(self, update: Function) -> Function:
        """Decorator: run this now, and again after each change, click, drag or step."""
        self._update = update
        with self._scene.noting_changes():
            update()
        return update

    def button(self, label: str) -> Callable[[Function], Function]:
        """Decorator: run this, and then the update, when the button is pressed."""

        def register(action: Function) -> Function:
            self._add_button(widgets.Button(description=label), action, self._request_restart)
            return action

        return register

    def playback(
        self, interval: float = 0.05, keep: Sequence[widgets.Widget] = ()
    ) -> Callable[[Function], Function]:
        """Decorator: Play, Step and Reset for a generator that yields once for each picture.

        Steps come at least `interval` seconds apart. A button, the pointer or any control that is
        not in `keep` starts the generator afresh.
        """

        def register(run: Function) -> Function:
            steps: Callable[[], Iterator[object]] = run
            with self._scene.noting_changes():
                self.player = player = Playback(steps, keep)
            self.canvas.interval = interval
            self._add_button(player.button, player.toggle)
            self._add_button(widgets.Button(description="Step"), player.step)
            self._add_button(widgets.Button(description="Reset"), player.rewind)
            return run

        return register

    def on_pointer(self, ax: Axes) -> Callable[[Function], Function]:
        """Decorator: give this each `Pointer` of a gesture that begins in `ax`."""

        def register(handler: Function) -> Function:
            self.pointer_handlers[ax] = handler
            return handler

        return register

    def drag_points(self, ax: Axes, xy: ArrayLike, add: bool = False) -> Points:
        """Let the reader drag a copy of these points and, with `add`, click to add more."""
        points = self.movable[ax] = Points(ax, np.array(xy, dtype=float).reshape(-1, 2), add)
        self.pointer_handlers[ax] = points.handle
        return points

    def sketch(self, ax: Axes, pixels: ArrayLike, brush: float = 1.2) -> Sketch:
        """Let the reader draw on `pixels`, as `ax.imshow` shows them. `brush` is a radius."""
        sketch = Sketch(np.array(pixels, dtype=float), brush)
        self.pointer_handlers[ax] = sketch.handle
        return sketch

    def point(self, ax: Axes, *pointers: Pointer) -> None:
        """Do what the browser does when the reader makes this gesture in `ax`."""
        self._respond(*(partial(self._handle_pointer, ax, pointer) for pointer in pointers))

    def receive(self, events: list[dict[str, Any]], batch: str = "") -> None:
        """Handle all that happened in the browser since the last batch, and draw once."""
        with self.canvas.hold_sync():
            self.canvas.answered = batch
            if events:
                self._respond(*(partial(self._handle_event, event) for event in events))

    def picture(self) -> bytes:
        """Return the present state as a PNG, drawn wholly by matplotlib."""
        file = io.BytesIO()
        with self._scene.ignoring_changes():
            self._agg.print_png(file)
        return file.getvalue()

    def widget(self) -> widgets.DOMWidget:
        """Return the widget to display. From now on each change is sent to the browser."""
        if self._box is None:
            hide_busy_status()
            self._scene.fix_layout()
            others = [control for control in self.controls if not page_control(control)]
            self._box = widgets.VBox([*others, self.canvas]) if others else self.canvas
            with self.canvas.hold_sync():
                self._send_geometry()
                self._send_frame()
        return self._box

    def close(self) -> None:
        """Free the widgets and the figure, since IPython's `Out` keeps this object alive."""
        shown_figures.pop(self.canvas.model_id, None)
        for widget in {self._box or self.canvas, self.canvas, *self.controls, *self.buttons}:
            close_widget(widget)
        vars(self).clear()

    def _ipython_display_(self) -> None:
        """Show the demo under the running cell. IPython calls this."""
        if not vars(self):
            print("This demo has been closed. Call its function again.")
            return
        close_on_rerun(self.close)
        shown_figures[self.canvas.model_id] = self
        for output in outputs(self.widget(), self.canvas, self.picture()):
            publish_display_data(**output)

    def _add_button(self, button: widgets.Button, *actions: Callable[[], None]) -> None:
        """Add a button that runs these actions and then the update."""
        self.buttons.append(button)
        self._actions[button] = actions
        button.on_click(lambda _: self._respond(*actions))

    def _request_restart(self, control: widgets.Widget | None = None) -> None:
        """Note that playback must restart, unless the changed `control` is one that it keeps."""
        if self.player is not None and control not in self.player.keep:
            self._restart_requested = True

    def _restart_if_requested(self) -> None:
        """Restart playback, once for all the requests since the last restart."""
        if self._restart_requested and self.player:
            self._restart_requested = False
            self.player.reset()

    def _handle_pointer(self, ax: Axes, pointer: Pointer) -> None:
        """Pass a pointer event to the handler of `ax`, and ask playback to restart."""
        self.pointer_handlers[ax](pointer)
        self._request_restart()

    def _handle_event(self, event: dict[str, Any]) -> None:
        """Apply one event from the browser: a tick, a resize, a control or the pointer."""
        kind = event["kind"]
        if kind == "tick":
            self._restart_if_requested()
            if self.player and self.player.playing:
                self.player.advance()
        elif kind == "rewind":
            self._request_restart()
        elif kind == "resize":
            self._scene.resize(event["pixels"], event["narrow"])
            self._send_geometry()
        elif kind == "press":
            self._restart_if_requested()
            for action in self._actions[self.buttons[event["control"] - len(self.controls)]]:
                action()
        elif kind in ("set", "type"):
            control = self.controls[event["control"]]
            before, on_page = control.value, page_control(control)
            assert on_page, "The page draws only controls that it knows."
            (on_page.move if kind == "set" else on_page.type)(event["to"])
            if control.value is not before:
                self._request_restart(control)
        else:
            ax = list(self.pointer_handlers)[event["target"]]
            x, y = (self.figure.transFigure - ax.transData).transform(event["position"])
            self._handle_pointer(ax, Pointer(kind, float(x), float(y), event["shift"]))

    def _respond(self, *actions: Callable[[], None]) -> None:
        """Run the actions, then the update, and send the picture or else the error."""
        if self._responding:  # An action has set a control, and one update will do for both.
            return
        self._responding = True
        with self.canvas.hold_sync():
            try:
                for action in actions:
                    action()
                self._restart_if_requested()
                self._update()
                if self._box:
                    self._send_frame()
                self.canvas.error = ""
            except Exception:
                if self.player:
                    self.player.set_playing(False)
                if not self._box:  # There is no canvas to show it on.
                    raise
                self.canvas.error = traceback.format_exc()
                self._send_controls()
            finally:
                self.canvas.playing = bool(self.player and self.player.playing)
                self._responding = False

    def _send_geometry(self) -> None:
        """Send the figure's widths, and the boxes that take the pointer, to the browser."""
        reflow = self._scene.reflow
        assert reflow, "The layout has not been fixed yet."
        wide = reflow.wide_inches * CSS_DPI
        narrow_below = max(LEAST_SCALE * wide, NARROW_INCHES * CSS_DPI) if reflow.possible else 0
        self.canvas.geometry = {
            "width": float(self.figure.get_figwidth()) * CSS_DPI,
            "widths": [wide, NARROW_INCHES * CSS_DPI],
            "narrow": reflow.narrow,
            "narrowBelow": narrow_below,
            "targets": [
                list(map(float, ax.get_position().extents)) for ax in self.pointer_handlers
            ],
            "night": night_shape(self.figure),
        }

    def _send_frame(self) -> None:
        """Send the present picture, the movable points and the controls to the browser."""
        self.canvas.frame = self._scene.frame()
        self.canvas.stills = self._scene.stills
        self.canvas.handles = [
            self.movable[ax].on_figure() if ax in self.movable else []
            for ax in self.pointer_handlers
        ]
        self._send_controls()

    def _send_controls(self) -> None:
        """Send the state of every control and button to the browser."""
        page_controls = [
            on_page and on_page.describe() for on_page in map(page_control, self.controls)
        ]
        buttons = [
            {"kind": "button", "label": button.description, "primary": bool(button.button_style)}
            for button in self.buttons
        ]
        self.canvas.controls = [*page_controls, *buttons]
