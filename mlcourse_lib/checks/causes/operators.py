"""Rules for arithmetic and comparisons."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from mlcourse_lib.checks.causes.site import Site, Unknown, called_name
from mlcourse_lib.checks.causes.values import has_text, is_array, is_function, is_number

STAR = (
    "`*` multiplies entry by entry, so a matrix times a vector is still a matrix, and its shape "
    "does not fit here. The matrix product is `@`."
)
INDEXED_FUNCTION = (
    "It indexes a function. A function must be called, with round brackets, as in `len(a)` or "
    "`a.copy()`."
)
MEANT = "Check that these are the two arrays that you mean to combine."
OWN_LENGTH = "You chose the vector's length, in `np.zeros` or `np.ones`."
NO_AXIS = "Without `axis=`, a mean, sum or std of a matrix is one number."
IN_PLACE = ("append", "extend", "insert", "sort", "reverse", "shuffle", "fill", "print")
PRECEDENCE = "`&` and `|` are computed before comparisons. Put brackets around each comparison."
SEVERAL_RESULTS = ("lstsq", "eig", "eigh", "svd", "where")
REDUCTIONS = ("sum", "mean", "min", "max", "std", "var", "median", "norm", "amin", "amax", "ptp")


def not_a_value(site: Site) -> str | None:
    """An operand is None, a function that was never called, or a tuple of several results."""
    if not isinstance(site.error, TypeError | AttributeError | ValueError):
        return None
    operands = site.operands
    if isinstance(site.node, ast.Subscript):
        operands = operands[:1]
    elif isinstance(site.node, ast.Call):
        # Other functions may well expect None or a function.
        name = ast.unparse(site.node.func)
        needs_numbers = name.startswith("np.") and "apply" not in name and "vectorize" not in name
        operands = operands[:1] if needs_numbers or name in ("len", "sum", "range", "int") else []
    for operand in operands:
        value = site.value(operand)
        if value is None:
            return why_none(site, operand)
        if isinstance(site.node, ast.Subscript):
            return INDEXED_FUNCTION if is_function(value) else None
        if isinstance(value, tuple) and called_name(site.origin(operand)) in SEVERAL_RESULTS:
            return (
                "It uses a tuple as if it were one array. `lstsq`, `eig`, `svd` and "
                "`np.where(condition)` return a tuple: take the part that you need, as in `[0]`."
            )
        if is_function(value) and getattr(site.node, "attr", "") not in ("predict", "fit"):
            return (
                "It uses a function as if it were a value. Call the function, with round brackets "
                "after its name, as in `a.mean()` or `f(x)`."
            )
    return None


def why_none(site: Site, operand: ast.expr) -> str:
    """Explain where an operand's None came from. In a loop, that may be a later line."""
    origin = site.origin(operand)
    sources = [origin, *site.assigned(operand)]
    if any(called_name(s) in IN_PLACE or "inplace=True" in ast.unparse(s) for s in sources):
        return (
            "It uses the result of a call that returns `None`. `.append()`, `.sort()`, "
            "`shuffle`, `print` and `inplace=True` do their work and return nothing."
        )
    if isinstance(origin, ast.Call):
        return "It uses the result of a call that returned `None`. Does it lack a `return`?"
    return "It computes with a value that is still `None`."


def failed_operator(site: Site) -> str | None:
    node = site.node
    if isinstance(node, ast.UnaryOp) and isinstance(site.error, TypeError):
        if isinstance(site.values[0], list):
            return "A list cannot be negated. Convert it with `np.array` first."
        if isinstance(node.op, ast.USub) and np.asarray(site.values[0]).dtype.kind == "b":
            return "`-` does not work on True and False. `~` gives the opposite."
    if not isinstance(node, ast.BinOp | ast.AugAssign | ast.Compare):
        return None
    op = node.ops[0] if isinstance(node, ast.Compare) else node.op
    if isinstance(op, ast.BitXor):
        return "`^` is not a power in Python. A power is `**`, as in `x ** 2`."
    if isinstance(op, ast.BitAnd | ast.BitOr) and isinstance(site.parent(node), ast.Compare):
        return PRECEDENCE
    if isinstance(site.error, ZeroDivisionError):
        if called_name(site.origin(site.operands[1])) == "len":
            return "It divides by the length of something that is empty for this input."
        return "It divides by a value that is 0 for this input."
    left, right = site.values
    if isinstance(op, ast.In | ast.NotIn) and is_number(right):
        return "`in` searches a list or an array, and gets one number. To compare, use `==`."
    if "Cannot cast ufunc" in site.message and isinstance(node, ast.AugAssign):
        return (
            "`+=`, `-=`, `*=` and `/=` write into the array on the left, which holds integers and "
            "cannot take fractions. Write `a = a + b`, or make the array with `dtype=float`."
        )
    if isinstance(op, ast.MatMult) and (is_number(left) or is_number(right)):
        return number_in_product(site, site.operands[0 if is_number(left) else 1])
    if isinstance(site.error, TypeError):
        return _wrong_type(site, op, left, right)
    if not isinstance(site.error, ValueError):
        return None
    if isinstance(op, ast.Pow) and "negative integer powers" in site.message:
        return "numpy does not raise integers to a negative power. Use floats, or write `1 / x`."
    if isinstance(op, ast.MatMult):
        return product_shapes(site, left, right)
    return entrywise_shapes(site, left, right, isinstance(op, ast.Mult))


def number_in_product(site: Site, operand: ast.expr) -> str:
    """Explain a number in a matrix product. Either the number or the product may be the mistake."""
    fact = "A matrix product needs an array on each side, and one is a single number."
    if reduces_a_whole_matrix(site, operand):
        return f"{fact} {NO_AXIS}"
    if isinstance(operand, ast.Name) and isinstance(site.origin(operand), ast.Constant):
        return (
            f"{fact} One of your lines sets that variable to a number. If it should be a vector, "
            "make one, as with `np.zeros(d)`. If it should be a number, multiply with `*`."
        )
    if called_name(site.origin(operand)) in REDUCTIONS:
        return (
            f"{fact} It is the result of a sum, a mean or the like. If you need the whole vector "
            "here, leave that step out. If you need the number, multiply with `*`."
        )
    return f"{fact} If that side should be a number, multiply with `*`."


def reduces_a_whole_matrix(site: Site, operand: ast.expr) -> bool:
    """Whether an operand that is one number is the mean, sum or the like of a matrix."""
    call: Any = site.origin(operand)
    if called_name(call) not in REDUCTIONS:
        return False
    return np.ndim(site.value(call.args[0] if call.args else call.func.value)) == 2


def _wrong_type(site: Site, op: ast.AST, left: Any, right: Any) -> str | None:
    for operand, value in zip(site.operands, (left, right), strict=True):
        if isinstance(value, tuple) and getattr(site.origin(operand), "attr", "") == "shape":
            return "`.shape` is a tuple, not a number. The number of rows is `.shape[0]`."
        if isinstance(operand, ast.List) and [type(e) for e in operand.elts] == [ast.BinOp]:
            return "Square brackets make a list. To group a calculation, use round brackets."
        if isinstance(value, tuple) and len(value) == 1:
            return "One side is a tuple that holds one value. A comma after a value makes a tuple."
        if isinstance(value, map | filter | zip):
            return "`map`, `filter` and `zip` give no array. Use `np.array(list(...))`."
        if isinstance(value, tuple):
            return "One side is a tuple of several values. Take the one that you need."
        if isinstance(value, Iterator | range | dict | set):
            return "One side is a range, a generator, a dict or a set. Arithmetic needs an array."
    if has_text(left) != has_text(right):
        return "One side holds text, and the other numbers. Convert the text, or leave it out."
    if isinstance(left, list) or isinstance(right, list):
        if isinstance(site.node, ast.AugAssign) and isinstance(op, ast.Add) and is_number(right):
            return "`+=` cannot add a number to a list. To put it at the end, use `.append(x)`."
        if any(isinstance(side, list) and not side for side in (left, right)):
            return "One side is an empty list, so it holds no numbers to compute with."
        return "One side is a plain list, which has no arithmetic. Convert it with `np.array`."
    if isinstance(op, ast.Sub) and "boolean subtract" in site.message:
        return "Arrays of True and False cannot be subtracted. Convert them with `.astype(int)`."
    return None


def product_shapes(site: Site, left: Any, right: Any) -> str | None:
    """Explain why two arrays have no matrix product, if their shapes are the reason."""
    a, b = np.shape(left), np.shape(right)
    if not (1 <= len(a) <= 2 and 1 <= len(b) <= 2) or a[-1] == b[0]:
        return None
    if len(a) == len(b) == 1:
        fact = "A dot product needs two vectors of the same length, and these differ."
        return f"{fact}{_row_for_column(site, a, b)}"
    if _has_star_product(site):
        return STAR
    rule = (
        "The shapes in a matrix product do not fit: the last axis on the left must be as long as "
        "the first axis on the right."
    )
    sides = [site.origin(operand) for operand in site.operands]
    if isinstance(sides[0], ast.BinOp) and isinstance(sides[0].op, ast.MatMult) and len(a) == 1:
        return f"{rule} The left side is a vector here, because it is a product with a vector."
    if a[-1] == b[0] + 1 and _has_added_ones(site, site.operands[0]):
        return f"{rule} The left side has one column too many, after you added a column of ones."
    if any(_is_row_by_row_product(part) for s in site.operands for part in site.upstream(s)):
        return f"{rule} `A @ A.T` is n by n for an n by d matrix, and `A.T @ A` is d by d."
    is_transposed = [getattr(side, "attr", "") == "T" for side in sides]
    if (is_transposed[0] and a[0] == b[0]) or (is_transposed[-1] and a[-1] == b[-1]):
        return f"{rule} They would fit without the `.T`."
    if len(a) != len(b) and called_name(sides[0 if len(a) == 1 else -1]) in ("zeros", "ones"):
        return f"{rule} {OWN_LENGTH}"
    ways = []
    if b[-1] == a[0]:
        ways.append("in the other order")
    if (len(a) == 2 and a[0] == b[0]) or (len(b) == 2 and a[-1] == b[1]):
        ways.append("with one side transposed by `.T`")
    if not ways:
        return rule
    return f"{rule} {MEANT} If they are, they would fit {', or '.join(ways)}."


def _row_for_column(site: Site, a: tuple[int, ...], b: tuple[int, ...]) -> str:
    """Say so if one of two vectors is a row of a matrix where a column fits, or the reverse."""
    for operand, own, other in zip(site.operands, (a, b), (b, a), strict=False):
        part = site.origin(operand)
        if not isinstance(part, ast.Subscript):
            continue
        shape, index = np.shape(site.value(part.value)), site.value(part.slice)
        if is_number(index) and shape == (*other, *own):
            return " One is a row, like `A[j]`. The other is as long as a column, like `A[:, j]`."
        if isinstance(index, tuple) and is_number(index[-1]) and shape == (*own, *other):
            return " One is a column, like `A[:, j]`. The other is as long as a row, like `A[j]`."
    return ""


def _has_added_ones(site: Site, operand: ast.expr) -> bool:
    calls = {called_name(part) for part in site.upstream(operand)}
    return "ones" in calls and bool(calls & {"column_stack", "hstack", "concatenate"})


def _is_row_by_row_product(node: ast.AST) -> bool:
    """Whether it has the form `A @ A.T`."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult)):
        return False
    return ast.unparse(node.right) == f"{ast.unparse(node.left)}.T"


def entrywise_shapes(site: Site, left: Any, right: Any, is_product: bool) -> str | None:
    """Explain why two arrays cannot be combined entry by entry, if their shapes are the reason."""
    a, b = np.shape(left), np.shape(right)
    with suppress(ValueError):
        if np.broadcast_shapes(a, b) != a and isinstance(site.node, ast.AugAssign):
            return (
                "`+=` and `-=` write into the array on the left, and the result has a larger "
                "shape than that array."
            )
        return None
    if _has_star_product(site):
        return STAR
    if len(a) == len(b) == 1:
        fact = "It combines two vectors entry by entry, but their lengths differ."
        if _is_selection(site, site.operands[0 if a < b else -1], min(a, b), max(a, b)):
            return f"{fact} One comes from a selection of the rows, and the other has all the rows."
        if any(called_name(site.origin(side)) in ("zeros", "ones") for side in site.operands):
            return f"{fact} {OWN_LENGTH}"
        return f"{fact}{_row_for_column(site, a, b)}"
    if len(a) == len(b) == 2 and a[0] == a[1] and b[0] == b[1]:
        calls = {called_name(part) for side in site.operands for part in site.upstream(side)}
        if calls & {"eye", "identity"}:
            return "The identity matrix and the matrix that it is combined with differ in size."
    vector, matrix = sorted([a, b], key=len)
    if len(matrix) == 2 and vector == matrix[:1]:
        fact = (
            "The vector has one entry for each row of the matrix, but numpy matches a vector "
            "with the columns."
        )
        if _is_reduced_by_row(site, site.operands[0 if vector == a else 1]):
            return (
                f"{fact} `axis=1` gives one value for each row, and `axis=0` one for each column. "
                "If you do want one for each row, add `keepdims=True`."
            )
        if not is_product:
            return fact
        by_row = "To multiply each row by its own entry, write `v[:, None]`."
        if _is_used_as_a_matrix(site):
            return f"{fact} {by_row}"
        return f"{fact} For a matrix product, use `@` in place of `*`. {by_row}"
    if is_product and len(matrix) == 2 and a[-1] == b[0]:
        return "`*` multiplies entry by entry, and these shapes differ. The matrix product is `@`."
    return "It combines two arrays entry by entry, but their shapes do not fit."


def _is_used_as_a_matrix(site: Site) -> bool:
    """Whether the failing expression goes directly into `@`, or into a call with `axis=`."""
    user = site.parent(site.node)
    if isinstance(user, ast.Attribute):
        user = site.parent(user)
    if isinstance(user, ast.Call):
        return any(keyword.arg == "axis" for keyword in user.keywords)
    return isinstance(user, ast.BinOp) and isinstance(user.op, ast.MatMult)


def _is_selection(
    site: Site, operand: ast.expr, few: tuple[int, ...], many: tuple[int, ...]
) -> bool:
    """Whether an operand comes from indexing `many` rows with an array that selects `few`."""
    for part in site.upstream(operand):
        with suppress(Unknown):
            if isinstance(part, ast.Subscript) and is_array(site.value(part.slice)):
                lengths = np.shape(site.value(part))[:1], np.shape(site.value(part.value))[:1]
                if lengths == (few, many):
                    return True
    return False


def _has_star_product(site: Site) -> bool:
    """Whether an operand is still a matrix because `*` stands between a matrix and a vector."""
    for operand in site.operands:
        for part in site.upstream(operand):
            if not (isinstance(part, ast.BinOp) and isinstance(part.op, ast.Mult)):
                continue
            with suppress(Unknown):
                factors = site.value(part.left), site.value(part.right)
                if not all(map(is_array, factors)) or {f.ndim for f in factors} != {1, 2}:
                    continue
                matrix = max(factors, key=np.ndim)
                shapes = [np.shape(value) for value in site.values]
                if np.shape(site.value(operand)) == matrix.shape and matrix.shape[:1] in shapes:
                    return True
    return False


def _is_reduced_by_row(site: Site, operand: ast.expr) -> bool:
    calls = (part for part in site.upstream(operand) if called_name(part) in REDUCTIONS)
    return any(ast.unparse(call).endswith(("axis=1)", "axis=-1)", "(1)", ", 1)")) for call in calls)
