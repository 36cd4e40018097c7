"""Rules for calls of Python's, numpy's and the student's own functions."""

import ast
import builtins
import inspect
import math
import re
from itertools import combinations
from typing import Any

import numpy as np

from mlcourse_lib.checks.causes.operators import (
    NO_AXIS,
    REDUCTIONS,
    entrywise_shapes,
    number_in_product,
    product_shapes,
    reduces_a_whole_matrix,
)
from mlcourse_lib.checks.causes.site import Site, called_name
from mlcourse_lib.checks.causes.values import is_array, is_float, is_number, summary

JOINS = ("concatenate", "hstack", "vstack", "stack", "column_stack")
TAKES_A_SHAPE = ("zeros", "ones", "empty", "full")
NOT_A_COUNT = "A count or a size must be an integer, and this is a float. `//` keeps integers."
WRONG_COUNT = "The call has the wrong number of arguments for this function."
EMPTY = "It asks for the largest or smallest entry of something that is empty."
ARGUMENT_COUNT = re.compile(
    r"missing (\d+ )?required|takes .*argument|expected .*argument|multiple values for argument"
)


def not_a_function(site: Site) -> str | None:
    if not isinstance(site.node, ast.Call) or callable(value := site.value(site.node.func)):
        return None
    called = site.node.func
    site.notes.append(f"{ast.unparse(called)[:60]} is {summary(value)}")
    if inspect.ismodule(value):
        return "It calls a module. Name one of the module's functions after a dot."
    if isinstance(called, ast.Attribute) and not site.node.args:
        return "This is an attribute, not a function. Leave out the round brackets after it."
    if isinstance(called, ast.Attribute) and called.attr in ("shape", "columns", "iloc", "loc"):
        return "This is not a function, so it takes no round brackets. Index it with `[...]`."
    if isinstance(called, ast.Attribute) and called.attr == "size":
        return "`.size` is a number, not a function. The length of axis 0 is `.shape[0]`."
    if _overwrites_a_given_function(site, called):
        return (
            "This argument was a function, but one of your lines stored a value under its name. "
            "Give that value another name."
        )
    if isinstance(called, ast.Name) and hasattr(builtins, called.id):
        return (
            "One of your variables has the name of the Python function that this line calls, and "
            "hides it. Rename the variable. If it was set in another cell, restart the kernel."
        )
    if is_number(value) or not isinstance(called, ast.Name | ast.Attribute):
        return (
            "A value directly before a round bracket is read as a call of a function. To "
            "multiply, write `*` between them."
        )
    return (
        "Round brackets call a function, and this value is not one. To index it, use square "
        "brackets. To multiply it, write `*` or `@`."
    )


def _overwrites_a_given_function(site: Site, called: ast.expr) -> bool:
    given = dict(zip(site.local_names, site.arguments, strict=False))
    return callable(given.get(getattr(called, "id", ""))) and bool(site.assigned(called))


def built_in_call(site: Site) -> str | None:
    if not isinstance(site.node, ast.Call):
        return None
    function, name = site.value(site.node.func), called_name(site.node)
    if function is getattr(math, name, None) and any(map(is_array, site.values)):
        return "The functions of `math` take one number. For an array, use numpy's: `np.sqrt`."
    if function is getattr(math, name, None) and isinstance(site.error, OverflowError):
        return "The result is too large for a float."
    if function is getattr(math, name, None) and isinstance(site.error, ValueError):
        return "The function is not defined for this value, as with the log of 0."
    if function is not getattr(builtins, name, None) or not site.values:
        return None
    first = site.values[0]
    if any(keyword.arg in ("axis", "keepdims") for keyword in site.node.keywords):
        return "Python's own `sum`, `min` and `max` have no `axis`. Use numpy's, as in `np.sum`."
    if name == "range" and any(is_number(value) and is_float(value) for value in site.values):
        return NOT_A_COUNT
    if name == "range" and any(hasattr(value, "__len__") for value in site.values):
        return (
            "`range` needs a number, and gets a whole array, list or shape. Use `len(a)` or "
            "`a.shape[0]`."
        )
    if name == "len" and is_number(first):
        return "It asks for the length of a single number, which has none."
    if name in ("sum", "min", "max", "list", "sorted", "enumerate", "zip", "set"):
        if is_number(first) and (len(site.values) == 1 or name in ("sum", "zip")):
            fact = "This function needs an array or a list, and gets a single number."
            return f"{fact} {NO_AXIS}" if reduces_a_whole_matrix(site, site.operands[0]) else fact
        if name in ("min", "max") and len(site.values) == 1 and len(first) == 0:
            return EMPTY
        if name == "set" and np.ndim(first) > 1:
            return "A set cannot hold arrays, such as the rows of a matrix. Use `np.unique`."
    if name in ("int", "float", "round") and (is_array(first) or isinstance(first, list)):
        return "This function takes one number, and gets a whole array."
    if name == "abs" and isinstance(first, list):
        return "`abs` does not work on a plain list. Use `np.abs`."
    return None


def _numpy_name(site: Site) -> str:
    """The name of the numpy function or array method that was called, or else ""."""
    if not isinstance(site.node, ast.Call):
        return ""
    function = site.value(site.node.func)
    is_method = isinstance(getattr(function, "__self__", None), np.ndarray | np.generic)
    is_function = str(getattr(function, "__module__", "")).startswith("numpy")
    if is_method or is_function or isinstance(function, np.ufunc):
        return called_name(site.node)
    return ""


def _arguments(site: Site) -> list[Any]:
    """The positional arguments. For a method of an array, that array comes first."""
    assert isinstance(site.node, ast.Call)
    owner = getattr(site.value(site.node.func), "__self__", None)
    return [owner, *site.values] if isinstance(owner, np.ndarray | np.generic) else site.values


def _axes(site: Site) -> list[ast.expr]:
    """The expression that the call passes as `axis=`, in a list that may be empty."""
    assert isinstance(site.node, ast.Call)
    return [keyword.value for keyword in site.node.keywords if keyword.arg == "axis"]


def _has_text_axis(site: Site) -> bool:
    return any(isinstance(site.value(axis), str) for axis in _axes(site))


def numpy_arguments(site: Site) -> str | None:
    """A numpy function was given its arguments in the wrong form."""
    if not (name := _numpy_name(site)):
        return None
    first, *rest = _arguments(site)
    if isinstance(site.error, TypeError) and _has_text_axis(site):
        return "In numpy an axis is a number. `axis=0` gives one value for each column."
    if name in ("zeros", "ones", "empty") and rest and is_number(first) and is_number(rest[0]):
        return "A shape is one argument, in brackets of its own: `np.zeros((n, d))`."
    if name in (*TAKES_A_SHAPE, "eye", "identity") and is_array(first):
        return "This function needs a size, and gets a whole array. Give it `len(a)` or `a.shape`."
    if name in ("eye", "identity") and isinstance(first, tuple):
        return "This function needs one number, and gets a whole shape."
    sizes = rest if name == "reshape" else [first]
    if name in (*TAKES_A_SHAPE, "eye", "identity", "reshape") and is_float(list(np.ravel(sizes))):
        return NOT_A_COUNT
    if name == "array" and rest and (is_number(rest[0]) or isinstance(rest[0], list | np.ndarray)):
        return "`np.array` takes one list: `np.array([a, b])`, not `np.array(a, b)`."
    if name in JOINS and rest and not (isinstance(first, list | tuple) and is_number(rest[0])):
        return "The arrays to join go into one list: `np.concatenate([a, b])`."
    is_bad_axis = isinstance(site.error, np.exceptions.AxisError)
    if name in (*REDUCTIONS, "argmin", "argmax") and name != "norm" and rest:
        if name in ("max", "min") and (is_bad_axis or not isinstance(rest[0], int)):
            return (
                "The second argument of `np.max` and `np.min` is an axis. To compare two values "
                "entry by entry, use `np.maximum` or `np.minimum`."
            )
        if is_array(rest[0]) or is_float(rest[0]):
            return "This function works on one array. Its second argument is an axis."
    if name == "norm" and rest and is_array(rest[0]):
        return "`np.linalg.norm` gives the length of one array. For a distance, subtract first."
    if name in ("maximum", "minimum") and not rest:
        fact = "`np.maximum` and `np.minimum` compare two values, and this call passes only one."
        # Without an axis, the second value may simply have been left out.
        return f"{fact} Along an axis, use `np.max` or `np.min`." if _axes(site) else fact
    if name == "where" and len(rest) == 1:
        return "`np.where` needs a condition, a value where it is true, and one where it is false."
    if (
        is_bad_axis
        and is_number(first)
        and site.operands
        and reduces_a_whole_matrix(site, site.operands[0])
    ):
        return f"It names an axis of a single number, which has none. {NO_AXIS}"
    if is_bad_axis:
        return (
            "It names an axis that the array does not have. A matrix has axes 0 and 1, a vector "
            "has only axis 0, and a single number has none."
        )
    if re.search(
        "return arrays must be of ArrayType|('out'|output) must be an array", site.message
    ):
        return "This function was given one argument too many."
    if name == "bincount" and is_float(first):
        return "`np.bincount` counts integers, and gets floats."
    return None


def numpy_shapes(site: Site) -> str | None:
    """A numpy function was given arrays whose shapes or values do not suit it."""
    if not (name := _numpy_name(site)) or not isinstance(site.error, ValueError):
        return None
    first, *rest = _arguments(site)
    if name in ("array", "asarray", *REDUCTIONS) and "inhomogeneous" in site.message:
        return "It makes one array from parts that have different lengths."
    if name in JOINS or name == "append":
        parts = [first, rest[0]] if name == "append" else list(first)
        site.notes.append(f"the parts have shapes {', '.join(str(np.shape(p)) for p in parts[:4])}")
        if not parts:
            return "The list of arrays to join is empty."
        if name == "concatenate" and any(map(is_number, parts)):
            return "It joins a single number to an array. Put the number in a list: `[x]`."
        if len({np.ndim(part) for part in parts}) > 1 and "dimensions" in site.message:
            return "The arrays that it joins differ in their number of axes or in their lengths."
        if len({np.shape(part) for part in parts}) > 1:
            return "The arrays that it joins must have the same length along every other axis."
    if name in ("matmul", "dot") and rest:
        if is_number(first) or is_number(rest[0]):
            return number_in_product(site, site.operands[0 if is_number(first) else -1])
        return product_shapes(site, first, rest[0])
    if name in ("add", "subtract", "multiply", "divide", "maximum", "minimum", "power"):
        return entrywise_shapes(site, first, rest[0], name == "multiply")
    if name == "where" and "broadcast" in site.message:
        return "The three arguments of `np.where` have shapes that do not fit each other."
    if name == "reshape" and "cannot reshape" in site.message:
        return "The sizes of the new shape must multiply to the number of entries in the array."
    if name in ("min", "max", "argmin", "argmax") and np.size(first) == 0:
        return EMPTY
    return _linear_algebra(site, name, first, rest)


def _linear_algebra(site: Site, name: str, matrix: Any, rest: list[Any]) -> str | None:
    shape = np.shape(matrix)
    needs_square = name in ("inv", "solve", "det", "eig", "eigh", "cholesky", "matrix_power")
    if (needs_square or name in ("lstsq", "pinv", "svd")) and len(shape) < 2:
        return "This function needs a matrix, with two axes, as its first argument."
    if needs_square and shape[-1] != shape[-2]:
        return "This function needs a square matrix, and this one is not square."
    if name in ("solve", "lstsq") and np.shape(rest[0])[:1] != shape[:1]:
        return "The right side of the system must have one entry for each row of the matrix."
    if name in ("inv", "solve") and "Singular matrix" in site.message:
        return "The matrix is singular: it has no inverse, and the system has no single solution."
    return None


def wrong_arguments(site: Site) -> str | None:
    """The error must name the very function that this line calls, not one further in."""
    if not isinstance(site.node, ast.Call) or not isinstance(site.error, TypeError):
        return None
    function = site.value(site.node.func)
    if not re.match(rf"[\w.<>]*({re.escape(function.__name__)})", site.message):
        return None
    if "keyword argument" in site.message:
        return "The call names an argument that the function does not have."
    if ARGUMENT_COUNT.search(site.message):
        return WRONG_COUNT
    return None


def swapped_arguments(site: Site) -> str | None:
    """Two arrays have the same names in a helper as in its caller, but the other way round."""
    if not isinstance(site.error, ValueError | IndexError):
        return None
    outer = site.caller_variables
    shared = [name for name in dict.fromkeys(site.local_names) if is_array(outer.get(name))]
    for a, b in combinations(shared, 2):
        is_swapped = site.scope.get(a) is outer[b] and site.scope.get(b) is outer[a]
        if is_swapped and outer[a].shape != outer[b].shape:
            site.notes.append(f"{a} and {b} are swapped")
            return (
                "One of your functions calls another with two arguments in the opposite order to "
                "its `def` line."
            )
    return None


def given_function(site: Site) -> str | None:
    """The error arose inside a function that the check passed to the answer."""
    if not isinstance(site.node, ast.Call):
        return None
    function = site.value(site.node.func)
    if not any(function is argument for argument in site.arguments):
        return None
    if ARGUMENT_COUNT.search(site.message):
        return WRONG_COUNT
    is_indexed = re.search("invalid index to scalar|not subscriptable", site.message)
    if is_indexed and all(map(is_number, site.values)):
        return "The function that you were given needs an array, and this line passes one number."
    return (
        "The function that you were given cannot use what this line passes to it. Compare the "
        "order and the shapes of the arguments with the statement."
    )
