"""A scratch course with made-up students, graded through the command line."""

import copy
import json
import shutil
import sqlite3
from contextlib import chdir, closing

from typer.testing import CliRunner

from mlcourse_lib.cli import build_app
from mlcourse_lib.grading.course import open_course
from tests.course import ROOT
from tests.grading.outcome import read_outcome

NAME = "01_regression"
ESSAY = "A made-up answer: each error pulls by at most $\\delta$."
WRONG_COST = "def cost(X, y, w):\n    return np.sum((X @ w - y) ** 2) / 2"


def load(folder):
    """Without the challenge, which takes longer than all the exercises together."""
    notebook = json.loads((ROOT / folder / NAME / f"{NAME}.ipynb").read_bytes())
    return notebook | {"cells": [c for c in notebook["cells"] if "challenge" not in c["id"]]}


SOURCE = {cell["id"]: "".join(cell["source"]) for cell in load("solutions")["cells"]}
EXERCISES = [name.removeprefix("check_") for name in SOURCE if name.startswith("check_")]


def solution(exercise):
    return "\n".join(line for line in SOURCE[exercise].splitlines() if "SOLUTION" not in line)


def new_cell(source, kind="code"):
    return {"cell_type": kind, "metadata": {}, "source": source, "outputs": []}


class Work:
    """The released notebook as a student filled it in. Each edit returns the work itself."""

    def __init__(self, solved=EXERCISES):
        self.notebook = load("exercises")
        self.cells = self.notebook["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
        for exercise in solved:
            self.write(exercise, solution(exercise))
        if solved:
            self.write("explain", ESSAY)

    def __getitem__(self, cell_id):
        return next(cell for cell in self.cells if cell.get("id") == cell_id)

    def __bytes__(self):
        return json.dumps(self.notebook, ensure_ascii=False).encode()

    def write(self, cell_id, source):
        self[cell_id]["source"] = source
        return self

    def blank(self, cell_id):
        return self.write(cell_id, Work([])[cell_id]["source"])

    def begin(self, exercise, lines):
        """Put `lines` at the start of the right answer's body."""
        head, _, body = solution(exercise).partition("\n")
        indented = "".join(f"    {line}\n" for line in lines.splitlines())
        return self.write(exercise, f"{head}\n{indented}{body}")

    def add(self, source, after=None, kind="code"):
        place = self.cells.index(self[after]) + 1 if after else len(self.cells)
        self.cells.insert(place, new_cell(source, kind))
        return self

    def duplicate(self, cell_id, source=None):
        twin = copy.deepcopy(self[cell_id]) | {"id": "twin"}
        twin["source"] = source or twin["source"]
        self.cells.insert(self.cells.index(self[cell_id]) + 1, twin)
        return self

    def delete(self, *cell_ids):
        for cell_id in cell_ids:
            self.cells.remove(self[cell_id])
        return self

    def move(self, cell_id, after):
        cell = self[cell_id]
        self.cells.remove(cell)
        self.cells.insert(self.cells.index(self[after]) + 1, cell)
        return self

    def change(self, edit):
        edit(self)
        return self

    def without(self, *keys):
        for cell in self.cells:
            for key in keys:
                cell.pop(key)
        return self


class Classroom:
    def __init__(self, root, settings=None):
        self.root = root
        for folder in ("solutions", "exercises"):
            (root / folder / NAME).mkdir(parents=True)
            (root / folder / NAME / f"{NAME}.ipynb").write_text(json.dumps(load(folder)), "utf-8")
            shutil.copy(ROOT / folder / NAME / "checks.json", root / folder / NAME)
        if settings is not None:
            config = (ROOT / "nbgrader_config.py").read_text(encoding="utf-8")
            (root / "nbgrader_config.py").write_text(f"{config}\n{settings}", encoding="utf-8")
        self.course = open_course(root)
        # Making a gradebook starts alembic, which is slow. One with a table in it is filled in.
        with closing(sqlite3.connect(root / "grading" / "gradebook.db")) as database:
            database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")

    def hand_in(self, student, files):
        folder = self.course.submitted(student, NAME)
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in (
            files if isinstance(files, dict) else {f"{NAME}.ipynb": files}
        ).items():
            (folder / name).write_bytes(bytes(content))

    def run(self, *arguments):
        with chdir(self.root):
            return CliRunner().invoke(build_app(), arguments, catch_exceptions=False)

    def grade(self, *options):
        return self.run("grade", NAME, *options)

    def edit_source(self, edit):
        path = self.course.source(NAME)
        notebook = json.loads(path.read_bytes())
        edit(notebook["cells"])
        path.write_text(json.dumps(notebook), encoding="utf-8")

    def scores(self, student):
        """By cell, from nbgrader's own reading of its gradebook."""
        with self.course.gradebook() as gradebook:
            grades = gradebook.find_submission_notebook(NAME, NAME, student).grades
            return {grade.name: grade.auto_score for grade in grades}

    def lost(self, student):
        scores = self.scores(student)
        return {exercise for exercise in EXERCISES if not scores[f"check_{exercise}"]}

    def outcome(self, student):
        return read_outcome(self.course, NAME, student)

    def page(self, student):
        return self.course.feedback(student, NAME).read_text(encoding="utf-8")

    def autograded(self, student):
        return self.course.autograded(student, NAME).read_text(encoding="utf-8")
