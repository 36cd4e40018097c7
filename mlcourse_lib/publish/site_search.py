"""The site's search index: each page's sections, with the text of their blocks."""

import re
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag

HEADINGS = ("h1", "h2", "h3", "h4")
BLOCKS = f":is({', '.join(HEADINGS)}, p, li, table, div.highlight)"


def index_page(page: BeautifulSoup, name: str, title: str) -> list[dict[str, Any]]:
    """Describe each section, and give each block an id so that a hit can link to the block."""
    sections: list[dict[str, Any]] = []
    for number, block in enumerate(page.select(f"article {BLOCKS}:not(article {BLOCKS} *)")):
        place = str(block.attrs.setdefault("id", f"block-{number}"))
        if block.name in HEADINGS:
            sections.append({"lesson": title, "title": text_of(block), "blocks": []})
        if sections:
            defined = [text_of(bold) for bold in block.select("strong")]
            entry = [f"{quote(name)}.html", place, text_of(block), defined]
            sections[-1]["blocks"].append(entry)
    return sections


def text_of(block: Tag) -> str:
    """Return the words of a block, without displayed formulas and LaTeX's punctuation."""
    text = block.get_text(" " if block.name == "table" else "").removesuffix("¶")
    return " ".join(re.sub(r"\$\$.*?\$\$|[$\\{}]", "", text, flags=re.S).split())
