"""Writes executed lessons as web pages that need no server and no network."""

import json
import re
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from jupyter_server_mathjax.app import STATIC_ASSETS_PATH
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from mlcourse_lib.demos.live.canvas import SCRIPT, STYLE
from mlcourse_lib.outline import has_tag
from mlcourse_lib.publish.lessons import TEMPLATES
from mlcourse_lib.publish.site_pictures import save_pictures
from mlcourse_lib.publish.site_search import index_page, text_of

GENERATOR = '<meta content="mlcourse site" name="generator"/>'


def write_page(
    lesson: NotebookNode, name: str, titles: dict[str, str], course: str, folder: Path
) -> list[dict[str, Any]]:
    """Write one page with its pictures, and return its part of the search index."""
    exporter = HTMLExporter(
        template_name="site",
        extra_template_basedirs=[str(TEMPLATES)],
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    # Such a cell checks what the reader has typed, and here the reader can type nothing.
    lesson.cells = [cell for cell in lesson.cells if not has_tag(cell, "your-turn-check")]
    save_pictures(lesson, name, folder)
    resources = {"page": name, "titles": titles, "course": course}
    page = BeautifulSoup(exporter.from_notebook_node(lesson, resources)[0], "html.parser")
    relink(page, list(titles))
    if menu := page.select_one(".sections"):
        for heading in page.select("article h2"):
            menu.append(link := page.new_tag("a", href=f"#{heading.get('id', '')}"))
            link.string = text_of(heading)
    sections = index_page(page, name, titles.get(name, course))
    (folder / f"{name}.html").write_text(str(page), encoding="utf-8")
    return sections


def write_search_index(sections: list[dict[str, Any]], folder: Path) -> None:
    """Write the sections to search.js, a script, since a page on the disk cannot fetch."""
    (folder / "search.js").write_text(f"window.SECTIONS = {json.dumps(sections)};", "utf-8")


def remove_earlier_build(folder: Path) -> None:
    """Delete the pages and pictures that an earlier build wrote, and nothing else."""
    for page in folder.glob("*.html"):
        if GENERATOR.encode() in page.read_bytes():
            own = re.compile(rf"{re.escape(page.stem)}-\d+(-\w+)?")
            for file in [*folder.glob("figures/*.png"), *folder.glob("demos/*.js")]:
                if own.fullmatch(file.stem):
                    file.unlink()
            page.unlink()


def write_assets(folder: Path) -> None:
    """Write the style sheet, the scripts and MathJax, which all pages share."""

    def own(name: str) -> str:
        """Read one file of the site's template."""
        return (TEMPLATES / "site" / name).read_text(encoding="utf-8")

    unused = shutil.ignore_patterns("localization", "SVG")
    shutil.copytree(STATIC_ASSETS_PATH, folder / "mathjax", ignore=unused, dirs_exist_ok=True)
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight"))
        for style in ("default", "github-dark")
    )
    colours = f"{light}\n@media screen and (prefers-color-scheme: dark) {{\n{dark}\n}}"
    (folder / "site.css").write_text("\n".join([STYLE, colours, own("site.css")]), encoding="utf-8")
    script = "\n".join([SCRIPT, own("replay.js"), own("reading.js"), own("search.js")])
    (folder / "site.js").write_text(script, encoding="utf-8")


def relink(page: BeautifulSoup, names: list[str]) -> None:
    """Point links at the lessons' pages. A link to any other file of the course names it instead.

    Assignments are not copied: whoever builds the site may have answered them in place.
    """
    for link in page.select("article a[href]:not(.paper)"):
        address = urlsplit(str(link["href"]))
        if address.scheme or address.netloc or not address.path:
            continue
        target = Path(address.path)
        if target.stem in names and target.parent.as_posix() in (
            ".",
            "..",
            "../course",
            "questions",
        ):
            link["href"] = address._replace(path=f"{target.stem}.html").geturl()
        else:
            file = address.path.removeprefix("../")
            link.insert_after(" (in your course folder)" if file in link.text else f" ({file})")
            link.unwrap()
