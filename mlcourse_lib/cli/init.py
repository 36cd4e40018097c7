from pathlib import Path
from typing import Annotated

import typer


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Your course folder.")],
) -> None:
    """Lay out the lessons and exercises in a folder. Adds new weeks; never overwrites."""
    from mlcourse_lib.layout import materials_root
    from mlcourse_lib.publish.materials import lay_out

    added, kept = lay_out(materials_root(), folder.expanduser())
    for path in added:
        typer.echo(f"added {path}")
    typer.echo(f"{len(added)} files added, and {len(kept)} left as they were.")
    typer.echo(f'Next: cd "{folder}", then mlcourse lab')
