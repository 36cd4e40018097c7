"""Rules for pandas tables, and for the models that are fitted to them."""

import ast
import difflib
import inspect
import re
from typing import Any

import numpy as np

from mlcourse_lib.checks.causes.site import Site, called_name
from mlcourse_lib.checks.causes.values import has_text, is_array, is_table

NO_TARGET = (
    "`new` has no target column: the target is what you predict. Read it from `train` only, and "
    "leave it out of the features."
)
TARGET_AS_FEATURE = (
    "The target column is among your features, but `new` does not have it. Drop it from the "
    "features before you fit."
)
MODEL_METHODS = ("fit", "predict", "predict_proba", "transform", "fit_transform", "fit_predict")


def missing_target(site: Site) -> str | None:
    """For an answer that takes `train` and `new`, where only `train` has the target."""
    train, new = site.arguments
    [target] = set(train.columns) - set(new.columns)
    if called_name(site.node).startswith(("predict", "transform")):
        model = site.value(site.node.func.value)  # type: ignore[union-attr]
        if target in _fitted_columns(model) and target not in site.values[0]:
            return TARGET_AS_FEATURE
    if not isinstance(site.error, KeyError | AttributeError) or repr(target) not in site.message:
        return None
    table = _table_in(site)
    is_new = new.equals(table) or len(table) == len(new) != len(train)
    return NO_TARGET if is_new and target not in table else None


def _fitted_columns(model: Any) -> list[Any]:
    """The names of the columns that a model of scikit-learn or of the course was fitted on."""
    return list(getattr(model, "feature_names_in_", getattr(model, "_columns", None) or []))


def _table_in(site: Site) -> Any:
    """The value that the failing lookup or method was applied to, or the table of its `.loc`."""
    node = site.node.func if isinstance(site.node, ast.Call) else site.node
    assert isinstance(node, ast.Subscript | ast.Attribute)
    if isinstance(node.value, ast.Attribute) and node.value.attr in ("loc", "iloc"):
        node = node.value
    return site.value(node.value)


def table_lookup(site: Site) -> str | None:
    if isinstance(site.node, ast.Attribute) or not is_table(table := _table_in(site)):
        return None
    columns = list(getattr(table, "columns", []))
    if isinstance(site.node, ast.Call):
        if not isinstance(site.error, KeyError):
            return None
        dropped = set(np.ravel(site.values[:1])) if called_name(site.node) == "drop" else set()
        if dropped and dropped <= set(columns):
            return "`drop` removes rows, unless you write `drop(columns=...)`."
        return _no_such_column(site, columns) if columns else None
    key, accessor = site.value(site.operands[1]), getattr(site.operands[0], "attr", "")
    if accessor == "iloc":
        parts = key if isinstance(key, tuple) else [key]
        if any(has_text(np.ravel(part)) for part in parts):
            return "`.iloc` takes positions. For a column's name, use `table[name]` or `.loc`."
        if "out-of-bounds" in site.message or "out of bounds" in site.message:
            return "A position is past the end. With n rows, the positions run from 0 to n - 1."
        return None
    if accessor != "loc" and isinstance(key, tuple) and columns:
        if all(isinstance(part, str) for part in key):
            return 'Several columns are chosen with a list, in double brackets: `t[["a", "b"]]`.'
        return "A pandas table is not indexed like an array. For positions, use `.iloc[i, j]`."
    if isinstance(key, tuple) and not columns and accessor != "loc":
        return "A pandas Series takes one index. For numpy's indexing, call `.to_numpy()` first."
    if not isinstance(site.error, KeyError):
        return None
    if np.asarray(key).dtype.kind in "iu":
        return (
            "In pandas, square brackets look up a label, and this label does not exist. For a "
            "position, use `.iloc[i]`."
        )
    if accessor == "loc" and not isinstance(key, tuple) and set(np.ravel(key)) <= set(columns):
        return "`.loc[...]` chooses rows. For a column, write `table[name]`."
    if columns and accessor != "loc":
        return _no_such_column(site, columns)
    return "It looks up a label that this table does not have."


def _no_such_column(site: Site, columns: list[Any]) -> str:
    site.notes.append(f"its columns are {', '.join(map(str, columns))}"[:200])
    fact = "The table has no column of this name."
    tables = [value for value in site.scope.values() if is_table(value) and value.ndim == 2]
    key = site.error.args[0]
    if any(key in list(table.columns) for table in tables):
        return f"{fact} Another of your tables has it, but each table has its own columns."
    if difflib.get_close_matches(str(key).lower(), [str(name).lower() for name in columns]):
        return f"{fact} Names must match exactly, with their capitals."
    return fact


def tables_to_join(site: Site) -> str | None:
    if called_name(site.node) == "concat" and is_table(site.values[0]):
        return "The tables to join go into one list: `pd.concat([a, b])`."
    return None


def unusable_table(site: Site) -> str | None:
    """A function that needs numbers got a table with text, or with columns of mixed types."""
    if not isinstance(site.node, ast.Call):
        return None
    is_about_type = re.search(
        r"dtype\('O'\)|could not convert string|ufunc|string dtype|dtype 'str'|dtype object"
        r"|multiply sequence|[Cc]ould not convert|must hold only numbers",
        site.message,
    )
    if not is_about_type:
        return None
    given = list(site.values)
    if isinstance(site.node.func, ast.Attribute):
        given.append(site.value(site.node.func.value))
    if called_name(site.node) == "fit" and not has_text(given[0]):
        given = given[:2] if "Regress" in type(given[-1]).__name__ else given[:1]
    arrays = [value for value in given if is_array(value)]
    if any(map(has_text, arrays)):
        return (
            "This needs numbers, and gets a column of text. Leave that column out, or encode it, "
            "for example with `pd.get_dummies(..., dtype=float)`."
        )
    if any(np.asarray(value).dtype.kind == "O" for value in arrays):
        return (
            "The array's entries have the type `object`, as happens when columns of True and "
            "False are mixed with numbers. Pass `dtype=float` to `pd.get_dummies`, or convert "
            "with `.astype(float)`."
        )
    return None


def model_call(site: Site) -> str | None:
    if called_name(site.node) not in MODEL_METHODS or not isinstance(site.node, ast.Call):
        return None
    assert isinstance(site.node.func, ast.Attribute)
    model, message = site.value(site.node.func.value), site.message
    if inspect.isclass(model):
        return "A model is made by calling its class. Put `()` after the class's name."
    if type(site.error).__name__ == "NotFittedError":
        return "The model has not been fitted. Call its `fit` first."
    if not isinstance(site.error, ValueError):
        return None
    X, *rest = site.values
    if rest and np.ndim(X) == 1 and np.ndim(rest[0]) == 2:
        return "`fit` takes the table of features first, and the vector of targets second."
    if np.ndim(X) == 1 and re.search(r"2D|2-dim|one column per feature", message):
        return (
            "A model needs its features as a table with two axes, even if there is only one: "
            '`t[["name"]]` or `x.reshape(-1, 1)`.'
        )
    if rest and len(X) != len(rest[0]):
        return "The features and the targets have different numbers of rows."
    if called_name(site.node) not in ("fit", "fit_transform", "fit_predict"):
        names = _fitted_columns(model)
        is_renamed = names and is_table(X) and names != list(X.columns)
        if is_renamed or np.shape(X)[1] != getattr(model, "n_features_in_", np.shape(X)[1]):
            return (
                "The model gets other columns than it was fitted on. Prepare the new rows in the "
                "same way as the training rows, with the same columns in the same order."
            )
    if "NaN" in message or "infinity" in message:
        fact = "The model was given missing or infinite values."
        maps = [part for part in site.upstream(site.operands[0]) if called_name(part) == "map"]
        if any(np.any(site.value(call).isna()) for call in maps):
            return f"{fact} `.map` gives a missing value for each entry that its dict lacks."
        return f"{fact} Find out whether they are in the data, or one of your steps makes them."
    if message.startswith("Unknown label type") or "se a regressor" in message:
        return "This model is a classifier, and the target is a quantity. Use a regressor."
    if message.startswith("Found unknown categories"):
        return 'The new rows hold a category that training did not: `handle_unknown="ignore"`.'
    return None
