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

    from mlcourse_lib.layout import find_students_root, lesson_names

    root = find_students_root()
    first = "".join(f"course/{name}.ipynb" for name in lesson_names(root)[:1])
    os.chdir(root)  # nbgrader's extensions look for their configuration here.
    # JupyterLab would offer to fetch news and updates, over the first lesson.
    unwanted = ["@jupyterlab/apputils-extension:announcements"]
    if not (root / "solutions").is_dir():
        unwanted += _instructors_plugins()

    def without_unwanted(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
        return page | {"disabledExtensions": [*page["disabledExtensions"], *unwanted]}

    server = LabApp.initialize_server(
        [
            f"--ServerApp.root_dir={root}",
            f"--LabApp.default_url=/lab/tree/{quote(first)}",
            "--LabApp.extension_manager=readonly",  # The usual one searches the internet.
            *(options or []),
        ]
    )
    server.web_app.settings["page_config_hook"] = without_unwanted
    server.start()


def _instructors_plugins() -> list[str]:
    """What a student would see of nbgrader, if it is installed, and could not use."""
    from pathlib import Path

    from mlcourse_lib.cli import can_teach

    if not can_teach():
        return []
    from nbgrader.apps import NbGrader
    from nbgrader.exchange.default import Exchange

    from mlcourse_lib.grading.validating import verdicts_in_validate

    app = NbGrader()
    app.load_config_file()
    has_exchange = (
        "ExchangeFactory" in app.config or Path(Exchange(config=app.config).root).is_dir()
    )
    plugins = ["formgrader", "course-list", "create-assignment"]
    if not has_exchange:
        plugins += ["assignment-list", "validate-assignment", "menu"]
    verdicts_in_validate()
    return [f"@jupyter/nbgrader:{plugin}" for plugin in plugins]
