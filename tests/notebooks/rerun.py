"""Runs a lesson's own cells again, with every seed in them changed."""

import ast
import io
import re
from contextlib import redirect_stdout
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

import matplotlib.pyplot as plt
import nbformat
import numpy as np

from tests.course import ROOT

NUMBER = re.compile(r"(?<![\w.])-?\d[\d,]*\.?\d*(?:e[+-]?\d+)?")


class Reseed(ast.NodeTransformer):
    """Sends each `random_state=...` and `default_rng(...)` through the function `reseeded`."""

    def visit_Call(self, call):
        self.generic_visit(call)
        if getattr(call.func, "attr", None) == "default_rng":
            call.args = [self.wrap(seed) for seed in call.args]
        for keyword in call.keywords:
            if keyword.arg == "random_state":
                keyword.value = self.wrap(keyword.value)
        return call

    def wrap(self, seed):
        return ast.Call(ast.Name("reseeded", ast.Load()), [seed], [])


@cache
def code_cells(lesson):
    cells = nbformat.read(ROOT / "course" / f"{lesson}.ipynb", 4).cells
    trees = {cell.id: ast.parse(cell.source) for cell in cells if cell.cell_type == "code"}
    return {
        name: compile(ast.fix_missing_locations(Reseed().visit(tree)), f"{lesson}/{name}", "exec")
        for name, tree in trees.items()
    }


def run(lesson, cells, seed=0, names=None):
    """The variables after running the cells, whose ids are given in one string. Seed 0 is the
    lesson as the reader sees it. `printed` is the last cell's text, and `rows` its lines' numbers.
    """
    plt.switch_backend("agg")
    names = dict(names or {})
    names["reseeded"] = lambda old: old + 1000 * seed if isinstance(old, int | np.integer) else old
    with plt.rc_context(), np.printoptions(), patch.object(plt, "show"):
        for cell in cells.split():
            with redirect_stdout(io.StringIO()) as output:
                exec(code_cells(lesson)[cell], names)
    plt.close("all")
    printed = output.getvalue()
    lines = [NUMBER.findall(line) for line in printed.splitlines()]
    rows = [[float(number.replace(",", "")) for number in line] for line in lines if line]
    return SimpleNamespace(**names | {"printed": printed, "rows": rows})


def reruns(lesson, cells, *, setup="opening", seeds=10):
    """`cells` on seeds that the lesson does not use. `setup` runs once, with the lesson's own."""
    names = vars(run(lesson, setup)) if setup else {}
    return [run(lesson, cells, seed, names) for seed in range(1, seeds + 1)]
