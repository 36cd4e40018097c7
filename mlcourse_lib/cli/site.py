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
    jobs: Annotated[
        int | None, typer.Option(min=1, help="How many lessons to run at once. Default: the cores.")
    ] = None,
) -> None:
    """Write the lessons as a static site that reads offline, demos and quizzes included."""
    from mlcourse_lib.layout import find_root
    from mlcourse_lib.publish.site import build_site

    typer.echo(f"Open {build_site(find_root('course'), output, frames, jobs)}")
