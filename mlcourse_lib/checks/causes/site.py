"""Finds the expression at which a student's code failed, and evaluates its parts again."""

import ast
import dis
import linecache
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from types import FrameType, TracebackType
from typing import Any, cast

from mlcourse_lib.checks.causes.values import summary

# Evaluating one of these a second time would change something, or give another value.
HAS_EFFECT = {"append", "extend", "insert", "pop", "remove", "sort", "reverse", "shuffle", "next"}
HAS_EFFECT |= {"add", "update", "fill", "resize", "input", "popleft", "heappop", "heappush"}
COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp


class Unknown(Exception):
    """The value of an expression cannot be found safely."""


@dataclass
class Site:
    """Where a crash happened, in the innermost of the student's functions."""

    error: BaseException
    node: ast.AST | None
    """The expression or statement that failed. None if its source cannot be found."""
    opname: str
    """The bytecode instruction that failed."""
    tree: ast.AST
    scope: dict[str, Any]
    local_names: Sequence[str]
    arguments: Sequence[Any]
    notes: list[str] = field(default_factory=list)
    """What a rule has found that is particular to this student, such as a similar name."""
    caller_variables: dict[str, Any] = field(default_factory=dict)
    """The variables of the student's function that called this one, if there is one."""
    _values: dict[ast.AST, Any] = field(default_factory=dict)

    @property
    def message(self) -> str:
        return str(self.error)

    def value(self, node: ast.AST) -> Any:
        """Evaluate a part of the student's code with the variables as they were at the crash."""
        if node not in self._values:
            self._values[node] = self._evaluate(node)
        return self._values[node]

    def _evaluate(self, node: ast.AST) -> Any:
        for call in (part for part in ast.walk(node) if isinstance(part, ast.Call)):
            name = ast.unparse(call.func)
            if called_name(call) in HAS_EFFECT and not name.startswith(("np.", "numpy.")):
                return self._result_of_effect(node)
        # It is evaluated as an index, because that is the only place where a slice may stand.
        code = ast.unparse(ast.Subscript(ast.Name("_identity_"), cast(ast.expr, node)))
        try:
            return eval(code, {**self.scope, "_identity_": _Identity()})
        except Exception:
            raise Unknown from None

    def _result_of_effect(self, node: ast.AST) -> None:
        """The methods that change a list or an array in place are known to return None."""
        in_place = ("append", "extend", "insert", "sort", "reverse", "shuffle", "fill")
        if isinstance(node, ast.Call) and called_name(node) in in_place:
            owner = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else None
            if owner is not None and type(owner).__name__ in ("list", "ndarray", "Generator"):
                return None
        raise Unknown

    def parent(self, node: ast.AST | None) -> ast.AST | None:
        """Find the node that directly contains this one."""
        return next((p for p in ast.walk(self.tree) if node in [*ast.iter_child_nodes(p)]), None)

    @property
    def operands(self) -> list[ast.expr]:
        """The expressions that the failing operation was applied to."""
        match self.node:
            case ast.BinOp(left=a, right=b) | ast.AugAssign(target=a, value=b):
                return [a, b]
            case ast.Compare(left=a, comparators=[b]) | ast.Subscript(value=a, slice=b):
                return [a, b]
            case ast.UnaryOp(operand=a) | ast.Attribute(value=a):
                return [a]
            case ast.Call(args=args):
                return [arg for arg in args if not isinstance(arg, ast.Starred)]
        return []

    @property
    def values(self) -> list[Any]:
        return [self.value(operand) for operand in self.operands]

    def upstream(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the parts of an expression, and of the assignments that its variables come from."""
        for part in ast.walk(node):
            yield part
            if isinstance(part, ast.Name) and (origin := self.origin(part)) is not part:
                yield from self.upstream(origin)

    def origin(self, node: ast.expr) -> ast.expr:
        """For a local variable, the expression last assigned to it above. Otherwise, `node`."""
        if not isinstance(node, ast.Name) or node.id not in self.local_names:
            return node
        above = [value for value in self.assigned(node) if (value.end_lineno or 0) < node.lineno]
        return max(above, key=lambda value: value.lineno, default=node)

    def assigned(self, node: ast.expr) -> list[ast.expr]:
        """For a variable, every expression that its function assigns to it."""
        function: ast.AST | None = node
        while function and not isinstance(function, ast.FunctionDef):
            function = self.parent(function)
        return [
            value
            for statement in ast.walk(function or node)
            if isinstance(statement, ast.Assign)
            for target, value in _pairs(statement.targets[0], statement.value)
            if isinstance(target, ast.Name) and target.id == getattr(node, "id", None)
        ]

    def looped_over(self, node: ast.AST) -> ast.expr | None:
        """For the variable of a loop around `node`, the expression that the loop runs over."""
        outer: ast.AST | None = node
        while isinstance(node, ast.Name) and (outer := self.parent(outer)):
            for loop in [outer] if isinstance(outer, ast.For) else getattr(outer, "generators", []):
                if getattr(loop.target, "id", None) == node.id:
                    return loop.iter
        return None

    def describe_values(self) -> str:
        """One line for each operand that is not a constant, and the rules' notes."""
        lines = []
        for operand in self.operands[:3]:
            with suppress(Exception):
                text, value = ast.unparse(operand), self.value(operand)
                is_module = type(value) is type(ast)
                if not (is_module or isinstance(operand, ast.Constant | ast.Slice) or ":" in text):
                    lines.append(f"{text[:60]} is {summary(value)}")
        return "\n".join([*lines, *self.notes])


class _Identity:
    def __getitem__(self, key: Any) -> Any:
        return key


def called_name(node: ast.AST | None) -> str:
    """The last word of what a call calls: "mean" for both `np.mean(x)` and `x.mean()`."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _pairs(target: ast.expr, value: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        yield from zip(target.elts, value.elts, strict=False)
    else:
        yield target, value


def crash_site(
    error: BaseException, namespace: dict[str, Any] | None, arguments: Sequence[Any]
) -> Site | None:
    """Find the innermost frame whose globals are `namespace`, and what failed in it."""
    steps: list[TracebackType] = []
    step = error.__traceback__
    while step:
        if step.tb_frame.f_globals is namespace:
            steps.append(step)
        step = step.tb_next
    if not steps:
        return None
    own, callers = steps[-1], [step.tb_frame for step in steps[:-1]]
    frame, code = own.tb_frame, own.tb_frame.f_code
    failed = [step for step in dis.get_instructions(code) if step.offset <= own.tb_lasti][-1]
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        tree = ast.Module([], [])
    scope = {**frame.f_globals, **_variables(frame, callers)}
    local_names = [*code.co_varnames, *frame.f_locals]
    site = Site(error, _node_at(tree, failed), failed.opname, tree, scope, local_names, arguments)
    if not code.co_name.startswith("<"):
        site.caller_variables = dict(callers[-1].f_locals) if callers else {}
        _recover_loop_variables(site)
    return site


def _variables(frame: FrameType, callers: list[FrameType]) -> dict[str, Any]:
    """A frame's variables, and those of the calling functions that its code is written in."""
    if callers and frame.f_code in callers[-1].f_code.co_consts:
        return {**_variables(callers[-1], callers[:-1]), **frame.f_locals}
    return dict(frame.f_locals)


def _node_at(tree: ast.AST, instruction: dis.Instruction) -> ast.AST | None:
    """The innermost node at the instruction's position.

    In a chain of method calls over several lines, Python records only the end exactly.
    """
    at = instruction.positions
    if at is None:
        return None
    ending_here = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.expr | ast.stmt)
        and (node.end_lineno, node.end_col_offset) == (at.end_lineno, at.end_col_offset)
    ]
    exact = [n for n in ending_here if (n.lineno, n.col_offset) == (at.lineno, at.col_offset)]
    chained = [node for node in ending_here if isinstance(node, ast.Call | ast.Attribute)]
    return (exact or chained or [None])[-1]


def _recover_loop_variables(site: Site) -> None:
    """Replay the comprehensions around the failing expression, up to the round that fails.

    From Python 3.12 on, a comprehension has no frame of its own, and its variables are cleared.
    """
    loops: list[ast.comprehension] = []
    node = site.node
    while node and (node := site.parent(node)):
        if not isinstance(node, COMPREHENSIONS):
            continue
        if site.node not in [*ast.walk(node.generators[0].iter)]:
            loops[:0] = node.generators
    if not loops or site.node is None:
        return
    stored = [part for loop in loops for part in ast.walk(loop.target)]
    names = [part.id for part in stored if isinstance(part, ast.Name)]
    rounds: list[dict[str, Any]] = []
    with suppress(Exception):
        variables = ", ".join(f"{name!r}: {name}" for name in names)
        rounds = eval(f"[{{{variables}}} {' '.join(map(ast.unparse, loops))}]", dict(site.scope))
    for variables_of_round in rounds:
        site.scope |= variables_of_round
        try:
            site._evaluate(site.node)
        except Unknown:
            return
    site.scope = {name: value for name, value in site.scope.items() if name not in names}
