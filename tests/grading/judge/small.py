"""Small assignments, and made-up work on them."""

import json
import sqlite3
from contextlib import chdir, closing

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from typer.testing import CliRunner

from mlcourse_lib.cli import build_app
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.run.grading import grade
from tests.course import ROOT
from tests.grading.outcome import read_outcome

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def _cell(name, source, make=new_code_cell, **flags):
    metadata = {"grade": False, "solution": False, "locked": False, "task": False}
    metadata |= {"schema_version": 3, "grade_id": name, **flags}
    return make(source, id=name, metadata={"nbgrader": metadata})


def given(name, source):
    return _cell(name, source, locked=True)


def answer(name, source, **flags):
    return _cell(name, source, solution=True, **flags)


def function(name, body, parameters="x"):
    lines = [f"def {name}({parameters}):", "### BEGIN SOLUTION", body, "### END SOLUTION"]
    return answer(name, "\n    ".join(lines))


def asserts(name, source, points=1, hidden=""):
    secret = f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS" if hidden else ""
    return _cell(name, source + secret, grade=True, locked=True, points=points)


def judged(name, visible, hidden="", options=""):
    lines = visible.splitlines()
    if hidden:
        lines += ["### BEGIN HIDDEN TESTS", "check.hidden()", hidden, "### END HIDDEN TESTS"]
    head = f'from mlcourse_lib.checks import exercise\n@exercise("{name}"{options})\ndef _(check):'
    return asserts(f"check_{name}", "\n    ".join([head, *lines]))


def task(name, source, points):
    return _cell(name, source, new_markdown_cell, task=True, locked=True, points=points)


def write_notebook(path, cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL, **metadata}), path)


def filled(notebook, answers, added=()):
    """`added` holds pairs of a cell's id and the code to put below it."""
    notebook = json.loads(json.dumps(notebook))
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell.get("id"), cell["source"])
    for after, source in added:
        place = [cell.get("id") for cell in notebook["cells"]].index(after) + 1
        notebook["cells"].insert(place, dict(new_code_cell(source)))
    return json.dumps(notebook).encode()


def run_in(root, *arguments):
    with chdir(root):
        return CliRunner().invoke(build_app(), arguments, catch_exceptions=False)


class Small:
    """A course with one assignment, `ps1`. A list of cells is its notebook `ps1.ipynb`."""

    def __init__(self, root, notebooks, files=None, settings="", **metadata):
        self.root, self.folder = root, root / "solutions" / "ps1"
        notebooks = notebooks if isinstance(notebooks, dict) else {"ps1": notebooks}
        for name, cells in notebooks.items():
            write_notebook(self.folder / f"{name}.ipynb", cells, **metadata)
        for name, content in (files or {}).items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(content, encoding="utf-8")
        config = (ROOT / "nbgrader_config.py").read_text(encoding="utf-8")
        (root / "nbgrader_config.py").write_text(f"{config}\n{settings}", encoding="utf-8")
        self.course = open_course(root)
        # Making a gradebook starts alembic, which is slow. One with a table in it is filled in.
        with closing(sqlite3.connect(root / "grading" / "gradebook.db")) as database:
            database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        self.assignment = load_assignment(self.course, "ps1")

    def work(self, added=(), **answers):
        """Each notebook as released, with `answers` in the cells of those ids."""
        return {
            f"{notebook.name}.ipynb": filled(notebook.released, answers, added)
            for notebook in self.assignment.notebooks
        }

    def graded(self, added=(), files=None, **answers):
        return grade(self.assignment, self.work(added, **answers) | (files or {}))

    def points(self, added=(), files=None, **answers):
        return list(self.graded(added, files, **answers).points.values())

    def hand_in(self, student, files):
        for name, content in files.items():
            path = self.course.submitted(student, "ps1") / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def run(self, *arguments):
        return run_in(self.root, *arguments)

    def outcome(self, student):
        return read_outcome(self.course, "ps1", student)

    def scores(self, student):
        """By notebook and cell, from nbgrader's own reading of its gradebook."""
        with self.course.gradebook() as gradebook:
            return scores_in(gradebook, student)

    def pages(self, student):
        pages = self.course.feedback(student, "ps1").parent.glob("*.html")
        return "".join(page.read_text(encoding="utf-8") for page in sorted(pages))


def scores_in(gradebook, student, name="ps1"):
    notebooks = gradebook.find_submission(name, student).notebooks
    return {(n.name, grade.name): grade.auto_score for n in notebooks for grade in n.grades}
