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
    forget = "from mlcourse_lib.checks import standing; standing._latest.clear(); %reset -f"
    student.run(forget.replace("; %", "\n%"), "get_ipython().history_manager.reset()")
    return student


def test_the_next_day_one_line_says_that_the_kernel_is_new(student):
    for cells in [("check_cost",), (COST, "check_cost"), ("progress",)]:
        first = student.run(*cells).splitlines()[0]
        assert first.startswith("The kernel is new") and first.endswith("Run All Cells.")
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


def test_a_pass_does_not_outlive_the_code_that_earned_it(student):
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
