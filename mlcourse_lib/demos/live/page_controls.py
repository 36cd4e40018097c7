"""Describes ipywidgets controls to the page, each as a label and a row of numbered positions.

The page draws the usual kinds of control itself. That takes one message each way for a move, looks
the same under every version of ipywidgets, and works on the static site too.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import log
from typing import Any

import ipywidgets as widgets

from mlcourse_lib.demos.live.controls import Sample


@dataclass(frozen=True)
class PageControl:
    """A widget that the page draws itself, at position `index` of `count`.

    `setting(i)` is what the widget's `trait` holds at position i, and `text(i)` is its label.
    """

    widget: widgets.Widget
    kind: str
    trait: str
    count: int
    index: int
    setting: Callable[[int], Any]
    text: Callable[[int], str]

    def describe(self) -> dict[str, Any]:
        """Return the JSON from which controls.js draws this control."""
        described = {"kind": self.kind, "label": self.widget.description, "index": self.index}
        described["disabled"] = self.widget.disabled
        if self.kind == "slider":
            return described | {"count": self.count, "text": self.text(self.index)}
        if self.kind == "text":
            described["text"] = self.widget.value
        return described | {"options": [self.text(i) for i in range(self.count)]}

    def move(self, index: int) -> None:
        """Set the widget to the value at this position."""
        self._set(self.setting(index))

    def type(self, text: str) -> None:
        """Apply typed text: a text box takes it, and a slider goes to the nearest position."""
        if self.kind == "text":
            self._set(text)
        elif isinstance(self.widget, widgets.SelectionSlider):
            names, wanted = [self.text(i) for i in range(self.count)], read_number(text)
            numbers = {i: n for i, name in enumerate(names) if (n := read_number(name)) is not None}
            if text.strip() in names:
                self.move(names.index(text.strip()))
            elif numbers and wanted is not None:
                self.move(min((abs(number - wanted), i) for i, number in numbers.items())[1])
        elif (wanted := read_number(text)) is not None:
            self.move(_position(self.widget, wanted))

    def _set(self, setting: Any) -> None:
        """Set the widget's trait without sending a message, since the page knows already."""
        synced = self.widget.keys
        self.widget.keys = [key for key in synced if key != self.trait]
        try:
            setattr(self.widget, self.trait, setting)
        finally:
            self.widget.keys = synced


def read_number(text: str) -> float | None:
    """Parse a typed number, or return None. The comma may be as in 1,000 or as in 0,001."""
    text = re.sub(r"[\s%]", "", text).replace("−", "-")
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    text = text.replace(",", "" if grouped else ".")
    return float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", text) else None


def page_control(widget: widgets.Widget) -> PageControl | None:
    """Wrap a widget for the page, or return None if only ipywidgets can draw it."""
    kind = type(widget)
    if kind in (widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider):
        return _number_slider(widget)
    if kind in _SELECTORS:
        names = _option_labels(widget.options)
        index = -1 if widget.index is None else widget.index
        return PageControl(
            widget, _SELECTORS[kind], "index", len(names), index, int, names.__getitem__
        )
    if kind is widgets.Checkbox:
        return PageControl(widget, "checkbox", "value", 2, int(widget.value), bool, str)
    if kind is Sample:
        return PageControl(widget, "sample", "value", 0, widget.value, int, str)
    if kind is widgets.Combobox:
        example = widget.options.__getitem__
        index = widget.options.index(widget.value) if widget.value in widget.options else -1
        return PageControl(widget, "text", "value", len(widget.options), index, example, example)
    return None


_SELECTORS = {
    widgets.SelectionSlider: "slider",
    widgets.ToggleButtons: "choice",
    widgets.Dropdown: "menu",
}


def _option_labels(options: Iterable[Any]) -> list[str]:
    """List the labels of a widget's `options`: a mapping, (label, value) pairs, or values."""
    items = list(options.items() if isinstance(options, Mapping) else options)
    if all(isinstance(item, list | tuple) and len(item) == 2 for item in items):
        return [str(label) for label, _ in items]
    return [str(item) for item in items]


def _last_position(slider: widgets.Widget) -> int:
    """Return the number of the slider's last position. The first is 0."""
    return max(1, round((slider.max - slider.min) / slider.step))


def _position(slider: widgets.Widget, value: float) -> int:
    """Return the slider's position that is nearest to a value."""
    if isinstance(slider, widgets.FloatLogSlider):
        value = log(value, slider.base) if value > 0 else slider.min
    return max(0, min(_last_position(slider), round((value - slider.min) / slider.step)))


def _number_slider(slider: widgets.Widget) -> PageControl:
    """Wrap a slider of integers or floats, on a linear or a logarithmic scale."""
    last, index = _last_position(slider), _position(slider, slider.value)

    def setting(i: int) -> float:
        """Return the slider's value at position i."""
        place = slider.max if i >= last else round(slider.min + i * slider.step, 12) + 0
        return slider.base**place if isinstance(slider, widgets.FloatLogSlider) else place

    def text(i: int) -> str:
        """Format the value at position i for the slider's readout."""
        value = slider.value if i == index else setting(i)
        if isinstance(value, int):
            return str(value)
        if re.fullmatch(r"\.\d[f%]", slider.readout_format):
            return format(value, "z" + slider.readout_format)
        return f"{float(f'{value:.3g}'):,g}"

    return PageControl(slider, "slider", "value", last + 1, index, setting, text)
