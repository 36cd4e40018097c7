"""The last step for all rendered text: what is not known to be harmless is taken out."""

import re

import nh3
from markupsafe import Markup

from mlcourse_lib.grading.present.text.formulas import MATH_ATTRIBUTES, MATH_TAGS

PASTED_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,")
LOCAL_PICTURE = re.compile(r"[\w-][\w. %/-]*$")
MATH = {tag: set(MATH_ATTRIBUTES.split()) for tag in MATH_TAGS.split()}


def clean(html: str) -> Markup:
    """Removes scripts, styles and anything else that is not known to be harmless from HTML."""
    return Markup(
        nh3.clean(
            html,
            tags=nh3.ALLOWED_TAGS | MATH.keys(),
            attributes=nh3.ALLOWED_ATTRIBUTES | MATH,
            url_schemes={"http", "https", "data"},
            attribute_filter=_safe_address,
        )
    )


def _safe_address(tag: str, attribute: str, value: str) -> str | None:
    """Returns an attribute's value, or None if it is an address that the page must not use."""
    if attribute == "src":
        is_local = LOCAL_PICTURE.match(value) and ".." not in value
        return value if is_local or PASTED_PICTURE.match(value) else None
    if attribute in ("href", "cite"):
        return value if value.startswith(("http://", "https://")) else None
    return value
