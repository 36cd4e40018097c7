"""Rules for conditions, loops, unpacking, and statements that do not belong in an answer."""

import ast
import re
from typing import Any

from mlcourse_lib.checks.causes.operators import PRECEDENCE, why_none
from mlcourse_lib.checks.causes.site import Site, called_name
from mlcourse_lib.checks.causes.values import is_array, is_function, is_number, summary


def stray_statement(site: Site) -> str | None:
    if isinstance(site.error, RecursionError):
        return "A function calls itself without end. It needs a case that returns without a call."
    if isinstance(site.node, ast.Raise) and "must derive from BaseException" in site.message:
        return "`raise` reports an error. To give back your result, write `return` in its place."
    if isinstance(site.node, ast.Import | ast.ImportFrom) and isinstance(site.error, ImportError):
        return "Python cannot find what this line imports. Check the spelling of each name."
    if isinstance(site.node, ast.Call) and ast.unparse(site.node.func) == "input":
        return "Nobody types anything during a check. Use the function's arguments, not `input`."
    if isinstance(site.error, FileNotFoundError):
        return "It opens a file that is not there. All the data that it needs is in its arguments."
    if isinstance(site.error, AssertionError) and site.opname == "RAISE_VARARGS":
        return "One of your own `assert` lines is false for this input."
    return None


def array_as_condition(site: Site) -> str | None:
    """numpy and pandas raise this error for one reason only."""
    if not re.match(r"The truth value of an? \w+ .*is ambiguous", site.message):
        return None
    if "CALL" in site.opname:
        if not isinstance(site.node, ast.Call) or not isinstance(site.node.func, ast.Name):
            return None
        if called_name(site.node) in ("max", "min") and len(site.node.args) > 1:
            return (
                "Python's `max` and `min` compare single numbers, and here they get an array. "
                "`np.maximum` and `np.minimum` compare entry by entry."
            )
        if called_name(site.node) in ("max", "min", "sorted", "any", "all"):
            return (
                "Python's own `max`, `min`, `sorted`, `any` and `all` need single numbers, and "
                "here each item is a whole array. numpy's functions take an `axis=`."
            )
        return None
    if isinstance(site.node, ast.Compare) and len(site.node.ops) > 1:
        middle = getattr(site.node.comparators[0], "op", None)
        if isinstance(middle, ast.BitAnd | ast.BitOr):
            return PRECEDENCE
    if "JUMP" in site.opname or site.opname in ("TO_BOOL", "UNARY_NOT", "COMPARE_OP"):
        if _tests_one_round(site):
            return (
                "A condition needs one True or False, but in this round of the loop it tests a "
                "whole array. If that value should be one number, a sum or an index is missing. "
                "To decide for each of its entries, use `np.where`."
            )
        return (
            "`if`, `while`, `and`, `or`, `not` and `a < x < b` need one True or False, and here "
            "they get a whole array. Test one entry at a time, or work on the whole array with "
            "`np.where`, `&` and `|`."
        )
    return None


def _tests_one_round(site: Site) -> bool:
    """Whether it compares an array that was itself computed from a loop's variable."""
    test = getattr(site.node, "test", site.node)
    if not isinstance(test, ast.Compare) or len(test.ops) > 1:
        return False
    sides = [side for side in (test.left, *test.comparators) if is_array(site.value(side))]
    return any(site.looped_over(part) for side in sides for part in site.upstream(side))


def failed_loop(site: Site) -> str | None:
    if site.opname != "GET_ITER" or not isinstance(site.error, TypeError):
        return None
    if re.match(r"'(numpy\.)?(int|float|bool)\d*' object is not iter|.* 0-d array", site.message):
        return "`for` needs a sequence, and gets one number. To count up to n, use `range(n)`."
    if re.match(r"'(builtin_function_or_method|method|function)' object", site.message):
        return "`for` gets a function that was not called. Add `()` after its name."
    if site.message.startswith("'NoneType'"):
        loop: Any = getattr(site.node, "generators", [site.node])[0]
        return why_none(site, getattr(loop, "iter", loop))
    return None


def failed_unpacking(site: Site) -> str | None:
    if site.opname != "UNPACK_SEQUENCE":
        return None
    statement = site.parent(site.node)
    if isinstance(statement, ast.For | ast.comprehension):
        return (
            "The loop names several variables, but each item does not have that many parts. "
            "`enumerate(a)` gives an index with each item, and `zip(a, b)` gives pairs."
        )
    if isinstance(statement, ast.Assign):
        value = site.value(statement.value)
        site.notes.append(f"{ast.unparse(statement.value)[:60]} is {summary(value)}")
        if is_function(value):
            return "The right side is a function that was not called. Add its `(...)`."
        if is_number(value) or value is None:
            return "There are several names on the left of `=`, but only one value on the right."
        if called_name(statement.value) == "unique" and is_array(value):
            return "`np.unique` returns one array, unless you ask for more: `return_counts=True`."
        if getattr(statement.value, "attr", "") == "shape":
            return "`.shape` has one number for each axis, and that many names must receive it."
    return "The number of names on the left of `=` differs from the number of values on the right."
