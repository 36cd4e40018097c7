"""Notebooks for Colab. Their first cell unpacks the handout: it installs and upgrades nothing."""

import json
from pathlib import Path, PurePosixPath

from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.rebuilding.matching import COLAB_SETUP
from mlcourse_lib.publish.materials.edition import Edition, notebook_bytes

SETUP = Path(__file__).with_name("colab_setup.txt")
FOLDERS = {"course": "lessons", "exercises": "assignments"}


def write_colab_notebooks(edition: Edition, handout: str, folder: Path) -> None:
    """Write each notebook for Colab. `handout` is the zip's address, path or file name."""
    for path, content in edition.files.items():
        if (file := PurePosixPath(path)).suffix == ".ipynb":
            top, *rest = file.parts
            name = file.name if file.stem == file.parent.name else "-".join(rest)
            write_whole(folder / FOLDERS[top] / name, _for_colab(path, content, handout))


def _for_colab(path: str, content: bytes, handout: str) -> bytes:
    """Add the setup cell to a notebook, and the metadata that Colab reads."""
    notebook = json.loads(content)
    source = (
        SETUP.read_text(encoding="utf-8").strip().replace("ARGUMENTS", f"{handout!r}, {path!r}")
    )
    setup = {
        "cell_type": "code",
        "id": COLAB_SETUP,
        "metadata": {"jupyter": {"source_hidden": True}},
        "source": source.splitlines(keepends=True),
        "outputs": [],
        "execution_count": None,
    }
    notebook["cells"].insert(0, setup)
    for cell in notebook["cells"]:
        # Colab keeps a cell's id, and whether its code is folded, under names of its own.
        cell["metadata"]["id"] = cell["id"]
        if cell["metadata"].get("jupyter", {}).get("source_hidden"):
            cell["metadata"]["cellView"] = "form"
    return notebook_bytes(notebook)
