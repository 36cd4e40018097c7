"""Turns a question's markdown into HTML, and its picture into a PNG."""

import io
import re
from collections.abc import Callable
from functools import cache
from html import escape
from xml.etree.ElementTree import Element, tostring

from markdown_it import MarkdownIt

from mlcourse_lib.questions.mathml import to_mathml
from mlcourse_lib.questions.model import Picture

CODE_OR_FORMULA = re.compile(r"```.*?```|`[^`]*`|\\\$|\$\$(.+?)\$\$|\$(.+?)\$", re.S)
PLACEHOLDER = "\N{OBJECT REPLACEMENT CHARACTER}"
SHORT_FORMULA = 24
PICTURE_WIDTH = 360
"""In CSS pixels."""

Typesetter = Callable[[str, bool], str]
"""From a formula's LaTeX, and whether it stands on a line of its own, to HTML."""

_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


@cache
def mathml(latex: str, display: bool) -> str:
    """Typeset as MathML, in one piece for each `=`, since a browser breaks no line inside one."""
    pieces = [Element("math")]
    for child in to_mathml(latex):
        if child.text in ("=", "≈") and len(pieces[-1]) and len(latex) > SHORT_FORMULA:
            pieces.append(Element("math"))
            child.set("form", "infix")
        pieces[-1].append(child)
    if display:
        for piece in pieces:
            piece.set("displaystyle", "true")
    written = (tostring(piece, encoding="unicode", short_empty_elements=False) for piece in pieces)
    return f'<span class="{"display" if display else "inline"}">{"<wbr/>".join(written)}</span>'


def delimited_latex(latex: str, display: bool) -> str:
    """Leave the typesetting to an LMS, with the delimiters that Moodle and Canvas look for."""
    return rf"\[{escape(latex)}\]" if display else rf"\({escape(latex)}\)"


def to_html(markdown: str, typeset: Typesetter = mathml) -> str:
    """Convert markdown to well-formed HTML. HTML in the markdown stays text."""
    formulas = []

    def set_aside(match: re.Match[str]) -> str:
        if match.lastindex is None:
            return match[0]
        formulas.append(typeset(match[match.lastindex], match.lastindex == 1))
        return PLACEHOLDER

    # Lines are stripped so that a text can be indented along with the code around it.
    lines = "\n".join(line.strip() for line in markdown.splitlines())
    html = _markdown.render(CODE_OR_FORMULA.sub(set_aside, lines))
    return re.sub(PLACEHOLDER, lambda _: formulas.pop(0), html).strip()


def to_png(picture: Picture) -> bytes:
    from matplotlib.figure import Figure

    figure, file = Figure(figsize=(3.75, 2.8), layout="constrained"), io.BytesIO()
    picture.draw(figure.subplots())
    figure.savefig(file, format="png", dpi=160, metadata={"Software": None})
    return file.getvalue()


def picture_html(picture: Picture, address: str) -> str:
    source, description = escape(address), escape(picture.description)
    return f'<p><img src="{source}" alt="{description}" width="{PICTURE_WIDTH}"/></p>'
