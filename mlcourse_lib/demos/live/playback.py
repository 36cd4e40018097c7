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
        """Run the generator to its next `yield`, and stop playing if it has ended."""
        self.finished = next(self._steps, _FINISHED) is _FINISHED
        if self.finished:
            self.set_playing(False)

    def set_playing(self, playing: bool) -> None:
        """Start or stop playing, and label the button to match."""
        self.playing = playing
        self.button.description = "Pause" if playing else "Play"

    def toggle(self) -> None:
        """Switch between playing and paused. A finished run starts again."""
        if self.finished:
            self.reset()
        self.set_playing(not self.playing)

    def step(self) -> None:
        """Pause, and advance by one picture."""
        self.set_playing(False)
        self.advance()

    def rewind(self) -> None:
        """Pause, and go back to the first picture."""
        self.set_playing(False)
        self.reset()
