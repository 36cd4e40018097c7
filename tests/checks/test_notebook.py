"""A student's evening with an assignment, in a real kernel."""

import shutil

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbgrader.utils import determine_grade

from mlcourse_lib import layout
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.run.grading import grade
from tests.cli import mlcourse
from tests.course import ROOT

NAME = "01_regression"
COST = "def cost(X, y, w):\n    return np.mean((X @ w - y) ** 2) / 2"
SQUEEZED = "def gradient(X, y, w):\n    return np.squeeze((X @ w - y) @ X / len(y))"
UNFINISHED = {
    "syntax error": COST.replace("w):", "w)"),
    "spelt differently": COST.replace("cost", "costs"),
    "is still there": COST.replace("return", "J =") + "\n    raise NotImplementedError()",
}


def cells_of(path):
    return {cell.id: cell for cell in nbformat.read(path, 4).cells}


def write(path, **sources):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = sources.get(cell.id, cell.source)
    nbformat.write(notebook, path)


class Student:
    def __init__(self, manager, client, path):
        self.manager, self.client, self.path = manager, client, path
        self.cells = cells_of(path)

    def outputs(self, code, interrupt_at=None):
        found = []

        def keep(message):
            if message["msg_type"] in ("stream", "display_data", "execute_result", "error"):
                found.append(nbformat.v4.output_from_msg(message))
                if found[-1].get("text") == interrupt_at is not None:
                    self.manager.interrupt_kernel()

        source = self.cells[code].source if code in self.cells else code
        self.client.execute_interactive(source, output_hook=keep, stop_on_error=False, timeout=300)
        return found

    def run(self, *codes, **options):
        """What the last of the cells shows. Each is an id or some code."""
        for code in codes:
            outputs = self.outputs(code, **options)
        return "\n".join(
            o.get("text") or "\n".join(o.get("traceback", [])) or o.data["text/plain"]
            for o in outputs
        )


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exercises") / NAME
    folder.mkdir()
    shutil.copy(ROOT / "exercises" / NAME / "checks.json", folder)
    manager, client = start_new_kernel(cwd=str(folder))
    yield manager, client, folder
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def student(kernel):
    """With the blank assignment, and a kernel that remembers nothing."""
    manager, client, folder = kernel
    path = shutil.copyfile(layout.released_notebook(ROOT, NAME), folder / f"{NAME}.ipynb")
    student = Student(manager, client, path)
    forget = "from mlcourse_lib.checks.progress_list import _latest\n_latest.clear()\n%reset -f"
    student.run(forget, "get_ipython().history_manager.reset()")
    return student


def test_the_next_day_one_line_says_which_cell_has_not_run(student):
    assert student.run("check_cost").startswith("The cell that defines `cost` has not run")
    assert student.run(COST, "check_cost").startswith("The cell that defines `np` has not run")
    assert student.run("progress").startswith("The kernel is new")
    assert student.run("setup", "check_cost").startswith("✓ cost: passed")


def test_a_real_misspelling_is_not_blamed_on_the_kernel(student):
    assert "spelling" in student.run("setup", COST.replace("np.", "nmpy."), "check_cost")


def test_progress_names_a_blank_written_answer_and_the_file_to_hand_in(student):
    shown = student.run("setup", COST, "check_cost", "progress")
    assert "exercises pass, and a written answer is blank" in shown
    assert f"not the lesson of the same name: {student.path}" in shown
    write(student.path, explain="Each error pulls.")
    shown = student.run("progress")
    assert "blank" not in shown and "explain: written" in shown


def test_the_check_command_names_them_too(tmp_path):
    notebook = nbformat.read(layout.released_notebook(ROOT, NAME), 4)
    notebook.cells = [c for c in notebook.cells if c.id in {"cost", "check_cost", "explain"}]
    nbformat.write(notebook, path := tmp_path / "work.ipynb")
    output = mlcourse("check", path, cwd=tmp_path).stdout
    assert "explain: this written answer is blank" in output and str(path) in output


def test_a_check_above_its_answer_is_told_so(student):
    notebook = nbformat.read(student.path, 4)
    notebook.cells.sort(key=lambda cell: cell.id == "cost")
    nbformat.write(notebook, student.path)
    shown = student.run("setup", "check_cost")
    assert shown.startswith("This check stands above the cell that defines `cost`")


def test_a_pass_does_not_count_once_the_notebook_is_restored(student):
    write(student.path, cost=COST)
    assert student.run("setup", COST, "check_cost", "progress").startswith("1 of")
    shutil.copyfile(layout.released_notebook(ROOT, NAME), student.path)
    shown = student.run("progress")
    assert shown.startswith("0 of") and "cost: the code that passed is not saved" in shown


def test_a_pass_does_not_outlive_a_helper_or_a_constant(student):
    helper, half = "def errors(X, y, w):\n    return X @ w - y", "HALF = 0.5"
    cost = "def cost(X, y, w):\n    return HALF * np.mean(errors(X, y, w) ** 2)"
    write(student.path, cost=cost, gradient=helper)
    assert "✓ cost" in student.run("setup", half, helper, cost, "check_cost", helper, "progress")
    assert "cost: changed since its check" in student.run(helper + " + 1", "progress")
    assert "cost: the cell of errors has a syntax" in student.run(helper, helper + "+", "progress")
    assert "cost: changed since its check" in student.run(helper, "HALF = 2", "progress")
    assert "✓ cost" in student.run(half, "progress")


@pytest.mark.parametrize("deleted", [["check_gradient"], ["gradient", "check_gradient"]])
def test_a_deleted_check_still_counts_towards_the_total(student, deleted):
    title = student.run("setup", "cost", "check_cost", "progress").splitlines()[0]
    notebook = nbformat.read(student.path, 4)
    notebook.cells = [cell for cell in notebook.cells if cell.id not in deleted]
    nbformat.write(notebook, student.path)
    shown = student.run("progress")
    assert shown.startswith(title) and "gradient: its check was deleted" in shown


def test_vs_code_shows_a_verdict_once_and_nbgrader_still_gets_its_error(student):
    student.run("setup", SQUEEZED, f"__vsc_ipynb_file__ = {str(student.path)!r}")
    test = cells_of(layout.source_notebook(ROOT, NAME))["check_gradient"].source
    [output] = student.outputs(test)
    assert output.data["text/plain"].startswith("◐ gradient")
    student.run("import os; os.environ['NBGRADER_EXECUTION'] = 'autograde'")
    last = student.outputs(test)[-1]
    student.run("del os.environ['NBGRADER_EXECUTION']")
    assert last.output_type == "error"


def test_advice_on_a_crash_is_the_same_in_the_notebook_and_in_grading(student):
    caret = COST.replace("**", "^")
    assert "A power is `**`" in student.run("setup", caret, "check_cost")
    write(student.path, cost=caret)
    assignment = read_assignment(ROOT / "solutions" / NAME)
    handed_in = {student.path.name: student.path.read_bytes()}
    cost = grade(assignment, handed_in, allow_unconfined=True).exercises[0]
    assert "A power is `**`" in cost.diagnosis and "shape (3,)" in cost.details["where"]


def test_a_pass_does_not_outlive_the_code_that_earned_it(student):
    write(student.path, cost=COST)
    assert "✓ cost" in student.run("setup", COST, "check_cost", COST, "progress")
    assert "cost: changed since its check" in student.run(COST + " + 1", "progress")
    assert "cost: its cell has a syntax error" in student.run(COST, COST + " +", "progress")
    assert "once these checks pass: cost" in student.run("passed('cost')")
    assert "syntax error" in student.run("check_cost")


def test_an_interrupted_check_asks_about_the_loop_and_is_no_pass(student):
    endless = "def cost(X, y, w):\n    print('go', flush=True)\n    while True: w = +w"
    student.run("setup", COST, "check_cost", endless)
    shown = student.run("check_cost", interrupt_at="go\n")
    assert "Is there a loop that never ends?" in shown and "stopped at" in shown
    assert "mlcourse_lib" not in shown and len(shown.splitlines()) < 8
    assert "✗ cost" in student.run("progress")


@pytest.mark.parametrize("cause", UNFINISHED)
def test_written_code_is_never_called_not_attempted(student, cause):
    shown = student.run("setup", UNFINISHED[cause], "check_cost")
    assert shown.startswith("✗ cost") and cause in shown

    write(student.path, cost=UNFINISHED[cause])
    assignment = read_assignment(ROOT / "solutions" / NAME)
    handed_in = {student.path.name: student.path.read_bytes()}
    cost, gradient = grade(assignment, handed_in, allow_unconfined=True).exercises[:2]
    assert cost.state == "wrong" and cause in cost.diagnosis
    assert gradient.state == "not_attempted"


def test_an_untouched_answer_is_not_attempted(student):
    assert student.run("setup", "cost", "check_cost").startswith("○ cost: not attempted")


def test_partial_credit_is_the_same_under_plain_nbgrader(student):
    test = cells_of(layout.source_notebook(ROOT, NAME))["check_gradient"]
    student.run("setup", SQUEEZED)
    test.outputs = student.outputs(test.source)
    assert determine_grade(test) == (0.75, 1)

    write(student.path, gradient=SQUEEZED)
    assignment = read_assignment(ROOT / "solutions" / NAME)
    handed_in = {student.path.name: student.path.read_bytes()}
    assert grade(assignment, handed_in, allow_unconfined=True).exercises[1].points == 0.75


PRACTICE = """
from mlcourse_lib.checks import practise

@practise("double")
def _(check):
    check(np.array([1.0, 2])).equals([2, 4])
"""


@pytest.mark.parametrize(
    ("line", "headline"),
    [("...", "○"), ("x * ...", "○"), ("x +", "✗"), ("x**3", "✗"), ("x + x", "✓")],
)
def test_practice_never_raises(student, line, headline):
    student.run(f"def double(x):\n    return {line}")
    [output] = student.outputs(PRACTICE)
    assert output.data["text/plain"].startswith(headline)


def test_a_payoff_says_why_it_will_be_slow(student):
    cells = cells_of(layout.source_notebook(ROOT, "05_deep_learning"))
    names = ["dense_backward", "log_softmax", "smoothed_loss", "silu", "average_pool", "layer_norm"]
    slow = "import time\nquick = silu\nsilu = lambda X: time.sleep(0.5) or quick(X)"
    student.run("setup", *(cells[name].source for name in names), slow, "passed = lambda *_: True")
    shown = student.run("def train_network(*_): raise EOFError", cells["payoff"].source)
    assert "Your silu is right, but slow" in shown
