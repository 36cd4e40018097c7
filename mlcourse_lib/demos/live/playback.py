"""Play, pause, step and reset for an algorithm written as a generator."""

from collections.abc import Callable, Iterator, Sequence

from ipywidgets import Button, Widget

_FINISHED = object()


class Playback:
    """Runs a generator one `yield` at a time. The browser is the clock, so no timer runs here."""

    def __init__(self, run: Callable[[], Iterator[object]], keep: Sequence[Widget]) -> None:
        self._run, self.keep = run, keep
        self.playing = False
        self.button = Button(description="Play", button_style="primary")
        self.reset()

    def reset(self) -> None:
        """Go back to the first picture, and keep playing if it was."""
        self._steps = self._run()
        self.advance()

    def advance(self) -> None:
        self.finished = next(self._steps, _FINISHED) is _FINISHED
        if self.finished:
            self.set_playing(False)

    def set_playing(self, playing: bool) -> None:
        self.playing = playing
        self.button.description = "Pause" if playing else "Play"

    def toggle(self) -> None:
        if self.finished:
            self.reset()
        self.set_playing(not self.playing)

    def step(self) -> None:
        self.set_playing(False)
        self.advance()

    def rewind(self) -> None:
        self.set_playing(False)
        self.reset()
