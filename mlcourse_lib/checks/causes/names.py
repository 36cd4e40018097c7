"""Rules for a name or an attribute that does not exist."""

import ast
import builtins
import difflib
import inspect
import re
from collections.abc import Iterable

import numpy as np

from mlcourse_lib.checks.causes.site import Site, Unknown, called_name
from mlcourse_lib.checks.causes.values import has_text, is_number, is_table

MODULES = {"np", "numpy", "pd", "pandas", "math", "scipy", "sklearn", "plt", "random", "models"}
PANDAS_ONLY = {"iloc", "loc", "values", "columns", "to_numpy", "head", "drop", "apply", "map"}
PANDAS_ONLY |= {"groupby", "replace", "fillna", "dropna", "isna", "isnull", "notna", "nunique"}
PANDAS_ONLY |= {"value_counts", "sort_values", "idxmin", "idxmax", "iterrows", "shift", "rank"}


def undefined_name(site: Site) -> str | None:
    if type(site.error) is not NameError or not (name := site.error.name):
        return None
    parent = site.parent(site.node)
    is_called = isinstance(parent, ast.Call) and parent.func is site.node
    if name == "numpy" and "np" in site.scope:
        return "numpy was imported under the short name `np`. Write `np.`, not `numpy.`."
    if name in MODULES and not is_called:
        return "It uses a module that has not been imported. Add its `import` line, and run it."
    if name.lower() in ("true", "false", "none", "null"):
        return "Python spells these words `True`, `False` and `None`."
    if is_called and (advice := _near_a_given_function(site, name)):
        return advice
    if name in ("pi", "inf", "nan") or (is_called and name in np.__all__):
        site.notes.append(f"numpy has np.{name}")
        return "This name is not defined. If you mean numpy's, write `np.` before it."
    if is_called and name in np.linalg.__all__:
        site.notes.append(f"numpy has np.linalg.{name}")
        return "This name is not defined. If you mean numpy's, write `np.linalg.` before it."
    is_column = any(name in getattr(value, "columns", ()) for value in site.arguments)
    if is_column and isinstance(parent, ast.Subscript | ast.List):
        return 'The name of a column is text, so it needs quotes: `table["name"]`.'
    if _is_key_of_indexed_dict(site, name):
        return 'The dict has a key of this name. The key is text, so it needs quotes: `d["key"]`.'
    known = [other for other in site.scope if not other.startswith("_")]
    if is_called:
        _note_similar(site, name, [*known, *dir(builtins)])
        return (
            "It calls a function that is not defined. Check the spelling, and import the function "
            "or run the cell that defines it."
        )
    _note_similar(site, name, [*site.local_names, *known])
    return (
        "It uses a name that has no value. Check its spelling and its capital letters. Only the "
        "arguments exist at the start: set any other symbol before you use it."
    )


def _is_key_of_indexed_dict(site: Site, name: str) -> bool:
    """Whether the name stands in square brackets after a dict that has it as a key."""
    lookup = site.parent(site.node)
    if not isinstance(lookup, ast.Subscript) or lookup.slice is not site.node:
        return False
    try:
        owner = site.value(lookup.value)
    except Unknown:
        return False
    return isinstance(owner, dict) and name in owner


def _near_a_given_function(site: Site, name: str) -> str | None:
    """A missing function may be an argument under another name, or a result that was not kept."""
    given = [
        parameter
        for parameter in site.local_names
        if any(site.scope.get(parameter) is value for value in site.arguments if callable(value))
    ]
    if similar := difflib.get_close_matches(name, given, 1, 0.65):
        site.notes.append(f"a similar name is {similar[0]}")
        return "It calls a function that is not defined. One of its arguments has a similar name."
    calls = [line.value for line in ast.walk(site.tree) if isinstance(line, ast.Expr)]
    if any(called_name(call) in given for call in calls):
        return (
            "It calls a function that is not defined. Another line calls a function that you were "
            "given, but does not store the result: that needs `name = ...`."
        )
    return None


def unset_variable(site: Site) -> str | None:
    if not isinstance(site.error, UnboundLocalError):
        return None
    [name] = re.findall(r"variable '(\w+)'", site.message)
    parent = site.parent(site.node)
    is_called = isinstance(parent, ast.Call) and parent.func is site.node
    if is_called and callable(site.scope.get(name, getattr(builtins, name, None))):
        return (
            "One of your variables has the name of the function that this line calls, and hides "
            "it. Give the variable another name."
        )
    while parent and not isinstance(parent, ast.stmt):
        parent = site.parent(parent)
    targets = getattr(parent, "targets", [getattr(parent, "target", None)])
    if isinstance(parent, ast.Assign | ast.AugAssign) and getattr(targets[0], "id", "") == name:
        return "It updates a variable that has no value yet. Give it a starting value first."
    return (
        "It reads a variable before any line has set it. The line that sets it comes later, or "
        "is in a loop or an `if` that did not run."
    )


def missing_attribute(site: Site) -> str | None:
    if not isinstance(site.error, AttributeError) or not isinstance(site.node, ast.Attribute):
        return None
    [owner], name = site.values, site.node.attr
    if isinstance(site.node.ctx, ast.Store):
        return None
    if owner is np and name in np.linalg.__all__:
        return "This function is in `np.linalg`, not directly in `np`."
    if (owner is np or owner is np.linalg) and name == "inverse":
        return "The inverse of a matrix is `np.linalg.inv(A)`."
    if name.lower() in ("len", "length") and (owner is np or hasattr(owner, "__len__")):
        return "The length of an array or a list is `len(a)`, with nothing before `len`."
    if inspect.isfunction(owner) and name in ("predict", "fit"):
        return "The value before the dot is a function, not a model. Call it directly: `f(X)`."
    if inspect.ismodule(owner):
        _note_similar(site, name, dir(owner))
        return "The module has nothing of this name. Check the name in its documentation."
    if isinstance(owner, np.ndarray) and owner.ndim:
        return _array_attribute(site, name)
    if is_number(owner):
        if name in np.__all__ and not hasattr(np.ndarray, name) and name != "append":
            return "A number has no such method. Call numpy's function instead: `np.NAME(x)`."
        return "The value before the dot is a single number, not an array or a list."
    if isinstance(owner, tuple) and hasattr(np.ndarray, name):
        return "The value before the dot is a tuple, not an array. Take the part that you need."
    if isinstance(owner, list | range) and hasattr(np.ndarray, name):
        return "The value before the dot is a plain list or range. Convert it with `np.array`."
    if isinstance(owner, dict) and name in owner:
        return 'A dict is read with square brackets and quotes, as in `d["key"]`, not with a dot.'
    if hasattr(owner, "fit") and name.endswith("_") and not _is_fitted(owner):
        return "The model has not learned anything yet. Call its `fit` first."
    if is_table(owner) and has_text(owner) and hasattr(getattr(owner, "str", None), name):
        return "A column's methods for text come after `.str`, as in `column.str.lower()`."
    _note_similar(site, name, dir(owner))
    if is_table(owner) and hasattr(np.ndarray, name):
        return "This belongs to numpy arrays, and the value is a pandas table: `.to_numpy()`."
    if is_table(owner):
        return "The table has no column and no method of this name."
    return "The value before the dot has no attribute or method of this name."


def _array_attribute(site: Site, name: str) -> str:
    if name in ("append", "extend", "push", "add", "insert", "pop", "remove"):
        return "An array cannot grow or shrink. Collect the values in a list, and then convert it."
    if name in PANDAS_ONLY:
        return "This belongs to pandas tables, and the value is a numpy array."
    if name in ("index", "count"):
        return (
            "This method belongs to lists, and the value is an array. Compare with `==`, then use "
            "`np.flatnonzero` for the positions or `np.sum` for the count."
        )
    if name in ("minimum", "maximum"):
        return "An array's methods for this are called `.min()` and `.max()`."
    if name in np.__all__:
        site.notes.append(f"numpy has np.{name}")
        return "Arrays have no such method, but numpy has that function: call it as `np.NAME(...)`."
    if name in np.linalg.__all__ or name in ("inverse", "I"):
        return "Arrays have no such method. Linear algebra is in `np.linalg`."
    _note_similar(site, name, dir(np.ndarray))
    return "Arrays have no attribute or method of this name. Check its spelling and its capitals."


def _is_fitted(model: object) -> bool:
    return any(name.endswith("_") and not name.startswith("_") for name in vars(model))


def _note_similar(site: Site, name: str, known: Iterable[str]) -> None:
    by_lower = {other.lower(): other for other in reversed(list(known)) if other != name}
    for similar in difflib.get_close_matches(name.lower(), by_lower, 1, 0.75):
        site.notes.append(f"a similar name is {by_lower[similar]}")
