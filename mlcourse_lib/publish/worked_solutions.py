"""Writes an assignment's statements and model answers as one page, for students to read."""

import re
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from mlcourse_lib.grading.assignment.markers import REGION
from mlcourse_lib.grading.assignment.model import Assignment, Kind
from mlcourse_lib.grading.present.pictures import data_address, picture_finder
from mlcourse_lib.grading.present.text.authored import to_html

PAGE = """<!DOCTYPE html>
<html lang="en-GB"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ max-width: 50rem; margin: auto; padding: 1rem; font: 17px/1.6 system-ui, sans-serif; }}
pre, math[display=block], table {{ overflow-x: auto; }}
pre {{ padding: 0.7em; background: #f4f6f8; font-size: 0.85em; line-height: 1.4; }}
img {{ max-width: 100%; }}
th, td {{ padding: 0.2em 0.7em; }}
.answer {{ margin: 1em 0; padding-left: 1em; border-left: 4px solid #009e73; }}
{colours}
</style>
<p><strong>{title}</strong></p>
{body}
</html>
"""


def solutions_page(assignment: Assignment) -> str:
    """Write the page. It has no test cell, no hidden test and no mark scheme."""
    parts = []
    for slot in assignment.slots:
        text = _public_part(slot.solution)
        if slot.kind in (Kind.TEST, Kind.PAYOFF) or slot.cell["cell_type"] == "raw":
            continue
        if slot.cell["cell_type"] == "code":
            html = _coloured(text)
        else:
            html = to_html(text, picture_finder(slot.cell, assignment.files, data_address))
        if slot.is_students:
            html = f'<div class="answer"><strong>Solution</strong>{html}</div>'
        parts.append(html)
    for path, module in assignment.editable.items():
        if path.endswith(".py"):
            parts += [f"<h2>{escape(path)}</h2>", _coloured(_public_part(module.decode()))]
    colours = "\n".join(HtmlFormatter().get_token_style_defs(".highlight"))
    title = escape(f"Worked solutions of {assignment.name}")
    return PAGE.format(title=title, colours=colours, body="\n".join(parts))


def _public_part(source: str) -> str:
    """Remove hidden tests and mark schemes, and keep the lines between solution markers."""

    def kept(region: re.Match[str]) -> str:
        """Return what stays of a marked region: a solution's lines, or nothing."""
        return _public_part(region[2]) if region[1] == "SOLUTION" else ""

    return REGION.sub(kept, source)


def _coloured(code: str) -> str:
    """Return Python code as highlighted HTML."""
    return highlight(code, get_lexer_by_name("python"), HtmlFormatter())
