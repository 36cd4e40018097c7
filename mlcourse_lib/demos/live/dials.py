"""A control as the page sees it: a label and a row of numbered positions.

The page draws the usual kinds of control itself. That takes one message each way for a move, looks
the same under every version of ipywidgets, and works on the static site too.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from math import log
from typing import Any

import ipywidgets as widgets

from mlcourse_lib.demos.live.controls import Sample


@dataclass(frozen=True)
class Dial:
    """`setting(i)` is what the widget's `trait` holds at position i, and `text(i)` is its name."""

    widget: widgets.Widget
    kind: str
    trait: str
    count: int
    index: int
    setting: Callable[[int], Any]
    text: Callable[[int], str]

    def describe(self) -> dict[str, Any]:
        described = {"kind": self.kind, "label": self.widget.description, "index": self.index}
        described["disabled"] = self.widget.disabled
        if self.kind == "slider":
            return described | {"count": self.count, "text": self.text(self.index)}
        if self.kind == "text":
            described["text"] = self.widget.value
        return described | {"options": [self.text(i) for i in range(self.count)]}

    def move(self, index: int) -> None:
        self._set(self.setting(index))

    def type(self, text: str) -> None:
        """A text box takes the text. A slider goes to the position that is most like it."""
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
        # The lock tells ipywidgets that the browser knows already, which saves a message.
        with self.widget._lock_property(**{self.trait: setting}):
            setattr(self.widget, self.trait, setting)


def read_number(text: str) -> float | None:
    """A comma groups thousands in 1,000, as in our readouts, and is a decimal point in 0,001."""
    text = re.sub(r"[\s%]", "", text).replace("−", "-")
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    text = text.replace(",", "" if grouped else ".")
    return float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", text) else None


def dial(widget: widgets.Widget) -> Dial | None:
    """None for a control that only ipywidgets can draw."""
    kind = type(widget)
    if kind in (widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider):
        return _number_slider(widget)
    if kind in _SELECTORS:
        names = widget._options_labels
        index = -1 if widget.index is None else widget.index
        return Dial(widget, _SELECTORS[kind], "index", len(names), index, int, names.__getitem__)
    if kind is widgets.Checkbox:
        return Dial(widget, "checkbox", "value", 2, int(widget.value), bool, str)
    if kind is Sample:
        return Dial(widget, "sample", "value", 0, widget.value, int, str)
    if kind is widgets.Combobox:
        example = widget.options.__getitem__
        index = widget.options.index(widget.value) if widget.value in widget.options else -1
        return Dial(widget, "text", "value", len(widget.options), index, example, example)
    return None


_SELECTORS = {
    widgets.SelectionSlider: "slider",
    widgets.ToggleButtons: "choice",
    widgets.Dropdown: "menu",
}


def _last(slider: widgets.Widget) -> int:
    return max(1, round((slider.max - slider.min) / slider.step))


def _position(slider: widgets.Widget, value: float) -> int:
    if isinstance(slider, widgets.FloatLogSlider):
        value = log(value, slider.base) if value > 0 else slider.min
    return max(0, min(_last(slider), round((value - slider.min) / slider.step)))


def _number_slider(slider: widgets.Widget) -> Dial:
    last, index = _last(slider), _position(slider, slider.value)

    def setting(i: int) -> float:
        place = slider.max if i >= last else round(slider.min + i * slider.step, 12) + 0
        return slider.base**place if isinstance(slider, widgets.FloatLogSlider) else place

    def text(i: int) -> str:
        value = slider.value if i == index else setting(i)
        if isinstance(value, int):
            return str(value)
        if re.fullmatch(r"\.\d[f%]", slider.readout_format):
            return format(value, "z" + slider.readout_format)
        return f"{float(f'{value:.3g}'):,g}"

    return Dial(slider, "slider", "value", last + 1, index, setting, text)
