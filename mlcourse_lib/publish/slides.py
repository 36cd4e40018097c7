"""Lecture mode: Voilà runs the lesson, read-only, and our template lays it out as slides."""

import os
from pathlib import Path

from mlcourse_lib.errors import CourseError
from mlcourse_lib.publish.lessons import TEMPLATES, read_lesson


def serve_slides(lesson: Path, options: list[str], core: bool = False) -> None:
    """Serve a lesson as slides until the user stops the server. `options` go to Voilà."""
    cells = read_lesson(lesson).cells
    if not any(cell.metadata.get("slideshow", {}).get("slide_type") == "slide" for cell in cells):
        raise CourseError(
            f"No cell of {lesson.name} starts a slide. In JupyterLab, select a cell and set its "
            "Slide Type in the Property Inspector, under Common Tools."
        )
    # Voilà looks for templates only in Jupyter's data folders.
    folders = [str(TEMPLATES), *filter(None, [os.environ.get("JUPYTER_PATH")])]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(folders)

    from mlcourse_lib.publish.slide_server import SlideServer

    SlideServer.launch_instance(
        [
            str(lesson),
            "--template=slides",
            "--strip_sources=False",
            "--show_tracebacks=True",
            "--Voila.auto_token=True",
            f"--SlideServer.core={core}",
            *options,
        ]
    )
