"""The `markdown2html` filter of Formgrader's submission page."""

from urllib.parse import quote

from jinja2 import pass_context
from jinja2.runtime import Context

from mlcourse_lib.grading.assignment.model import flags_of
from mlcourse_lib.grading.present.pictures import data_address, picture_finder
from mlcourse_lib.grading.present.text.authored import to_html
from mlcourse_lib.grading.present.text.typed import typed_html


@pass_context
def cell_html(context: Context, source: str) -> str:
    """Renders a cell's markdown for Formgrader as safe HTML that needs no network."""
    cell = context.get("cell") or {}
    attached = picture_finder(cell, {}, data_address)
    is_students = flags_of(cell).get("solution") or cell.get("id", "").startswith("added-")
    if is_students or cell.get("cell_type") == "code":
        # Formgrader serves the submission's files beside its page.
        return str(
            typed_html(
                source, lambda name: attached(name) or (None if ":" in name else quote(name))
            )
        )
    return str(to_html(source, attached))
