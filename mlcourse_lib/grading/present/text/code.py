"""A student's code, lightly coloured. A full lexer would take a third of the time of an export."""

import keyword
import re
from html import escape

from markupsafe import Markup

LONGEST_COLOURED = 10_000
COLOURED = re.compile(
    r"(?P<remark>#.*)"
    r"""|(?P<string>\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
    rf"|\b(?P<keyword>{'|'.join(keyword.kwlist)})\b"
)


def code_html(code: str) -> Markup:
    """Returns Python code as escaped HTML, with comments, strings and keywords coloured."""
    html = escape(code, quote=False)
    if len(code) <= LONGEST_COLOURED:
        html = COLOURED.sub(lambda m: f'<span class="{m.lastgroup}">{m[0]}</span>', html)
    return Markup(f'<div class="code"><pre>{html}</pre></div>')
