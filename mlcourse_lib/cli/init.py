from pathlib import Path
from typing import Annotated

import typer


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Your course folder.")],
) -> None:
    """Lay out the lessons and exercises in a folder. Never overwrites."""
    from mlcourse_lib import layout
    from mlcourse_lib.publish.materials.edition import ORIGINALS, installed_edition
    from mlcourse_lib.publish.materials.updating import lay_out

    folder, source = folder.expanduser(), layout.materials_root()
    edition = installed_edition()
    added, differing = lay_out(edition, folder)
    for path in added:
        typer.echo(f"added {path}")
    typer.echo(
        f"{len(added)} files added, and {len(edition.files) - len(added)} left as they were."
    )
    steps: list[list[str | Path]] = [["lab"]]
    if folder.resolve() == source.resolve():
        typer.echo(f"For a clean copy of a notebook: {layout.command('restore', 'NAME')}")
    elif differing or ((source / ORIGINALS).exists() and (folder / layout.PACKAGE.name).exists()):
        typer.echo("That brought no corrections. `update` does, and keeps your work.")
        steps.insert(0, ["update", source] if (source / ORIGINALS).exists() else ["update"])
    typer.echo(f"Next:\n  {layout.pasteable('cd', folder)}")
    for step in steps:
        typer.echo(f"  {layout.command(*step, folder=folder)}")
