"""What a check can learn of the notebook that it runs in: the saved file, and the cells run."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from mlcourse_lib.checks.generated import CHECKS_FILE, parse_checks_file

EXERCISE_NAME = re.compile(r"""@exercise\(\s*["'](\w+)""")
PLACEHOLDER = "YOUR ANSWER HERE"
VS_CODE_FILE = "__vsc_ipynb_file__"
RUN_ALL = "Run ▸ Run All Cells"


def is_colab() -> bool:
    return "google.colab" in sys.modules


def is_vs_code() -> bool:
    return VS_CODE_FILE in getattr(get_ipython(), "user_ns", {})


def cells_run() -> list[str]:
    """The text of each cell that this kernel was asked to run, in order."""
    history = getattr(get_ipython(), "history_manager", None)
    return list(history.input_hist_raw) if history else []


def saved_path() -> Path | None:
    """Find the notebook's file: the one that the editor names, or else this folder's namesake."""
    names = [
        getattr(get_ipython(), "user_ns", {}).get(VS_CODE_FILE, ""),
        os.environ.get("JPY_SESSION_NAME", ""),
        f"{Path.cwd().name}.ipynb",
    ]
    paths = (Path.cwd() / Path(name).name for name in names if name.endswith(".ipynb"))
    return next((path for path in paths if path.is_file()), None)


def saved_cells() -> list[dict[str, Any]]:
    """Read the saved cells, each source as one string. Empty if the file cannot be read."""
    try:
        cells = json.loads((saved_path() or Path()).read_bytes())["cells"]
    except (OSError, ValueError, KeyError):
        return []
    return [{**cell, "source": "".join(cell["source"])} for cell in cells]


def checks_in(cells: list[dict[str, Any]]) -> list[str]:
    """List the exercises that these cells check."""
    return [name for cell in cells for name in EXERCISE_NAME.findall(cell["source"])]


def exercises() -> list[str]:
    """List the saved notebook's exercises, including those whose cells were deleted.

    An answer cell has its function's name as its id, and checks.json lists most exercises too.
    """
    cells, names = saved_cells(), []
    for cell in cells:
        flags = cell.get("metadata", {}).get("nbgrader", {})
        is_answer = flags.get("solution") and not flags.get("grade")
        if is_answer and f"def {flags.get('grade_id')}(" in cell["source"]:
            names.append(flags["grade_id"])
        names += checks_in([cell])
    if Path(CHECKS_FILE).is_file():
        listed = parse_checks_file(Path(CHECKS_FILE).read_bytes()).exercises
        # A lesson or another notebook may lie in the same folder.
        if set(names) & set(listed):
            names += listed
    return list(dict.fromkeys(names)) if checks_in(cells) else []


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
    is_saved = any(_defines(cell["source"], name) for cell in _saved_code())
    return is_saved and not any(_defines(source, name) for source in cells_run())


def is_defined_below_check(name: str, exercise: str) -> bool:
    """Whether the exercise's saved check comes before every cell that defines `name`."""
    for cell in _saved_code():
        if _defines(cell["source"], name):
            return False
        if exercise in EXERCISE_NAME.findall(cell["source"]):
            return True
    return False


def _saved_code() -> list[dict[str, Any]]:
    return [cell for cell in saved_cells() if cell.get("cell_type") == "code"]


def _defines(source: str, name: str) -> bool:
    """Whether a cell defines, imports or assigns `name` at its top level."""
    forms = [rf"def {name}\b", rf"(from .* )?import .*\b{name}\b", rf"(\w+, )*{name}(, \w+)* ="]
    return bool(re.search(f"^({'|'.join(forms)})", source, re.MULTILINE))
