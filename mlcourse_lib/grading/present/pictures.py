"""Finds the picture that a text names, among its cell's attachments and the files beside it."""

import binascii
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping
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
"""From a media type and a content to where a page finds it."""


def read(content: Content) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


def data_address(kind: str, content: Content) -> str:
    return f"data:{kind};base64,{b64encode(read(content)).decode()}"


def picture_type(name: str) -> str | None:
    return PICTURE_TYPES.get(PurePosixPath(name).suffix.lower())


def bundled(bundle: Mapping[str, Any], address: Address) -> Iterator[str]:
    """The picture, if any, in an output's data or an attachment."""
    for kind in ("image/png", "image/jpeg", "image/gif", "image/webp"):
        try:
            yield address(kind, b64decode("".join(bundle[kind])))
            return
        except (KeyError, binascii.Error):
            pass


def picture_finder(
    cell: Mapping[str, Any], files: Mapping[str, Content], address: Address
) -> Pictures:
    def find(name: str) -> str | None:
        if pasted := PASTED.fullmatch(name):
            return next(bundled({pasted[1]: pasted[2]}, address), None)
        if name.startswith("attachment:"):
            bundle = cell.get("attachments", {}).get(name.removeprefix("attachment:"), {})
            return next(bundled(bundle, address), None)
        # An upload loses its folders, and Windows minds neither case nor the kind of slash.
        path = PurePosixPath(name.replace("\\", "/").casefold())
        same = [file for file in files if PurePosixPath(file.casefold()).name == path.name]
        best = max(same, key=lambda file: path.match(file.casefold()) * len(file), default=None)
        kind = best and picture_type(best)
        return address(kind, files[best]) if best and kind else None

    return find
