"""Rules for square brackets on arrays, lists and dicts."""

import ast
import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlcourse_lib.checks.causes.operators import (
    INDEXED_FUNCTION,
    NO_AXIS,
    REDUCTIONS,
    reduces_a_whole_matrix,
)
from mlcourse_lib.checks.causes.site import Site, Unknown, called_name
from mlcourse_lib.checks.causes.values import is_array, is_float, is_number, is_table, summary

EMPTY_ARRAY = "It indexes an empty array. It has no entry to read, and it cannot grow."
PAST_THE_END = "An index is past the end. With n entries, the indices run from 0 to n - 1."
UNHASHABLE = (
    "A key of a dict, or a member of a set, cannot be an array or a list. Use a number, a string "
    "or a tuple."
)


def unhashable_key(site: Site) -> str | None:
    """A dict or a set was given an array or a list, by one of its methods or by `in`."""
    if "unhashable" not in site.message:
        return None
    if isinstance(site.node, ast.Call):
        owner = getattr(site.value(site.node.func), "__self__", None)
    else:
        owner = site.values[-1]
    is_mutable = isinstance(site.values[0], np.ndarray | list)
    return UNHASHABLE if isinstance(owner, dict | set) and is_mutable else None


def failed_index(site: Site) -> str | None:
    if not isinstance(site.node, ast.Subscript):
        return None
    owner, index = site.values
    parts = index if isinstance(index, tuple) else (index,)
    if is_number(owner):
        fact = "It indexes a single number, which has no entries."
        return f"{fact} {NO_AXIS}" if reduces_a_whole_matrix(site, site.operands[0]) else fact
    if inspect.isclass(owner):
        return INDEXED_FUNCTION
    if isinstance(owner, Iterator | set | type({}.keys()) | type({}.values())):
        return "This value has no positions to index. Convert it with `list(...)` first."
    if isinstance(owner, dict) and isinstance(site.error, KeyError):
        site.notes.append(f"its keys are {', '.join(map(repr, list(owner)[:8])) or 'none'}")
        return "It looks up a key that this dict does not have."
    if isinstance(owner, dict) and "unhashable" in site.message:
        return UNHASHABLE
    if not isinstance(owner, np.ndarray | list | tuple | range | str):
        return None
    ends = [end for p in parts if isinstance(p, slice) for end in (p.start, p.stop, p.step)]
    if any(is_float(part) for part in (*parts, *ends)) and not _is_empty_list(index):
        return _float_index(site)
    if isinstance(owner, str) and isinstance(site.error, TypeError):
        loop = site.looped_over(site.operands[0])
        if loop and is_table(table := site.value(loop)) and table.ndim == 2:
            return "A loop over a DataFrame gives the names of its columns, not its rows."
        return "The value before the square brackets is a piece of text."
    if any(isinstance(part, str) for part in parts):
        return "An array or a list is indexed by position, not by a name in quotes."
    if isinstance(owner, np.ndarray):
        return _array_index(site, owner, parts)
    return _list_index(site, owner, index)


def _is_empty_list(value: Any) -> bool:
    return isinstance(value, list) and not value


def _float_index(site: Site) -> str:
    parts = list(site.upstream(site.operands[1]))
    if any(isinstance(part, ast.Div) for part in parts):
        return "An index must be an integer. `/` always gives a float, and `//` does not."
    if called_name(site.origin(site.operands[1])) in ("min", "max"):
        return (
            "An index must be an integer. `min` and `max` give a value, and `np.argmin` and "
            "`np.argmax` give its position."
        )
    names = {part.id for part in parts if isinstance(part, ast.Name)}
    loops = [n for n in ast.walk(site.tree) if isinstance(n, ast.For | ast.comprehension)]
    over_values = [loop.target for loop in loops if not isinstance(loop.iter, ast.Call)]
    if any(ast.unparse(v) in names and is_float(site.value(v)) for v in over_values):
        return (
            "`for v in a` gives the values of `a`, not their positions, so `v` cannot be an index. "
            "Use `v` itself, or loop over `range(len(a))`."
        )
    return "An index must be an integer, or an array of integers or booleans. This one has floats."


def _list_index(site: Site, owner: Any, index: Any) -> str | None:
    if isinstance(index, tuple | list) or is_array(index):
        return (
            "A plain list or tuple takes one integer or one slice as its index. For more, convert "
            "it with `np.array`."
        )
    if isinstance(owner, tuple | str | range) and site.opname == "STORE_SUBSCR":
        return "A tuple, a string or a range cannot be changed. Make it a list first."
    if not isinstance(site.error, IndexError):
        return None
    if getattr(site.origin(site.operands[0]), "attr", "") == "shape":
        return "`.shape` has one number for each axis, and this array has fewer axes than that."
    if site.opname == "STORE_SUBSCR":
        return (
            "It stores at a position that the list does not have. Use `.append(x)`, or start "
            "from a list or an array of the full length."
        )
    return PAST_THE_END if len(owner) else "It takes an entry from a list that is empty."


def _array_index(site: Site, owner: np.ndarray, parts: tuple[Any, ...]) -> str | None:
    if isinstance(site.error, IndexError):
        if not owner.size:
            return EMPTY_ARRAY
        if site.message.startswith("too many indices"):
            return (
                "The index has more parts than the array has axes. A comma separates axes. A "
                "vector takes one part: `v[i]`, or `v[start:stop]` with a colon."
            )
        if site.message.startswith("boolean index did not match"):
            return "A mask of True and False must be as long as the axis that it selects from."
        if "indexing arrays could not be broadcast" in site.message:
            return (
                "Two lists in one index are paired, entry by entry, and their lengths differ. "
                "`np.ix_` selects the whole block."
            )
        if "is out of bounds" in site.message and not _fits_another_axis(owner, parts):
            return f"{PAST_THE_END}{_loop_range(site, owner)}"
        return None
    statement = site.parent(site.node)
    if not isinstance(statement, ast.Assign | ast.AugAssign) or "STORE" not in site.opname:
        return None
    stored, place = site.value(statement.value), owner[parts]
    site.notes.append(f"{ast.unparse(statement.value)[:60]} is {summary(stored)}")
    if is_table(stored) or np.shape(stored) in ((), np.shape(place)):
        return None
    if not np.ndim(place):
        fact = "It stores a whole array in a place that holds one number."
        if any(_is_vector_product(site, part) for part in site.upstream(statement.value)):
            return f"{fact} `*` between two vectors gives a vector. Their dot product is `@`."
        return fact
    site.notes.append(f"the place has shape {place.shape}")
    fact = "It stores an array in a place that has another shape."
    if np.asarray(parts[0]).dtype.kind == "b" and np.shape(stored) == owner.shape:
        return f"{fact} The mask selects some entries on the left, but the right side has them all."
    if owner.ndim == 2 and (place.shape, np.shape(stored)) == (owner.shape[:1], owner.shape[1:]):
        return f"{fact} The place is a column, like `A[:, j]`. The array fits a row, like `A[j]`."
    if owner.ndim == 2 and (place.shape, np.shape(stored)) == (owner.shape[1:], owner.shape[:1]):
        return f"{fact} The place is a row, like `A[j]`. The array fits a column, like `A[:, j]`."
    return fact


def _fits_another_axis(owner: np.ndarray, parts: tuple[Any, ...]) -> bool:
    """Whether the index is one array of positions that all exist on a later axis."""
    if len(parts) != 1 or not is_array(parts[0]):
        return False
    return any(np.max(parts[0]) < length for length in owner.shape[1:])


def _is_vector_product(site: Site, node: ast.AST) -> bool:
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
        return False
    if called_name(site.parent(node)) in REDUCTIONS:
        return False
    return np.ndim(site.value(node.left)) == np.ndim(site.value(node.right)) == 1


def _loop_range(site: Site, matrix: np.ndarray) -> str:
    """Say what an index counts, if its loop is too long for the axis that it indexes."""
    index = site.operands[1]
    for axis, part in enumerate(index.elts if isinstance(index, ast.Tuple) else [index]):
        loop = site.looped_over(part)
        if matrix.ndim != 2 or loop is None or called_name(loop) != "range":
            continue
        try:
            counted = site.value(loop)
        except Unknown:
            continue
        if counted.start or len(counted) <= matrix.shape[axis]:
            continue
        if len(counted) == matrix.shape[1 - axis]:
            counts, indexes = ("rows", "columns") if axis else ("columns", "rows")
            return f" The loop counts the {counts}, but its variable indexes the {indexes}."
        if any(getattr(node, "attr", "") == "size" for node in site.upstream(loop)):
            return " `.size` counts all the entries of a matrix. `len` counts its rows."
    return ""
