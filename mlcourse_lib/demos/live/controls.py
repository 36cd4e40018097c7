"""The labelled controls of a demo."""

from collections.abc import Callable, Mapping, Sequence
from math import floor, log10
from typing import Any

import ipywidgets as widgets

Options = Sequence[Any] | Mapping[str, Any]


class Sample(widgets.IntText):
    """A random seed. The page shows it as a button that adds one to the seed."""


class Controls:
    """Makes controls and keeps them in order. Each has a `value`, for the update to read."""

    def __init__(self, on_change: Callable[[widgets.Widget], None]) -> None:
        self.controls: list[widgets.Widget] = []
        self.examples: dict[widgets.Text, Sequence[str]] = {}
        self._on_change = on_change

    def control(self, widget: widgets.ValueWidget) -> Any:
        """Add any ipywidgets control. Its `description` is its label."""
        self.controls.append(widget)
        widget.observe(lambda _: self._on_change(widget), "value")
        return widget

    def slider(
        self, label: str, low: float, high: float, value: float, step: float | None = None
    ) -> widgets.IntSlider | widgets.FloatSlider:
        """A slider: of whole numbers if the ends, the value and the step are all `int`."""
        settings = {"description": label, "min": low, "max": high, "value": value}
        if all(isinstance(number, int) for number in (low, high, value, step or 1)):
            return self.control(widgets.IntSlider(step=step or 1, **settings))
        step = step or 10.0 ** floor(log10((high - low) / 50))
        decimals = len(f"{step:.6f}".rstrip("0").partition(".")[2])
        return self.control(
            widgets.FloatSlider(step=step, readout_format=f".{decimals}f", **settings)
        )

    def log_slider(
        self, label: str, low: float, high: float, value: float
    ) -> widgets.FloatLogSlider:
        """A slider with twenty steps to each factor of ten. The ends are values, not exponents."""
        ends = {"min": log10(low), "max": log10(high)}
        value = low * 10 ** (round(20 * log10(value / low)) / 20)  # On a step of the slider.
        return self.control(widgets.FloatLogSlider(value, description=label, step=0.05, **ends))

    def list_slider(
        self, label: str, options: Options, value: Any = None
    ) -> widgets.SelectionSlider:
        """A slider through the given values, such as 1, 3, 10 and 30."""
        return self._select(widgets.SelectionSlider, label, options, value)

    def choice(
        self, label: str, options: Options, value: Any = None
    ) -> widgets.ToggleButtons | widgets.Dropdown:
        """One of a list, or of a mapping from names to values. The first is the default."""
        kind = widgets.ToggleButtons if len(options) <= 4 else widgets.Dropdown
        return self._select(kind, label, options, value)

    def checkbox(self, label: str, value: bool = False) -> widgets.Checkbox:
        """A box to tick, whose `value` is True or False."""
        return self.control(widgets.Checkbox(value, description=label, indent=False))

    def text(self, label: str, value: str, examples: Sequence[str]) -> widgets.Combobox:
        """A box that updates at each key. It offers `examples`, which the tests also type."""
        box = self.control(widgets.Combobox(value=value, description=label, options=list(examples)))
        self.examples[box] = examples
        return box

    def new_sample(self, label: str = "New sample", seed: int = 0) -> Sample:
        """A button for a demo that rests on a random draw. Each press adds one to its `value`."""
        return self.control(Sample(seed, description=label))

    def _select(self, kind: type, label: str, options: Options, value: Any) -> Any:
        """Add a selection widget of the class `kind`."""
        pairs = list(options.items() if isinstance(options, Mapping) else options)
        chosen = {} if value is None else {"value": value}
        return self.control(kind(description=label, options=pairs, **chosen))
