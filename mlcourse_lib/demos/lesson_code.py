"""The functions that a lesson defines, for demos and tests of algorithms that live only there."""

import ast
import json
from collections.abc import Callable
from functools import cache
from typing import Any

from mlcourse_lib.layout import materials_root


@cache
def lesson_functions(name: str) -> dict[str, Callable[..., Any]]:
    """Run the imports and `def`s of the lesson that came with the package, and nothing else."""
    path = materials_root() / "course" / f"{name}.ipynb"
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    code = "\n".join(
        "".join(cell["source"])
        for cell in cells
        if cell["cell_type"] == "code"
        and {"your-turn", "your-turn-check"}.isdisjoint(cell["metadata"].get("tags", []))
    )
    kinds = (ast.Import, ast.ImportFrom, ast.FunctionDef)
    nodes: list[ast.stmt] = [node for node in ast.parse(code).body if isinstance(node, kinds)]
    names: dict[str, Any] = {}
    exec(compile(ast.Module(nodes, type_ignores=[]), f"<{path.name}>", "exec"), names)
    return {node.name: names[node.name] for node in nodes if isinstance(node, ast.FunctionDef)}
