"""The one Jinja environment of the feedback, the report and the marking page."""

from datetime import datetime
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from mlcourse_lib.checks.verdict import inline_code
from mlcourse_lib.grading.present.results import Level
from mlcourse_lib.grading.present.text.authored import inline_html
from mlcourse_lib.grading.present.text.code import code_html
from mlcourse_lib.grading.present.text.typed import typed_html, typed_line


def number(value: float) -> str:
    """Formats points with at most two decimals and no trailing zeros."""
    return f"{round(value, 2) + 0:g}"


def signed(value: float) -> str:
    """Formats points with a leading plus or minus sign."""
    return f"{'−' if value < 0 else '+'}{number(abs(value))}"


def moment(time: datetime) -> str:
    """Formats a time like "Mon 1 Feb 2027, 23:59"."""
    return f"{time:%a} {time.day} {time:%b %Y, %H:%M}"


@cache
def environment() -> jinja2.Environment:
    """Returns the Jinja environment, which escapes all text and has our filters."""
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters.update(
        number=number,
        signed=signed,
        inline_code=lambda words: Markup(inline_code(words)),
        heading=cache(inline_html),
        item=cache(typed_line),
        typed=typed_html,
        moment=moment,
        code=code_html,
    )
    made.globals["Level"] = Level
    return made
