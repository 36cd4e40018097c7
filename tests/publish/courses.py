"""Small copies of the course, and edits to their notebooks."""

import json
import shutil

from tests.course import ROOT

WEEK = "00_welcome"
LESSON, ASSIGNMENT = f"course/{WEEK}.ipynb", f"exercises/{WEEK}/{WEEK}.ipynb"


def small_course(root, *weeks):
    (root / "course").mkdir(parents=True)
    for week in weeks:
        shutil.copy(ROOT / "course" / f"{week}.ipynb", root / "course")
        for folder in ("solutions", "exercises"):
            shutil.copytree(ROOT / folder / week, root / folder / week)
        for sealed in ROOT.glob(f"solutions/{week}.sealed*"):
            shutil.copy(sealed, root / "solutions")
    return root


def edit(path, cell_id, text):
    notebook = json.loads(path.read_bytes())
    next(cell for cell in notebook["cells"] if cell["id"] == cell_id)["source"] = text
    path.write_text(json.dumps(notebook), encoding="utf-8")


def text_in(path, cell_id):
    cells = json.loads(path.read_bytes())["cells"]
    return "".join(next(cell for cell in cells if cell["id"] == cell_id)["source"])


def answer(path, name, only=None):
    """Fill the model's code into a student's notebook."""
    notebook = json.loads(path.read_bytes())
    source = json.loads((ROOT / "solutions" / name / f"{name}.ipynb").read_bytes())
    answers = {
        cell["id"]: "".join(line for line in cell["source"] if "SOLUTION" not in line)
        for cell in source["cells"]
        if cell["metadata"].get("nbgrader", {}).get("solution") and cell["cell_type"] == "code"
    }
    for cell in notebook["cells"]:
        if cell["id"] in (only or answers):
            cell["source"] = answers[cell["id"]]
    path.write_text(json.dumps(notebook), encoding="utf-8")
