from pathlib import Path
from typing import Annotated

import typer


def site(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder to write.", file_okay=False)
    ] = Path("site"),
) -> None:
    """Run every lesson and write them as a static site that reads offline."""
    from rich.progress import track

    from mlcourse_lib.layout import find_root, lesson_names
    from mlcourse_lib.publish.site import run_lesson, write_site

    root = find_root("course")
    lessons = {
        name: run_lesson(root / "course" / f"{name}.ipynb")
        for name in track(lesson_names(root), "Running the lessons")
    }
    typer.echo(f"Open {write_site(lessons, output)}")
