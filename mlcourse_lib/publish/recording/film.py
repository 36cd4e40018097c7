"""Works a demo's controls as the browser would, and keeps the frames for `replay.js`."""

import base64
import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.demos.live.dials import Dial, dial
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
class Reel:
    """The frames of one layout. A scene is what the demo is like after one of its buttons."""

    narrow: bool
    plan: Plan
    geometry: dict[str, Any]
    size: list[int]
    store: MarkStore = field(default_factory=MarkStore)
    scenes: list[dict[Setting, Run]] = field(default_factory=list)
    gesture: list[tuple[list[float], Frame]] = field(default_factory=list)


def record(live: LiveFigure, frames: int, most_bytes: int = MOST_BYTES) -> dict[str, str]:
    """The `wide` recording, and the `narrow` one if it has that layout. This uses the demo up."""
    live.widget()
    with live.canvas.hold_sync():  # No browser is listening.
        camera = Camera(live)
        reels = camera.shoot(frames)
    return {"narrow" if r.narrow else "wide": camera.pack(r, most_bytes) for r in reels}


class Camera:
    def __init__(self, live: LiveFigure) -> None:
        self._live = live
        self._dials = {k: turned for k, c in enumerate(live.controls) if (turned := dial(c))}
        self._start = tuple(turned.index for turned in self._dials.values())
        self._typed = {k: d.widget.value for k, d in self._dials.items() if d.kind == "text"}
        self._controls = [turned.describe() for turned in self._dials.values()]
        playback = ("Play", "Step", "Reset") if live.player else ()
        self._buttons = [button for button in live.buttons if button.description not in playback]
        self._scene_after: dict[str, int] = {}

    def shoot(self, frames: int) -> list[Reel]:
        """A button or a gesture cannot be undone, so those come last, for both layouts at once."""
        live, dials = self._live, self._dials.values()
        whole = Plan(
            positions=tuple(map(_positions, dials)),
            start=self._start,
            sliders=tuple(turned.kind == "slider" for turned in dials),
            steps=1 + max(self._steps()),
        )
        reels = []
        for narrow in (False, True) if live.canvas.geometry["narrowBelow"] else (False,):
            self._lay_out(narrow)
            share = frames // (1 + len(self._buttons)) // (NARROW_SHARE if narrow else 1)
            size = live.canvas.frame["size"]
            reels.append(Reel(narrow, whole.within(share), live.canvas.geometry, size))
        self._shoot_scene(reels)
        last = reels[-1]
        for button in self._buttons:
            self._set(self._start)
            button.click()
            self._set(self._start)
            seen, now = [scene[self._start][0][1] for scene in last.scenes], self._frame(last)
            self._scene_after[button.description] = seen.index(now) if now in seen else len(seen)
            if now not in seen:
                self._shoot_scene(reels)
        for reel in reels if live.pointer_handlers else ():
            self._shoot_gesture(reel)
        return reels

    def pack(self, reel: Reel, most_bytes: int) -> str:
        """Gzipped JSON in base 64, with fewer frames if that is what it takes."""
        plan = reel.plan
        while True:
            text = json.dumps(self._contents(reel, plan), separators=(",", ":"))
            packed = base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode("ascii")
            fewer = plan.within(int(0.9 * plan.frames() * most_bytes / len(packed)))
            if len(packed) <= most_bytes or fewer.frames() >= plan.frames():
                return packed
            plan = fewer

    def _contents(self, reel: Reel, plan: Plan) -> dict[str, Any]:
        def thinned(run: Run) -> Run:
            return [*((step, frame) for step, frame in run[:-1] if plan.keeps(step)), run[-1]]

        live = self._live
        scenes = [
            {",".join(map(str, setting)): thinned(scene[setting]) for setting in plan.settings()}
            for scene in reel.scenes
        ]
        frames = [frame for scene in scenes for run in scene.values() for _, frame in run]
        controls = [
            described
            | {
                "positions": list(positions),
                "names": [self._typed[k] if i < 0 else self._name(k, i) for i in positions],
                "keeps": bool(live.player and live.controls[k] in live.player.keep),
            }
            for k, described, positions in zip(
                self._dials, self._controls, plan.positions, strict=True
            )
        ]
        return reel.store.export([*frames, *(frame for _, frame in reel.gesture)]) | {
            "alt": live.alt,
            "size": reel.size,
            "geometry": reel.geometry | {"targets": []},
            "controls": controls,
            "together": plan.together or len(controls) < 2,
            "buttons": list(self._scene_after.items()) if len(scenes) > 1 else [],
            "interval": live.canvas.interval if live.player else None,
            "scenes": scenes,
            "gesture": reel.gesture,
            "needsPython": bool(self._typed) or len(self._dials) < len(live.controls),
        }

    def _name(self, k: int, index: int) -> str:
        turned = self._dials[k]
        if turned.kind != "slider":
            return turned.text(index)
        now = dial(turned.widget)  # A slider's own position is named after its present value.
        assert now
        return now.text(index)

    def _send(self, *events: dict[str, Any]) -> None:
        self._live.receive(list(events))
        if error := self._live.canvas.error:
            raise RuntimeError(f"the demo “{self._live.alt}” failed: {error.splitlines()[-1]}")

    def _lay_out(self, narrow: bool) -> None:
        self._set(self._start)
        pixels = 2 * self._live.canvas.geometry["widths"][narrow]
        self._send({"kind": "resize", "pixels": pixels, "narrow": narrow})

    def _set(self, setting: Setting) -> None:
        events = [
            {"kind": "type", "control": k, "to": self._typed[k]}
            if index < 0
            else {"kind": "set", "control": k, "to": index}
            for k, index in zip(self._dials, setting, strict=True)
        ]
        self._send(*events, {"kind": "rewind"})

    def _frame(self, reel: Reel) -> Frame:
        return reel.store.add(self._live.canvas)

    def _steps(self) -> Iterator[int]:
        """Plays to the end without drawing, and counts the steps."""
        yield 0
        player = self._live.player
        for step in range(1, MOST_STEPS if player else 0):
            assert player
            player.advance()
            if player.finished:
                return
            yield step

    def _shoot_scene(self, reels: Sequence[Reel]) -> None:
        for reel in reels:
            self._lay_out(reel.narrow)
            reel.scenes.append({s: self._shoot_run(reel, s) for s in reel.plan.settings()})

    def _shoot_run(self, reel: Reel, setting: Setting) -> Run:
        self._set(setting)
        run = {0: self._frame(reel)}
        if not self._live.player:
            return list(run.items())
        for step in self._steps():
            if step and reel.plan.keeps(step):
                self._send({"kind": "tick"})  # It is paused, so this only draws.
                run[step] = self._frame(reel)
        self._send({"kind": "tick"})
        return list((run | {step: self._frame(reel)}).items())

    def _shoot_gesture(self, reel: Reel) -> None:
        live = self._live
        for points in live.movable.values():
            points.reset()
        if self._buttons and not live.movable:  # Such as "Clear".
            self._buttons[0].click()
        self._lay_out(reel.narrow)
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
            reel.gesture.append((position, self._frame(reel)))
        self._send(event | {"kind": "up"})


def _positions(turned: Dial) -> Sequence[int]:
    if turned.kind == "sample":
        return range(turned.index, turned.index + SAMPLES)
    return range(min(0, turned.index), turned.count)  # Typed text is at position -1.
