from pathlib import Path
from typing import Annotated

import typer


def site(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder to write.", file_okay=False)
    ] = Path("site"),
    frames: Annotated[
        int, typer.Option(min=1, help="The most pictures to record of a demo. Fewer is quicker.")
    ] = 1500,
) -> None:
    """Run every lesson and write them as a static site that reads offline, demos included."""
    import os
    from concurrent.futures import ThreadPoolExecutor

    from rich.progress import track

    from mlcourse_lib.layout import course_title, find_root, lesson_names
    from mlcourse_lib.publish.site import run_lesson, write_site

    root = find_root("course")
    names = lesson_names(root)
    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))  # Each thread waits on a kernel.
    try:
        runs = pool.map(lambda name: run_lesson(root / "course" / f"{name}.ipynb", frames), names)
        lessons = dict(zip(names, track(runs, "Running the lessons", len(names)), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
    typer.echo(f"Open {write_site(lessons, output, course_title(root))}")
