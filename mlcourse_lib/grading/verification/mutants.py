"""Makes mutants: copies of a right answer with one small change, which a check should fail."""

import ast
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

SWAPS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_OPPOSITES = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("sum", "mean")]
OPPOSITES = dict(_OPPOSITES) | {b: a for a, b in _OPPOSITES} | {"any": "all", "all": "any"}
COUNT_ROUND = "_count_round"


@dataclass(frozen=True)
class Mutant:
    """The compiled code of an answer with one change."""

    change: str
    """Such as `a < b -> a <= b`: the name by which it is recorded as equivalent."""
    code: Any


def mutants(source: str) -> Iterator[Mutant]:
    """Yield every mutant of an answer's source."""
    tree = ast.parse(source)
    places = [place for node in ast.walk(tree) for place in _children(node)]
    originals = {id(node): _one_line(node) for _, node, _ in places}
    changes = []
    for parent, node, put in places:
        if isinstance(parent, ast.keyword) and parent.arg == "strict":
            continue  # it only decides what `zip` does with input that never comes
        # A bare number or operand says too little about where it stands.
        shown = node if isinstance(node, ast.stmt) else _context(node, parent, places)
        before = originals.get(id(shown)) or _one_line(shown)
        for changed in _changes(node, parent):
            put(changed)
            after = _one_line(changed if shown is node else shown)
            changes.append((f"{before} -> {after}", ast.unparse(tree)))
            put(node)
    for change, text in changes:
        yield Mutant(change, compile_with_loop_count(text))


def compile_with_loop_count(source: str) -> Any:
    """Compile with a call of `COUNT_ROUND` in each loop, which can stop an endless one."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.While | ast.For):
            node.body.insert(0, ast.Expr(ast.Call(ast.Name(COUNT_ROUND, ast.Load()), [], [])))
    return compile(ast.fix_missing_locations(tree), "<mutant>", "exec")


Place = tuple[ast.AST, ast.AST, Callable[[ast.AST], None]]


def _children(parent: ast.AST) -> Iterator[Place]:
    """Yield each statement or expression directly under `parent`, with a way to replace it."""
    if isinstance(parent, ast.Module | ast.arguments | ast.arg):
        return
    for name, value in ast.iter_fields(parent):
        if isinstance(value, ast.expr | ast.stmt):
            yield parent, value, lambda new, name=name: setattr(parent, name, new)  # type: ignore[misc]
        for i, item in enumerate(value if isinstance(value, list) else []):
            if isinstance(item, ast.expr | ast.stmt):
                yield parent, item, lambda new, row=value, i=i: row.__setitem__(i, new)  # type: ignore[misc]


def _context(node: ast.AST, parent: ast.AST, places: list[Place]) -> ast.AST:
    """Return the smallest enclosing node that is large enough to name a change by."""
    small = ast.Constant | ast.Slice | ast.Tuple | ast.UnaryOp | ast.Name
    while isinstance(node, small) and not isinstance(parent, ast.For | ast.While | ast.If):
        node, parent = parent, next((p for p, child, _ in places if child is parent), parent)
    return node


def _one_line(node: ast.AST) -> str:
    """Return a node's source on one line, cut short if it is very long."""
    return textwrap.shorten(ast.unparse(node), 500)


def _changes(node: ast.AST, parent: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes that could stand in place of this one."""

    def replaced(**fields: Any) -> ast.AST:
        """Copy the node, with these fields changed."""
        return type(node)(**{**dict(ast.iter_fields(node)), **fields})

    match node:
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                yield from (
                    replaced(ops=[*ops[:i], new(), *ops[i + 1 :]]) for new in SWAPS[type(op)]
                )
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (replaced(op=new()) for new in SWAPS.get(type(op), []))
        case ast.UnaryOp(operand=operand) if not isinstance(operand, ast.Constant):
            yield operand
        case ast.UnaryOp(op=ast.USub(), operand=operand) if not _is_free_length(node, parent):
            yield from (operand, ast.Constant(0))
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)) if not isinstance(parent, ast.UnaryOp):
            yield ast.Constant(value + 1)
            if value >= 1:
                yield ast.Constant(value - 1)
        case ast.Slice():
            yield from (replaced(**{end: None}) for end in node._fields if getattr(node, end))
        case ast.Attribute(attr="T", value=value):
            yield value
        case ast.Call(func=func, args=args, keywords=keywords):
            name = func.attr if isinstance(func, ast.Attribute) else getattr(func, "id", "")
            if name in OPPOSITES and isinstance(func, ast.Attribute):
                yield replaced(func=ast.Attribute(func.value, OPPOSITES[name], ast.Load()))
            elif name in ("min", "max", "any", "all"):
                yield replaced(func=ast.Name(OPPOSITES[name], ast.Load()))
            if name in ("abs", "sqrt") and args:
                yield args[0]
            if any(keyword.arg == "axis" for keyword in keywords):
                yield replaced(keywords=[keyword for keyword in keywords if keyword.arg != "axis"])
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    droppable = ast.Assign | ast.AugAssign | ast.Expr | ast.If | ast.Break | ast.Continue
    if isinstance(node, droppable) and not is_docstring:
        yield ast.Pass()


def _is_free_length(node: ast.AST, parent: ast.AST) -> bool:
    """Whether this is a -1 in `reshape`, where any negative number means the same."""
    return isinstance(parent, ast.Call) and getattr(parent.func, "attr", "") == "reshape"
