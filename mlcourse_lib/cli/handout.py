from pathlib import Path
from typing import Annotated

import typer


def handout(
    weeks: Annotated[
        list[str] | None, typer.Argument(help="Weeks to include, such as 00 01. Default: all.")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The zip to write.", dir_okay=False)
    ] = Path("handout.zip"),
) -> None:
    """Pack the student bundle: lessons, exercises and the package, with no solutions."""
    from mlcourse_lib import layout
    from mlcourse_lib.publish.handout import write_handout

    root = layout.find_root("solutions")
    known = sorted({*layout.lesson_names(root), *layout.assignment_names(root)})
    names = [layout.resolve_name(week, known) for week in weeks] if weeks else known
    write_handout(root, names, output)
    typer.echo(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB): {', '.join(names)}")
