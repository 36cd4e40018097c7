"""The lessons, executed, as web pages that need no server and no network."""

import copy
import json
import re
import shutil
from pathlib import Path
from urllib.parse import quote, urlsplit

from bs4 import BeautifulSoup
from jupyter_server_mathjax.app import STATIC_ASSETS_PATH
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert import HTMLExporter
from nbformat import NotebookNode, v4
from pygments.formatters import HtmlFormatter

from mlcourse_lib.demos.live.canvas import SCRIPT, STYLE
from mlcourse_lib.errors import CourseError
from mlcourse_lib.publish.lessons import TEMPLATES, read_lesson
from mlcourse_lib.publish.recording import DEMO, KERNEL
from mlcourse_lib.publish.site_pictures import save_pictures


def run_lesson(path: Path, frames: int = 0) -> NotebookNode:
    """With `frames`, also record that many of each demo, and draw each figure for a phone."""
    lesson = read_lesson(path)
    lesson.metadata.pop("widgets", None)
    cells = lesson.cells
    recorder = v4.new_code_cell(f"{KERNEL}.record_demos({frames})")
    if frames:
        lesson.cells = [v4.new_code_cell(f"{KERNEL}.watch_figures(True)"), *cells, recorder]
    client = NotebookClient(
        lesson,
        store_widget_state=False,
        resources={"metadata": {"path": path.parent}},
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
    )
    try:
        client.execute()
    except CellExecutionError as error:
        raise CourseError(f"{path.name} stopped with {error.ename}: {error.evalue}") from None
    except DeadKernelError:
        raise CourseError(f"The kernel died while it was running {path.name}.") from None
    if frames:
        recorded = [output.get("data", {}).get(DEMO) for output in lesson.cells[-1].outputs]
        recordings = {recording["demo"]: recording for recording in filter(None, recorded)}
        lesson.cells = lesson.cells[1:-1]
        for output in (output for cell in lesson.cells for output in cell.get("outputs", [])):
            if (demo := output.get("metadata", {}).get("image/png", {}).get("demo")) in recordings:
                output.data[DEMO] = recordings[demo]
    return lesson


def write_site(
    lessons: dict[str, NotebookNode], folder: Path, course: str = "Machine learning"
) -> Path:
    """Write a page for each executed lesson, and return the front page."""
    if not lessons:
        raise CourseError("There are no lessons in course/.")
    titles = {name: title(lesson) or name for name, lesson in lessons.items()}
    exporter = HTMLExporter(
        template_name="site",
        extra_template_basedirs=[str(TEMPLATES)],
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    write_assets(folder)
    sections = []
    for name, lesson in copy.deepcopy({**lessons, "index": v4.new_notebook()}).items():
        # Such a cell checks what the reader has typed, and here the reader can type nothing.
        lesson.cells = [
            cell for cell in lesson.cells if "your-turn-check" not in cell.metadata.get("tags", [])
        ]
        save_pictures(lesson, name, folder)
        resources = {"page": name, "titles": titles, "course": course}
        page = BeautifulSoup(exporter.from_notebook_node(lesson, resources)[0], "html.parser")
        relink(page, list(titles))
        sections += list_sections(page, name, titles.get(name, course))
        (folder / f"{name}.html").write_text(str(page), encoding="utf-8")
    (folder / "search.js").write_text(
        f"window.SECTIONS = {json.dumps(sections)};", encoding="utf-8"
    )
    return folder / "index.html"


def write_assets(folder: Path) -> None:
    def own(name: str) -> str:
        return (TEMPLATES / "site" / name).read_text(encoding="utf-8")

    unused = shutil.ignore_patterns("localization", "SVG")
    shutil.copytree(STATIC_ASSETS_PATH, folder / "mathjax", ignore=unused, dirs_exist_ok=True)
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight"))
        for style in ("default", "github-dark")
    )
    colours = f"{light}\n@media screen and (prefers-color-scheme: dark) {{\n{dark}\n}}"
    (folder / "site.css").write_text("\n".join([STYLE, colours, own("site.css")]), encoding="utf-8")
    script = "\n".join([SCRIPT, own("replay.js"), own("reading.js")])
    (folder / "site.js").write_text(script, encoding="utf-8")


def list_sections(page: BeautifulSoup, name: str, lesson: str) -> list[dict[str, str]]:
    """Fill the page's list of sections, and give each with its prose, for the search."""
    sections: list[dict[str, str]] = []
    for block in page.select("article .text_cell_render > *"):
        text = " ".join(block.get_text().removesuffix("¶").split())
        if block.name in ("h1", "h2"):
            place = f"#{block.get('id', '')}"
            href = f"{quote(name)}.html{place}"
            sections.append({"lesson": lesson, "title": text, "href": href, "text": ""})
            if block.name == "h2" and (menu := page.select_one(".sections")):
                menu.append(link := page.new_tag("a", href=place))
                link.string = text
        elif sections:
            sections[-1]["text"] += re.sub(r"\$\$.*?\$\$|[$\\{}]", "", text) + " "
    return sections


def title(lesson: NotebookNode) -> str | None:
    prose = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (.+)", prose, re.MULTILINE)
    return heading[1] if heading else None


def relink(page: BeautifulSoup, names: list[str]) -> None:
    """Point links at the lessons' pages. A link to any other file of the course names it instead.

    Assignments are not copied: whoever builds the site may have answered them in place.
    """
    for link in page.select("article a[href]:not(.paper)"):
        address = urlsplit(str(link["href"]))
        if address.scheme or address.netloc or not address.path:
            continue
        target = Path(address.path)
        if target.stem in names and target.parent.as_posix() in (".", "../course"):
            link["href"] = address._replace(path=f"{target.stem}.html").geturl()
        else:
            file = address.path.removeprefix("../")
            link.insert_after(" (in your course folder)" if file in link.text else f" ({file})")
            link.unwrap()
