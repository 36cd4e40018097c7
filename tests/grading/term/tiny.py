"""A course of two small assignments, and made-up students' work on it."""

import csv
import io
import json

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

NAME, OTHER = "01_doubling", "02_halving"
RIGHT, SQUARES, ADDS = "return x + x", "return x * x", "return x + 2"
SOLUTION = '''def {f}(x):
    """Returns the {f} of the number that it is given."""
    ### BEGIN SOLUTION
    return x * {factor}  # the secret line of the solution
    ### END SOLUTION'''
TEST = """from mlcourse_lib.checks import exercise

@exercise("{f}", section="1. How to {f}")
def _(check):
    check(3).equals(3 * {factor}, mistakes={{"This squares <b>x</b>.": 9, "This adds 2.": 5}})
    ### BEGIN HIDDEN TESTS
    check.hidden()
    check(1234567).equals(1234567 * {factor})
    ### END HIDDEN TESTS"""


def cell(make, name, source, **flags):
    metadata = {"grade": False, "solution": False, "locked": not flags.get("solution")}
    metadata |= {"task": False, "schema_version": 3, "grade_id": name, **flags}
    return make(source, id=name, metadata={"nbgrader": metadata})


def exercise_cells(f, factor, points):
    return [
        cell(
            new_markdown_cell, f"about_{f}", f"Write the function {f}.\nIt takes one number to {f}."
        ),
        cell(new_code_cell, f, SOLUTION.format(f=f, factor=factor), solution=True),
        cell(
            new_code_cell, f"check_{f}", TEST.format(f=f, factor=factor), grade=True, points=points
        ),
    ]


def write_notebook(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def write_course(root):
    """`double` is worth 6 points, and the written answer 4."""
    model = "Because adding a number to itself doubles it."
    written = cell(new_markdown_cell, "explain", model, solution=True, grade=True, points=4)
    sources = {
        NAME: [*exercise_cells("double", 2, 6), written],
        OTHER: exercise_cells("halve", 0.5, 1),
    }
    for name, cells in sources.items():
        write_notebook(root / "solutions" / name / f"{name}.ipynb", cells)
    lesson = [new_markdown_cell("A lesson on doubling, which is not the assignment.")]
    write_notebook(root / "course" / f"{NAME}.ipynb", lesson)


def work(course, line=RIGHT, essay=None, name=NAME):
    text = (course.root / "exercises" / name / f"{name}.ipynb").read_text(encoding="utf-8")
    text = text.replace("raise NotImplementedError()", line) if line else text
    return text.replace(
        "YOUR ANSWER HERE", json.dumps(essay)[1:-1] if essay else "YOUR ANSWER HERE"
    ).encode()


def filed(course):
    return {
        student: (course.submitted(student, NAME) / f"{NAME}.ipynb").read_bytes()
        for student in course.students(NAME)
    }


def set_term(course, text):
    (course.root / "grading" / "term.toml").write_text(text, encoding="utf-8")


def mark(course, student, points, comment=None):
    """What Formgrader does."""
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade("explain", NAME, NAME, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.find_comment("explain", NAME, NAME, student).manual_comment = comment
        gradebook.db.commit()


def rows_by(key, data):
    return {row[key]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))}
