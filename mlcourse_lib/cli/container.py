from typing import Annotated

import typer

CONTEXT_SETTINGS = {"ignore_unknown_options": True, "allow_interspersed_args": False}


def container(
    command: Annotated[list[str], typer.Argument(help="The command, such as: grade 01")],
) -> None:
    """Run a command under Docker or Podman: the way to grade safely on a Mac or on Windows."""
    from mlcourse_lib import layout
    from mlcourse_lib.publish.container import build_image, find_engine, run_in_image

    root, engine = layout.find_root("solutions"), find_engine()
    typer.echo("Preparing the image. The first time, that takes a few minutes.", err=True)
    build_image(engine)
    raise typer.Exit(run_in_image(engine, root, command))
