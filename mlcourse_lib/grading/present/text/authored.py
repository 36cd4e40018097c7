"""The instructor's markdown, as Jupyter would show it: HTML and all."""

from collections.abc import Callable
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from mlcourse_lib.grading.present.text.formulas import formula
from mlcourse_lib.grading.present.text.safety import clean

Pictures = Callable[[str], str | None]
"""From a picture's name in the text to its address on the page, if there is such a picture."""


def to_html(source: str, pictures: Pictures = lambda name: None) -> Markup:
    """Renders the instructor's markdown as safe HTML, with maths and pictures."""
    return clean(_parser().render(source, {"pictures": pictures}))


def inline_html(source: str) -> Markup:
    """Renders one line of the instructor's markdown, such as a heading, as safe HTML."""
    return clean(_parser().renderInline(source, {"pictures": lambda name: None}))


@cache
def _parser() -> MarkdownIt:
    """Returns the markdown parser for the instructor's text."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(
        dollarmath_plugin,
        double_inline=True,
        allow_labels=False,
        renderer=lambda latex, options: formula(latex, options["display_mode"]),
    )
    parser.use(amsmath_plugin, renderer=lambda latex: formula(latex, True))
    parser.add_render_rule("image", _image)
    return parser


def _image(renderer: Any, tokens: Any, index: int, options: Any, env: dict[str, Any]) -> str:
    """Renders a markdown image, with its name replaced by its address on the page."""
    name = tokens[index].attrs["src"]
    tokens[index].attrs["src"] = env["pictures"](name) or name
    return renderer.image(tokens, index, options, env)
