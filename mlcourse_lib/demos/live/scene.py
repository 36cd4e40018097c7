"""Splits a figure into still layers, drawn once by matplotlib, and marks that the browser draws.

An artist counts as moving from the first time that it changes. Whatever lies between two moving
artists in the drawing order is one transparent layer, so the stacking is matplotlib's own.
"""

import io
import itertools
import operator
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlcourse_lib.demos.live.recorder import Recorder, Recording, rasterise
from mlcourse_lib.demos.live.reflow import Reflow

MAX_PIXELS = 4096


class Snapshot:
    """An artist's attributes at one moment, to tell later whether it has changed."""

    def __init__(self, artist: Artist) -> None:
        self._artist, self._parts = artist, artist.findobj()
        for part in self._parts:
            part.stale = False
        self._attributes = list(vars(artist).values())

    def changed(self) -> bool:
        """Whether the artist or one of its parts has changed since the snapshot."""
        # Some changes, such as a scatter's `set_array`, rebind an attribute and mark nothing stale.
        return any(part.stale for part in self._parts) or not all(
            map(operator.is_, self._attributes, vars(self._artist).values())
        )


def view_state(ax: Axes) -> tuple[Any, ...]:
    """Return the axes' limits, scales and patch. The patch is new whenever they are cleared."""
    return ax.get_xlim(), ax.get_ylim(), ax.get_xscale(), ax.get_yscale(), ax.patch


class Scene:
    """Tracks which of a figure's artists move, and makes the frames for the browser."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.reflow: Reflow | None = None
        self.stills: dict[str, dict[str, Any]] = {}
        self._moving: WeakSet[Artist] = WeakSet()
        self._layer_starts: WeakSet[Artist] = WeakSet()
        self._views: dict[Axes, tuple[Any, ...]] = {}
        self._snapshots: dict[Artist, Snapshot] = {}
        self._recordings: dict[Artist, Recording] = {}
        self._layers: dict[tuple[Artist, ...], str] = {}
        self._names = map(str, itertools.count())
        self._recorder = Recorder(figure)

    @contextmanager
    def noting_changes(self) -> Iterator[None]:
        """Count as moving whatever the block changes or adds."""
        self._take_snapshots()
        yield
        self._note_changes()

    @contextmanager
    def ignoring_changes(self) -> Iterator[None]:
        """Ignore what the block does to the artists, as drawing them all marks many as stale."""
        if self._views:
            self._note_changes()
        yield
        self._take_snapshots()

    def fix_layout(self) -> None:
        """Lay the figure out once, so that nothing shifts when a title changes."""
        with self.ignoring_changes():
            self.reflow = self.reflow or Reflow(self.figure)
            self._lay_out()

    def resize(self, pixels: int, narrow: bool) -> None:
        """Draw this many pixels wide from now on, and in that layout if the figure has it."""
        assert self.reflow, "The layout has not been fixed yet."
        with self.ignoring_changes():
            if self.reflow.narrow != (narrow and self.reflow.possible):
                self.reflow.use(narrow)
                self._lay_out()
            self.figure.set_dpi((min(pixels, MAX_PIXELS) + 0.01) / self.figure.get_figwidth())
        self._recorder = Recorder(self.figure)
        self._recordings, self._layers = {}, {}

    def _lay_out(self) -> None:
        """Run the layout engine, switch it off, and remember each axes' view."""
        self.figure.draw_without_rendering()
        self.figure.set_layout_engine("none")
        self._views = {ax: view_state(ax) for ax in self.figure.findobj(Axes)}

    def frame(self) -> dict[str, Any]:
        """Return the frame to draw: its size, JSON [offset, marks] pairs, arrays and glyphs."""
        self._moving.update(ax for ax, seen in self._views.items() if view_state(ax) != seen)
        order = self._note_changes()
        layers: dict[tuple[Artist, ...], str] = {}
        recordings: dict[Artist, Recording] = {}
        entries, offset = [], 0
        for run in self._runs(order):
            if run[0] in self._moving:
                marks, data, _ = recordings[run[0]] = self._record(run[0])
                entries.append(f"[{offset},{marks}]")
                offset += len(data)
            else:
                layers[run] = self._layers.get(run) or self._draw_layer(run)
                entries.append(f'[0,[{{"still":"{layers[run]}"}}]]')
        self._layers, self._recordings = layers, recordings
        self._snapshots = {artist: self._snapshots[artist] for artist in order}
        self.stills = {name: self.stills[name] for name in layers.values() if name in self.stills}
        return {
            "size": [int(side) for side in self.figure.bbox.size],
            "marks": f"[{','.join(entries)}]",
            "data": b"".join(recording.data for recording in recordings.values()),
            "glyphs": {k: svg for part in recordings.values() for k, svg in part.glyphs.items()},
        }

    def _take_snapshots(self) -> None:
        """Remember every artist's present state."""
        self._snapshots = {artist: Snapshot(artist) for artist in self._order(self.figure)}

    def _note_changes(self) -> list[Artist]:
        """Count new and changed artists as moving. Returns all artists in drawing order."""
        order = list(self._order(self.figure))
        for artist in order:
            if artist not in self._snapshots or self._snapshots[artist].changed():
                self._moving.add(artist)
                self._recordings.pop(artist, None)
        return order

    def _order(self, parent: Figure | Axes) -> Iterator[Artist]:
        """Yield the artists in drawing order. Axes whose view moves count as one artist."""
        hidden: list[Artist] = [parent.patch]
        if isinstance(parent, Axes) and not (parent.axison and parent.get_frame_on()):
            hidden += parent.spines.values()
            hidden += [] if parent.axison else [parent.xaxis, parent.yaxis]
        else:
            yield parent.patch
        for child in sorted(parent.get_children(), key=Artist.get_zorder):
            if child in hidden or not child.get_visible() and isinstance(child, Axes):
                continue
            if isinstance(child, Axes) and child.name != "3d" and child not in self._moving:
                yield from self._order(child)
            else:
                yield child

    def _runs(self, order: Sequence[Artist]) -> list[tuple[Artist, ...]]:
        """Split the artists into runs: each moving artist alone, and still ones in groups.

        A cut stays where it was made, so an artist that comes and goes costs no redrawing.
        """
        runs: list[list[Artist]] = []
        for artist in order:
            if not runs or runs[-1][0] in self._moving:
                self._layer_starts.add(artist)
            if artist in self._moving or artist in self._layer_starts:
                runs.append([])
            runs[-1].append(artist)
        return [tuple(run) for run in runs]

    def _record(self, artist: Artist) -> Recording:
        """Return a moving artist's marks, which are recorded again only after a change."""
        if artist in self._recordings:
            return self._recordings[artist]
        recording = self._recorder.record(artist)
        self._snapshots[artist] = Snapshot(artist)
        return recording

    def _draw_layer(self, run: Sequence[Artist]) -> str:
        """Draw still artists as one PNG in `stills`, and return the layer's name."""
        name = next(self._names)
        if drawn := rasterise(self.figure, run):
            image, corner = drawn
            file = io.BytesIO()
            image.save(file, "png", compress_level=1)
            self.stills = {**self.stills, name: {"image": file.getvalue(), "corner": corner}}
        self._snapshots.update({artist: Snapshot(artist) for artist in run})
        return name
