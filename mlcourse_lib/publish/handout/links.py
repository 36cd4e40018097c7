"""The files that a notebook's text links to."""

import json
import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from mlcourse_lib.outline import source_of


def linked_files(path: str, content: bytes) -> Iterator[str]:
    """Yield the local files that a notebook links to, as paths from the top of the course."""
    cells = [cell for cell in json.loads(content)["cells"] if cell["cell_type"] == "markdown"]
    html = "".join(map(MarkdownIt().render, map(source_of, cells)))
    for tag in BeautifulSoup(html, "html.parser").select("a[href], img[src]"):
        address = str(tag.get("href") or tag.get("src") or "").partition("#")[0].partition("?")[0]
        if address and ":" not in address and not address.startswith("/"):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(address)))
