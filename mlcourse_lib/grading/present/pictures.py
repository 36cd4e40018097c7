"""Finds the picture that a text names, among its cell's attachments and the files beside it."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from mlcourse_lib.grading.present.text.authored import Pictures

# In an <img>, even an SVG can run and load nothing.
PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
PASTED = re.compile(r"data:(image/[\w+]+);base64,([A-Za-z0-9+/=]*)")
Content = bytes | Path
Address = Callable[[str, Content], str]
"""Takes a media type and a content, and returns the address at which a page finds it."""


def read_content(content: Content) -> bytes:
    """Returns the bytes themselves, or reads them from the path."""
    return content if isinstance(content, bytes) else content.read_bytes()


def data_address(kind: str, content: Content) -> str:
    """Returns a `data:` URL that embeds the content."""
    return f"data:{kind};base64,{b64encode(read_content(content)).decode()}"


def picture_type(name: str) -> str | None:
    """Returns the media type for a picture's file name, or None if browsers do not show it."""
    return PICTURE_TYPES.get(PurePosixPath(name).suffix.lower())


def picture_address(bundle: Mapping[str, Any], address: Address) -> str | None:
    """Returns the address of the picture in an output's data or an attachment, if there is one."""
    for kind in PICTURE_TYPES.values():
        if kind in bundle:
            content = "".join(bundle[kind])
            with suppress(ValueError):
                is_text = content.lstrip().startswith("<")  # as Jupyter saves an SVG output
                return address(kind, content.encode() if is_text else b64decode(content))
    return None


def picture_finder(
    cell: Mapping[str, Any], files: Mapping[str, Content], address: Address
) -> Pictures:
    """Returns a function that looks up a picture which the cell's text names."""

    def find(name: str) -> str | None:
        """Returns the address of a pasted, attached or handed-in picture, or None."""
        if pasted := PASTED.fullmatch(name):
            return picture_address({pasted[1]: pasted[2]}, address)
        if name.startswith("attachment:"):
            bundle = cell.get("attachments", {}).get(name.removeprefix("attachment:"), {})
            return picture_address(bundle, address)
        # An upload loses its folders, and Windows minds neither case nor the kind of slash.
        path = PurePosixPath(name.replace("\\", "/").casefold())
        same = [file for file in files if PurePosixPath(file.casefold()).name == path.name]
        best = max(
            same, key=lambda file: len(file) if path.match(file.casefold()) else 0, default=None
        )
        kind = best and picture_type(best)
        return address(kind, files[best]) if best and kind else None

    return find
