"""The outcome of a check, and how it reads in a notebook and in a terminal."""

import re
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from html import escape
from typing import Any

VERDICT_MIME = "application/vnd.mlcourse.verdict+json"


class State(StrEnum):
    PASSED = "passed"
    WRONG = "wrong"
    NOT_ATTEMPTED = "not_attempted"


Look = tuple[str, str, str]
"""A symbol, words and a colour."""
PARTLY: Look = ("◐", "partly right", "#e69f00")
LOOKS: dict[State, Look] = {
    State.PASSED: ("✓", "passed", "#009e73"),
    State.WRONG: ("✗", "not right yet", "#d55e00"),
    State.NOT_ATTEMPTED: ("○", "not attempted", "#8a8a8a"),
}

# The points and the error after a failed check are there for nbgrader, and only repeat the card.
_HIDE_ERROR = (
    "<style>.jp-OutputArea-child:has(.mlcourse-verdict) ~ .jp-OutputArea-child"
    ':has([data-mime-type="application/vnd.jupyter.stderr"], .mlcourse-points) '
    "{display: none}</style>"
)


@dataclass(frozen=True)
class Verdict:
    """The result of one exercise's check.

    `diagnosis` is worded alike for all who make one mistake, so that a class can be counted.
    `details` holds this student's input and output. It is empty when a hidden case failed.
    `share` is the part of the points earned: 1 for a pass, and above 0 for a wrong answer that
    failed only in weighted parts. `note` is the check's own remark, made before any hidden case.
    `measures` are for the class report, and are never shown to the student.
    `review` says why a person must give the mark. While it is set, grading gives no score.
    """

    exercise: str
    state: State
    diagnosis: str = ""
    section: str = ""
    details: dict[str, str] = field(default_factory=dict)
    hidden: bool = False
    share: float = 0.0
    note: str = ""
    measures: dict[str, float | str] = field(default_factory=dict)
    review: str = ""

    def __post_init__(self) -> None:
        if self.state is State.PASSED:
            object.__setattr__(self, "share", 1.0)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Verdict":
        return cls(**{**data, "state": State(data["state"])})

    def points_out_of(self, out_of: float) -> float:
        """Returns the points earned on an exercise that is worth `out_of`."""
        return out_of if self.share == 1 else round(self.share * out_of, 2)

    @property
    def look(self) -> "Look":
        """The symbol, words and colour for this verdict."""
        return PARTLY if 0 < self.share < 1 else LOOKS[self.state]

    @property
    def headline(self) -> str:
        symbol, words, _ = self.look
        return f"{symbol} {self.exercise}: {words}"

    @property
    def revisit(self) -> str:
        """The sentence that points to the lesson, or nothing."""
        wanted = self.state is State.WRONG and self.section
        return f"In the lesson, see “{self.section}”." if wanted else ""

    def __str__(self) -> str:
        width = max(map(len, self.details), default=0) + 2
        rows = [
            label.ljust(width) + text.replace("\n", "\n  " + " " * width)
            for label, text in self.details.items()
        ]
        lines = [self.headline, self.note, self.diagnosis, *rows, self.revisit]
        return "\n  ".join(filter(None, lines))

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        rows = "".join(
            f'<span style="opacity:.7">{escape(label)}</span><pre style="margin:0;padding:0;'
            f'background:none">{escape(text)}</pre>'
            for label, text in self.details.items()
        )
        body = (
            f"<div>{inline_code(self.note)}</div><div>{inline_code(self.diagnosis)}</div>"
            '<div style="display:grid;grid-template-columns:max-content 1fr;gap:.2em 1.2em;'
            f'align-items:baseline;margin:{".5em 0" if rows else 0}">{rows}</div>'
            f'<div style="opacity:.7">{escape(self.revisit)}</div>'
        )
        return {
            "text/plain": str(self),
            "text/html": _HIDE_ERROR + card(self.look, self.headline, body, "mlcourse-verdict"),
            VERDICT_MIME: {**asdict(self), "state": self.state.value},
        }


def card(look: Look, title: str, body: str, css_class: str) -> str:
    """Make the coloured HTML box in which a verdict or the progress list is shown."""
    colour = look[2]
    return (
        f'<div class="{css_class}" style="border-left:4px solid {colour};background:{colour}14;'
        f'padding:.6em 1em;line-height:1.5"><b>{escape(title)}</b>{body}</div>'
    )


def inline_code(text: str) -> str:
    """Escaped HTML, with `backticks` shown as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


class CheckFailed(AssertionError):
    """Ends a test cell that did not pass, which is how nbgrader knows to give no points."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Mistake(BaseException):
    """Stops a check, or a part of one. An `except Exception` in an answer cannot swallow it.

    A fatal mistake, such as calling the library, costs all the points even inside a part.
    """

    def __init__(
        self,
        diagnosis: str,
        details: dict[str, str] | None = None,
        state: State = State.WRONG,
        *,
        is_fatal: bool = False,
    ) -> None:
        super().__init__(diagnosis)
        self.is_fatal = is_fatal
        self.diagnosis, self.details, self.state = diagnosis, details or {}, state
