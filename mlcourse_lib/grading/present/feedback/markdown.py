"""Markdown as HTML that needs no network and can run nothing, whoever wrote it."""

import re
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MATH_TAGS = """math mrow mi mn mo ms mtext mspace mfrac msqrt mroot mstyle mpadded mphantom msub
    msup msubsup munder mover munderover mtable mtr mtd menclose"""
MATH_ATTRIBUTES = """display displaystyle scriptlevel mathvariant stretchy fence form accent width
    lspace rspace minsize maxsize movablelimits linethickness columnalign"""
LONGEST_FORMULA = 3000
MACRO = re.compile(r"\\(?:(?:re)?new|def|Declare)")
OWN_PICTURE = re.compile(r"data:image/(?:png|jpeg);base64,|[\w-][\w. %-]*$")


def to_html(source: str) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_formula)
    parser.use(amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True}))
    math = {tag: set(MATH_ATTRIBUTES.split()) for tag in MATH_TAGS.split()}
    return nh3.clean(
        parser.render(source),
        tags=nh3.ALLOWED_TAGS | math.keys(),
        attributes=nh3.ALLOWED_ATTRIBUTES | math,
        url_schemes={"http", "https", "data"},
        attribute_filter=_safe_address,
    )


def _formula(latex: str, options: dict[str, Any]) -> str:
    """A formula that cannot be set is shown as it was typed. Macros can grow without bound."""
    if len(latex) <= LONGEST_FORMULA and not MACRO.search(latex):
        try:
            display = "block" if options["display_mode"] else "inline"
            return convert(latex.replace("{aligned}", "{align*}"), display=display)
        except Exception:
            pass
    return f"<code>{escape(latex)}</code>"


def _safe_address(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if OWN_PICTURE.match(value) else None
    if attribute in ("href", "cite"):
        return value if value.startswith(("http://", "https://")) else None
    return value
