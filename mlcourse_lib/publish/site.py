"""Builds the static site: runs the lessons that have changed, and then writes every page."""

import multiprocessing
import os
import re
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4
from rich.progress import track

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.publish import site_execution as execution
from mlcourse_lib.publish import site_pages as pages
from mlcourse_lib.publish.glossary import course_terms, glossary_markdown
from mlcourse_lib.publish.lessons import missing_packages, read_lesson
from mlcourse_lib.questions.bank import read_bank
from mlcourse_lib.questions.practice import quiz_html

REVISION = """# Revision

These questions mix the lessons. A question that you miss comes back soon, with new numbers where
it has any. Choose the lessons below the question.
"""
MOST_JOBS = 6
"""A kernel that records demos can take a gigabyte."""


def build_site(root: Path, folder: Path, frames: int, jobs: int | None = None) -> Path:
    """Write the site into `folder`, and return its front page. If a lesson fails, write nothing."""
    paths = {name: root / "course" / f"{name}.ipynb" for name in layout.lesson_names(root)}
    lessons = {name: read_lesson(path) for name, path in paths.items()}
    if not lessons:
        raise CourseError("There are no lessons in course/.")
    environment = execution.environment_digest(root, frames)
    caches = {}
    for name, lesson in lessons.items():
        if missing := missing_packages(lesson):
            note = f"> This page shows no results: it was built without {', '.join(missing)}."
            lesson.cells.insert(1, v4.new_markdown_cell(note, id="not_run"))
        else:
            caches[name] = execution.cache_file(root, name, lesson, environment)
    notebooks = lessons | _reference_pages(root, lessons)
    titles = {name: _title(notebook) or name for name, notebook in notebooks.items()}
    notebooks["index"] = v4.new_notebook()

    # The longest lessons start first, so that no core is left with one of them at the end.
    stale = [name for name, file in caches.items() if not file.is_file()]
    stale.sort(key=lambda name: -sum(cell.cell_type == "code" for cell in lessons[name].cells))
    jobs = jobs or min(MOST_JOBS, os.cpu_count() or 1)
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))
    try:
        runs = [pool.submit(execution.run_and_cache, paths[n], frames, caches[n]) for n in stale]
        for run in track(as_completed(runs), "Running the lessons", len(runs), disable=not runs):
            run.result()
        pages.remove_earlier_build(folder)
        pages.write_assets(folder)
        course = layout.course_title(root)
        written = [
            pool.submit(_write, notebook, caches.get(name), name, titles, course, folder)
            for name, notebook in notebooks.items()
        ]
        pages.write_search_index([entry for page in written for entry in page.result()], folder)
    finally:
        pool.shutdown(cancel_futures=True)
    return folder / "index.html"


def _write(lesson: NotebookNode, cache: Path | None, *page: Any) -> list[dict[str, Any]]:
    """Write a page in a worker, which reads the large outputs from the cache by itself."""
    if cache:
        execution.add_cached_outputs(lesson, cache)
    return pages.write_page(lesson, *page)


def _reference_pages(root: Path, lessons: dict[str, NotebookNode]) -> dict[str, NotebookNode]:
    """Make the revision page and the glossary, if the lessons have questions and terms."""
    cells = {}
    if questions := read_bank(root, list(lessons)).questions:
        quiz = v4.new_output("display_data", {"text/html": quiz_html(questions, True, seed=0)})
        cells["revision"] = [
            v4.new_markdown_cell(REVISION, id="title"),
            v4.new_code_cell(id="quiz", outputs=[quiz], metadata={"tags": ["quiz"]}),
        ]
    if terms := course_terms({name: lesson.cells for name, lesson in lessons.items()}):
        text = glossary_markdown(
            terms, lambda t: f"<{t.lesson}.ipynb#cell-id={lessons[t.lesson].cells[t.position].id}>"
        )
        cells["glossary"] = [v4.new_markdown_cell(text, id="glossary")]
    return {name: v4.new_notebook(cells=cells[name]) for name in cells}


def _title(lesson: NotebookNode) -> str | None:
    """Return the lesson's first top-level heading, if it has one."""
    prose = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (.+)", prose, re.MULTILINE)
    return heading[1] if heading else None
