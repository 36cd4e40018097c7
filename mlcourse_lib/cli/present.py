from typing import Annotated

import typer

CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def present(
    name: Annotated[str, typer.Argument(help="The lesson, such as 01 or regression.")],
    options: Annotated[
        list[str] | None, typer.Argument(help="For Voilà, such as --port=9000.")
    ] = None,
    core: Annotated[bool, typer.Option("--core", help="Leave out the optional sections.")] = False,
) -> None:
    """Show a lesson as slides, with its demos live."""
    from mlcourse_lib.layout import find_root, lesson_names, resolve_name
    from mlcourse_lib.publish.slides import serve_slides

    root = find_root("course")
    lesson = root / "course" / f"{resolve_name(name, lesson_names(root))}.ipynb"
    serve_slides(lesson, options or [], core)
