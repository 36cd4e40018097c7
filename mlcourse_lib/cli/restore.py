from typing import Annotated

import typer


def restore(
    name: Annotated[str, typer.Argument(help="The assignment, such as 01, or a notebook's path.")],
    lesson: Annotated[bool, typer.Option("--lesson", help="Restore that week's lesson.")] = False,
) -> None:
    """Get a clean copy of a notebook. Yours is kept beside it, as NAME.old.ipynb."""
    from mlcourse_lib.layout import find_students_root
    from mlcourse_lib.publish.materials import restoring

    root = find_students_root()
    files = restoring.clean_files(root)
    path = restoring.choose_notebook(files, name, lesson)
    done = restoring.restore(root, files, path)
    for file, old in done:
        kept = f" Yours is beside it, as {old.name}." if old else ""
        typer.echo(f"{file.relative_to(root).as_posix()} is clean again.{kept}")
    if done:
        typer.echo("If it is open in JupyterLab, choose File ▸ Reload Notebook from Disk.")
    else:
        typer.echo(f"{path} is clean already.")
