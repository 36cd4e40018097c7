"""Works a demo's controls as the browser would, and keeps the frames for `replay.js`."""

import base64
import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.demos.live.page_controls import PageControl, page_control
from mlcourse_lib.publish.recording.marks import Frame, MarkStore
from mlcourse_lib.publish.recording.plan import Plan, Setting

MOST_BYTES = 2_000_000
MOST_STEPS = 1000  # A generator need never end.
SAMPLES = 3
GESTURE_FRAMES = 30
NARROW_SHARE = 3  # A finger needs fewer positions than a mouse.
# The gesture that shows what the pointer does, in fractions of the axes. It is a 2, for the pad.
STROKE = [
    (0.3, 0.68),
    (0.38, 0.8),
    (0.54, 0.83),
    (0.67, 0.72),
    (0.62, 0.52),
    (0.3, 0.2),
    (0.74, 0.2),
]

Run = list[tuple[int, Frame]]  # Each frame with the number of its step.


@dataclass
class LayoutRecording:
    """The frames of a demo's wide or narrow layout. A variant is its state after a button."""

    narrow: bool
    plan: Plan
    geometry: dict[str, Any]
    size: list[int]
    store: MarkStore = field(default_factory=MarkStore)
    variants: list[dict[Setting, Run]] = field(default_factory=list)
    gesture: list[tuple[list[float], Frame]] = field(default_factory=list)


def record(live: LiveFigure, frames: int, most_bytes: int = MOST_BYTES) -> dict[str, str]:
    """Return the packed `wide` recording, and any `narrow` one. The demo is left changed."""
    live.widget()
    with live.canvas.hold_sync():  # No browser is listening.
        recorder = DemoRecorder(live)
        recordings = recorder.record_layouts(frames)
    return {"narrow" if r.narrow else "wide": recorder.pack(r, most_bytes) for r in recordings}


class DemoRecorder:
    """Sends a demo the events that a reader would cause, and stores the frames it draws."""

    def __init__(self, live: LiveFigure) -> None:
        self._live = live
        self._page_controls = {
            k: on_page for k, c in enumerate(live.controls) if (on_page := page_control(c))
        }
        self._start = tuple(on_page.index for on_page in self._page_controls.values())
        self._typed = {
            k: d.widget.value for k, d in self._page_controls.items() if d.kind == "text"
        }
        self._controls = [on_page.describe() for on_page in self._page_controls.values()]
        playback = ("Play", "Step", "Reset") if live.player else ()
        self._buttons = [button for button in live.buttons if button.description not in playback]
        self._variant_after: dict[str, int] = {}

    def record_layouts(self, frames: int) -> list[LayoutRecording]:
        """Record each layout in about `frames` frames.

        A button or a gesture cannot be undone, so those come last, for both layouts at once.
        """
        live, page_controls = self._live, self._page_controls.values()
        whole = Plan(
            positions=tuple(map(_positions, page_controls)),
            start=self._start,
            sliders=tuple(on_page.kind == "slider" for on_page in page_controls),
            steps=1 + max(self._steps()),
        )
        recordings = []
        for narrow in (False, True) if live.canvas.geometry["narrowBelow"] else (False,):
            self._lay_out(narrow)
            share = frames // (1 + len(self._buttons)) // (NARROW_SHARE if narrow else 1)
            size = live.canvas.frame["size"]
            recordings.append(
                LayoutRecording(narrow, whole.within(share), live.canvas.geometry, size)
            )
        self._record_variant(recordings)
        last = recordings[-1]
        for button in self._buttons:
            self._set(self._start)
            button.click()
            self._set(self._start)
            seen, now = [variant[self._start][0][1] for variant in last.variants], self._frame(last)
            self._variant_after[button.description] = seen.index(now) if now in seen else len(seen)
            if now not in seen:
                self._record_variant(recordings)
        for recording in recordings if live.pointer_handlers else ():
            self._record_gesture(recording)
        return recordings

    def pack(self, recording: LayoutRecording, most_bytes: int) -> str:
        """Encode a recording as gzipped JSON in base 64, dropping frames to fit `most_bytes`."""
        plan = recording.plan
        while True:
            text = json.dumps(self._contents(recording, plan), separators=(",", ":"))
            packed = base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode("ascii")
            fewer = plan.within(int(0.9 * plan.frames() * most_bytes / len(packed)))
            if len(packed) <= most_bytes or fewer.frames() >= plan.frames():
                return packed
            plan = fewer

    def _contents(self, recording: LayoutRecording, plan: Plan) -> dict[str, Any]:
        """Return what replay.js reads of a recording, with only the frames that `plan` keeps."""

        def thinned(run: Run) -> Run:
            """Keep the run's planned steps, and its last step."""
            return [*((step, frame) for step, frame in run[:-1] if plan.keeps(step)), run[-1]]

        live = self._live
        variants = [
            {",".join(map(str, setting)): thinned(variant[setting]) for setting in plan.settings()}
            for variant in recording.variants
        ]
        frames = [frame for variant in variants for run in variant.values() for _, frame in run]
        controls = [
            described
            | {
                "positions": list(positions),
                "names": [self._typed[k] if i < 0 else self._name(k, i) for i in positions],
                "keeps": bool(live.player and live.controls[k] in live.player.keep),
            }
            for k, described, positions in zip(
                self._page_controls, self._controls, plan.positions, strict=True
            )
        ]
        return recording.store.export([*frames, *(frame for _, frame in recording.gesture)]) | {
            "alt": live.alt,
            "size": recording.size,
            "geometry": recording.geometry | {"targets": []},
            "controls": controls,
            "together": plan.together or len(controls) < 2,
            "buttons": list(self._variant_after.items()) if len(variants) > 1 else [],
            "interval": live.canvas.interval if live.player else None,
            "variants": variants,
            "gesture": recording.gesture,
            "needsPython": bool(self._typed) or len(self._page_controls) < len(live.controls),
        }

    def _name(self, k: int, index: int) -> str:
        """Return the label of control k at the position `index`."""
        on_page = self._page_controls[k]
        if on_page.kind != "slider":
            return on_page.text(index)
        now = page_control(
            on_page.widget
        )  # A slider's own position is named after its present value.
        assert now
        return now.text(index)

    def _send(self, *events: dict[str, Any]) -> None:
        """Send events to the demo, and raise if its update fails."""
        self._live.receive(list(events))
        if error := self._live.canvas.error:
            raise RuntimeError(f"the demo “{self._live.alt}” failed: {error.splitlines()[-1]}")

    def _lay_out(self, narrow: bool) -> None:
        """Reset the controls, and switch the demo to its narrow or wide layout."""
        self._set(self._start)
        wide_width, narrow_width = self._live.canvas.geometry["widths"]
        pixels = 2 * (narrow_width if narrow else wide_width)
        self._send({"kind": "resize", "pixels": pixels, "narrow": narrow})

    def _set(self, setting: Setting) -> None:
        """Move every control to its position in `setting`, and rewind playback."""
        events = [
            {"kind": "type", "control": k, "to": self._typed[k]}
            if index < 0
            else {"kind": "set", "control": k, "to": index}
            for k, index in zip(self._page_controls, setting, strict=True)
        ]
        self._send(*events, {"kind": "rewind"})

    def _frame(self, recording: LayoutRecording) -> Frame:
        """Store what the demo shows now in the recording, and return that frame."""
        return recording.store.add(self._live.canvas)

    def _steps(self) -> Iterator[int]:
        """Play to the end without drawing, and yield each step's number."""
        yield 0
        player = self._live.player
        for step in range(1, MOST_STEPS if player else 0):
            assert player
            player.advance()
            if player.finished:
                return
            yield step

    def _record_variant(self, recordings: Sequence[LayoutRecording]) -> None:
        """Record every planned setting of the demo in its present state, in each layout."""
        for recording in recordings:
            self._lay_out(recording.narrow)
            recording.variants.append(
                {s: self._record_run(recording, s) for s in recording.plan.settings()}
            )

    def _record_run(self, recording: LayoutRecording, setting: Setting) -> Run:
        """Record one setting: a single frame, or the planned steps of its playback."""
        self._set(setting)
        run = {0: self._frame(recording)}
        if not self._live.player:
            return list(run.items())
        for step in self._steps():
            if step and recording.plan.keeps(step):
                self._send({"kind": "tick"})  # It is paused, so this only draws.
                run[step] = self._frame(recording)
        self._send({"kind": "tick"})
        return list((run | {step: self._frame(recording)}).items())

    def _record_gesture(self, recording: LayoutRecording) -> None:
        """Drag the pointer along STROKE, and record a frame at each position."""
        live = self._live
        for points in live.movable.values():
            points.reset()
        if self._buttons and not live.movable:  # Such as "Clear".
            self._buttons[0].click()
        self._lay_out(recording.narrow)
        left, bottom, right, top = live.canvas.geometry["targets"][0]
        path = np.array(STROKE) * [right - left, top - bottom] + [left, bottom]
        if handles := live.canvas.handles[0]:
            path[0] = min(handles, key=lambda point: float(np.linalg.norm(point - path[0])))
        along = np.cumsum([0, *np.linalg.norm(np.diff(path, axis=0), axis=1)])
        places = np.linspace(0, along[-1], GESTURE_FRAMES)
        for k, place in enumerate(places):
            position = [round(float(np.interp(place, along, side)), 4) for side in path.T]
            event = {"target": 0, "position": position, "shift": False}
            self._send(event | {"kind": "move" if k else "down"})
            recording.gesture.append((position, self._frame(recording)))
        self._send(event | {"kind": "up"})


def _positions(on_page: PageControl) -> Sequence[int]:
    """List the positions of a control that can be recorded."""
    if on_page.kind == "sample":
        return range(on_page.index, on_page.index + SAMPLES)
    return range(min(0, on_page.index), on_page.count)  # Typed text is at position -1.
