from pathlib import Path
from typing import Annotated

import typer


def update(
    handout: Annotated[
        Path | None,
        typer.Argument(
            metavar="NEW.zip", help="The new handout. Default: what you last installed or got."
        ),
    ] = None,
) -> None:
    """Bring in new weeks, corrections and the library. Your answers and added cells stay."""
    import sys
    from textwrap import indent

    from mlcourse_lib import layout
    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.publish.materials import edition as editions
    from mlcourse_lib.publish.materials.updating import Update

    root = layout.find_students_root()
    if (root / "solutions").is_dir():
        raise CourseError(
            f"{root} holds solutions/, so it is the course's source: update it with git. "
            f"`{layout.command('init', 'my-course')}` makes a student's folder, and "
            f"`{layout.command('restore', 'NAME')}` gives a clean copy of a notebook."
        )
    is_running_here = layout.PACKAGE.parent.resolve() == root.resolve()
    how_to_update = f"Name the new handout, as in `{layout.command('update', 'NEW.zip')}`."
    if handout is None and is_running_here and not (root / editions.ORIGINALS).is_file():
        raise CourseError(how_to_update)
    # With no handout, a folder's own package gives what the folder last got, which repairs it.
    new = editions.read_handout(handout.expanduser()) if handout else editions.installed_edition()
    changes = Update(root, new).run()

    for path in changes.added:
        typer.echo(f"{typer.style('added', fg='green')}   {path}")
    for path, notes in changes.changed.items():
        typer.echo(f"{typer.style('changed', fg='yellow')} {path}")
        for note in notes:
            typer.echo(indent(note, " " * 10))
    if changes.outdated:
        typer.echo(f"You already have later versions of: {', '.join(changes.outdated)}")
    if changes.saved_in:
        typer.echo(f"What was replaced is saved in {changes.saved_in.relative_to(root)}")
        typer.echo(
            "If a changed notebook is open with unsaved typing, save it (choose Overwrite) and "
            "run this again. Then choose File ▸ Reload Notebook from Disk, and restart its kernel."
        )
    elif not (changes.added or changes.changed or changes.unreadable):
        is_repair = handout is None and is_running_here
        typer.echo(
            f"Nothing is missing. {how_to_update}" if is_repair else "Everything is up to date."
        )

    if is_running_here:
        # uv notices by itself that the dependencies have changed.
        must_install = editions.PROJECT in changes.changed and not layout.is_run_by_uv()
    else:
        must_install = bool(new.library) and new.library != editions.package_files()
    if must_install:
        pip = layout.pasteable(sys.executable, "-m", "pip", "install", "-e", root)
        finish = "uv run mlcourse lab" if layout.is_run_by_uv() else pip
        typer.echo(f"To use the new library, run this in {root}:\n  {finish}")
    for path in changes.unreadable:
        typer.secho(
            f"{path} is damaged, and was left alone. For a clean copy: "
            f"{layout.command('restore', path)}",
            fg="red",
        )
    raise typer.Exit(1 if changes.unreadable else 0)
