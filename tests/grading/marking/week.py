"""A small course with a rubric, made-up students' work on it, and a marker who needs no browser."""

import io
import json
import re
import sqlite3
import threading
from contextlib import chdir, closing, contextmanager
from datetime import UTC, datetime
from urllib.request import urlopen
from uuid import uuid4

import nbformat
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell
from typer.testing import CliRunner

from mlcourse_lib.cli import build_app
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.present.marking.page import FORMAT
from mlcourse_lib.grading.present.marking.server import MarkingServer
from tests.course import ROOT
from tests.grading.term.tiny import cell, exercise_cells, rows_by, write_notebook

NAME = "01_doubling"
RIGHT, SQUARES = "return x + x", "return x * x"
MODEL, GUIDE = "Adding a number to itself doubles it.", "Two equal terms make twice the term."
SCHEME = f"""{MODEL}

=== BEGIN MARK SCHEME ===
- ITEM (2 points): Says why the sum works
  {GUIDE}
- ITEM (1 point): Gives an example
- ITEM (1 point): Covers x<0
- ITEM (-0.5 points): Is far too long
=== END MARK SCHEME ==="""
AWKWARD = "when error<delta it is square, and error>delta not; $1500 against $30; w*eta*v"
SCRIPT = "</script><img src=x onerror='window.ran = 1'><script>window.ran = 1</script>"
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNgYGAAAAAEAAH2FzhVAAAAAElFTkSuQmCC"


def question(name="explain", scheme=SCHEME, points=4):
    return [
        cell(new_markdown_cell, f"about_{name}", f"## Why {name}? ({points} points)\n\nSay why."),
        cell(new_markdown_cell, name, scheme, solution=True, grade=True, points=points),
    ]


class Week:
    def __init__(self, root):
        self.root, self.course = root, open_course(root)

    @classmethod
    def make(cls, root, cells=None):
        cells = cells or [*exercise_cells("double", 2, 6), *question()]
        write_notebook(root / "solutions" / NAME / f"{NAME}.ipynb", cells)
        write_notebook(root / "course" / f"{NAME}.ipynb", [new_markdown_cell("A lesson.")])
        config = (ROOT / "nbgrader_config.py").read_text(encoding="utf-8")
        config += "c.Grading.allow_unconfined = True\n"
        (root / "nbgrader_config.py").write_text(config, encoding="utf-8")
        week = cls(root)
        # Making a gradebook starts alembic, which is slow. One with a table in it is filled in.
        with closing(sqlite3.connect(root / "grading" / "gradebook.db")) as database:
            database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        week.run("release", NAME)
        return week

    def run(self, *arguments, status=0):
        with chdir(self.root):
            done = CliRunner().invoke(build_app(), map(str, arguments), catch_exceptions=False)
        assert status in (None, done.exit_code), done.output
        return done.output

    def work(self, essay=None, line=RIGHT, added=(), **cells):
        path = self.root / "exercises" / NAME / f"{NAME}.ipynb"
        notebook = json.loads(path.read_bytes())
        for found in notebook["cells"]:
            text = "".join(found["source"])
            if line:
                text = text.replace("raise NotImplementedError()", line)
            found["source"] = text.replace("YOUR ANSWER HERE", essay) if essay else text
            found |= cells.get(found["id"], {})
        notebook["cells"] += [new_code_cell(c) if isinstance(c, str) else c for c in added]
        return json.dumps(notebook).encode()

    def hand_in(self, student, *work, files=None, **more):
        folder = self.course.submitted(student, NAME)
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in {f"{NAME}.ipynb": self.work(*work, **more), **(files or {})}.items():
            (folder / name).write_bytes(content)

    def grade(self, *options, status=0):
        return self.run("grade", NAME, "--jobs=1", *options, status=status)

    def rewrite(self, *replacements, points=None):
        """Edits the written question's cell in the source."""
        notebook = nbformat.read(self.course.source(NAME), 4)
        [found] = [c for c in notebook.cells if c.id == "explain"]
        for old, new in replacements:
            assert old in found.source
            found.source = found.source.replace(old, new)
        found.metadata.nbgrader.points = points or found.metadata.nbgrader.points
        nbformat.write(notebook, self.course.source(NAME))

    def formgrader(self, student, score, cell="explain", extra=None, comment=None):
        """What Formgrader's handlers do."""
        with self.course.gradebook() as gradebook:
            grade = gradebook.find_grade(cell, NAME, NAME, student)
            grade.manual_score, grade.extra_credit = score, extra
            grade.needs_manual_grade = score is None and grade.auto_score is None
            if comment:
                gradebook.find_comment(cell, NAME, NAME, student).manual_comment = comment
            gradebook.db.commit()

    def exported(self):
        self.run("export", NAME, "-o", "grades.csv")
        rows = rows_by("student_id", (self.root / "grades.csv").read_bytes())
        return {key: float(row["score"]) if row["score"] else None for key, row in rows.items()}

    def feedback(self, student):
        return self.course.feedback(student, NAME).read_text(encoding="utf-8")

    @property
    def report(self):
        return self.root / "grading" / "reports" / f"{NAME}.html"

    @contextmanager
    def serving(self, marker="Ines", port=0, name=NAME, student=None):
        with MarkingServer(self.course, name, marker, port, student) as server:
            thread = threading.Thread(target=server.serve_forever, args=[0.01])
            thread.start()
            try:
                yield server
            finally:
                server.shutdown()
                thread.join()


def pdf_of(*pages):
    """A real PDF, with one page for each text."""
    content = io.BytesIO()
    with PdfPages(content) as pdf:
        for text in pages:
            figure = Figure(figsize=(8.27, 11.69))
            figure.text(0.1, 0.92, text, va="top", size=11, wrap=True)
            pdf.savefig(figure)
    return content.getvalue()


def data_of(html):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', html, re.S)[1])


def change(answer, marker="Ines", items=None, adjustment=0, **fields):
    """What a page makes of an answer when its marker ticks `items`."""
    if items is not None:
        fields["mark"] = {"items": items, "adjustment": adjustment, "stale": False}
    return {
        "key": answer["key"],
        "mates": answer["mates"],
        "answer": answer["digest"],
        "seen": [answer["state"]],
        "state": answer["state"] | fields,
        "id": uuid4().hex,
        "marker": marker,
        "at": datetime.now(UTC).isoformat(),
    }


def marks_file(changes, assignment=NAME):
    return json.dumps({"format": FORMAT, "assignment": assignment, "changes": changes}).encode()


class Tab:
    """The page as it was loaded, and its requests."""

    def __init__(self, server):
        self.server = server
        with urlopen(server.url) as response:
            self.data = data_of(response.read().decode())

    def answer(self, student, question=-1):
        answers = self.data["questions"][question]["answers"]
        return next(answer for answer in answers if f"({student})" in answer["name"])

    def post(self, path, body):
        with urlopen(self.server.url.replace("/?", f"/{path}?"), body) as response:
            return json.load(response)

    def mark(self, student, items=None, question=-1, **fields):
        made = change(self.answer(student, question), self.data["marker"], items, **fields)
        return self.post("marks", marks_file([made]))[0]

    def edit(self, edit):
        question = self.data["questions"][-1]
        before = [{key: i[key] for key in ("id", "points", "text")} for i in question["items"]]
        body = {"question": question["key"], "before": before, "items": edit(before)}
        return self.post("rubric", json.dumps(body).encode())
