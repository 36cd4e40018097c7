"""The lessons, executed, as web pages that need no server and no network."""

import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from jupyter_server_mathjax.app import STATIC_ASSETS_PATH
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert import HTMLExporter
from nbformat import NotebookNode, v4

from mlcourse_lib.errors import CourseError
from mlcourse_lib.publish.lessons import TEMPLATES, read_lesson


def run_lesson(path: Path) -> NotebookNode:
    lesson = read_lesson(path)
    lesson.metadata.pop("widgets", None)
    client = NotebookClient(
        lesson,
        store_widget_state=False,
        resources={"metadata": {"path": path.parent}},
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
    )
    try:
        return client.execute()
    except CellExecutionError as error:
        raise CourseError(f"{path.name} stopped with {error.ename}: {error.evalue}") from None
    except DeadKernelError:
        raise CourseError(f"The kernel died while it was running {path.name}.") from None


def write_site(lessons: dict[str, NotebookNode], folder: Path) -> Path:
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
    unused = shutil.ignore_patterns("localization", "SVG")
    shutil.copytree(STATIC_ASSETS_PATH, folder / "mathjax", ignore=unused, dirs_exist_ok=True)
    for name, notebook in {**lessons, "index": v4.new_notebook()}.items():
        html, _ = exporter.from_notebook_node(notebook, {"page": name, "titles": titles})
        (folder / f"{name}.html").write_text(relink(html, list(titles)), encoding="utf-8")
    return folder / "index.html"


def title(lesson: NotebookNode) -> str | None:
    prose = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (.+)", prose, re.MULTILINE)
    return heading[1] if heading else None


def relink(html: str, names: list[str]) -> str:
    """Point links at the lessons' pages. A link to any other file of the course names it instead.

    Assignments are not copied: whoever builds the site may have answered them in place.
    """
    page = BeautifulSoup(html, "html.parser")
    for link in page.select("article a[href]"):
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
    return str(page)
