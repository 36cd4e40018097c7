"""What a check can learn of the notebook that it runs in: the saved file, and the cells run."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

EXERCISE_NAME = re.compile(r"""@exercise\(\s*["'](\w+)""")
PLACEHOLDER = "YOUR ANSWER HERE"
RUN_ALL = "Run ▸ Run All Cells"


def is_colab() -> bool:
    return "google.colab" in sys.modules


def cells_run() -> list[str]:
    """The text of each cell that this kernel was asked to run, in order."""
    history = getattr(get_ipython(), "history_manager", None)
    return list(history.input_hist_raw) if history else []


def saved_path() -> Path | None:
    """The file that the editor names or, failing that, the one named after this folder."""
    names = [
        getattr(get_ipython(), "user_ns", {}).get("__vsc_ipynb_file__", ""),
        os.environ.get("JPY_SESSION_NAME", ""),
        f"{Path.cwd().name}.ipynb",
    ]
    paths = (Path.cwd() / Path(name).name for name in names if name.endswith(".ipynb"))
    return next((path for path in paths if path.is_file()), None)


def saved_cells() -> list[dict[str, Any]]:
    """With each source as one string. None at all while the file is missing or half written."""
    try:
        cells = json.loads((saved_path() or Path()).read_bytes())["cells"]
    except (OSError, ValueError, KeyError):
        return []
    return [{**cell, "source": "".join(cell["source"])} for cell in cells]


def exercises() -> list[str]:
    return [name for cell in saved_cells() for name in EXERCISE_NAME.findall(cell["source"])]


def written_answers(cells: list[dict[str, Any]]) -> dict[str, bool]:
    """Whether each answer that a person marks has been written."""
    written = {}
    for cell in cells:
        flags = cell.get("metadata", {}).get("nbgrader", {})
        if flags.get("grade") and flags.get("solution") and cell["cell_type"] == "markdown":
            text = "".join(cell["source"]).replace(PLACEHOLDER, "")
            written[flags.get("grade_id", "answer")] = bool(text.strip())
    return written


def is_yet_to_run(name: str) -> bool:
    """Whether a saved cell would define `name`, and this kernel has run no such cell."""
    forms = [rf"def {name}\b", rf"(from .* )?import .*\b{name}\b", rf"(\w+, )*{name}(, \w+)* ="]
    binding = re.compile(f"^({'|'.join(forms)})", re.MULTILINE)
    code = [cell["source"] for cell in saved_cells() if cell.get("cell_type") == "code"]
    return any(map(binding.search, code)) and not any(map(binding.search, cells_run()))
