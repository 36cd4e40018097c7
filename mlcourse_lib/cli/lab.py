from typing import Annotated, Any

import typer

CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def lab(
    options: Annotated[
        list[str] | None, typer.Argument(help="For JupyterLab, such as --port=9000.")
    ] = None,
) -> None:
    """Open the course in JupyterLab, at the first lesson."""
    import os
    from urllib.parse import quote

    from jupyterlab.labapp import LabApp

    from mlcourse_lib.layout import find_root, lesson_names

    root = find_root("course")
    first = "".join(f"{name}.ipynb" for name in lesson_names(root)[:1])
    os.chdir(root)  # nbgrader's extensions look for their configuration here.
    server = LabApp.initialize_server(
        [
            f"--ServerApp.root_dir={root}",
            f"--LabApp.default_url=/lab/tree/course/{quote(first)}",
            "--LabApp.extension_manager=readonly",  # The usual one searches the internet.
            *(options or []),
        ]
    )
    server.web_app.settings["page_config_hook"] = _without_announcements
    server.start()


def _without_announcements(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """Keep JupyterLab from offering to fetch news and updates over the first lesson."""
    disabled = [*page["disabledExtensions"], "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}
