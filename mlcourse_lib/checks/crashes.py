"""Explains an exception raised by a student's function, with no traceback through the checker."""

import re

from mlcourse_lib.checks.calling import Crash
from mlcourse_lib.checks.slips import Slips
from mlcourse_lib.checks.verdict import Mistake, State

ADVICE = [
    ("feature names should match", "A model gets other columns than it was fitted on."),
    ("is expecting", "A model gets other columns than it was fitted on."),
    ("contains NaN", "A model was given missing values. Fill them in first."),
    ("could not convert string", "Text reached a place that needs numbers."),
    (
        r"together with shapes (\((\d+),\) \(\2,\d+\)|\((\d+),\d+\) \(\3,\))",
        "A vector meets a table with as many rows, but numpy lays it along the columns. "
        "`[:, None]` gives each row its own entry.",
    ),
    (
        "indexing arrays could not",
        "Two lists in one index are paired off, entry by entry. `np.ix_` selects the whole block.",
    ),
    ("broadcast", "Two arrays have shapes that do not fit. Print their `.shape`."),
    ("mismatch in its core dim", "The shapes in a matrix product do not fit. Is a `.T` missing?"),
    ("not aligned", "The shapes in a matrix product do not fit. Is a `.T` missing?"),
    (
        "truth value of an array",
        "`if`, `and`, `or`, `max` and `min` compare single values. For arrays use `np.where`, "
        "`np.maximum` or `np.minimum`.",
    ),
    ("boolean index did not", "A mask has another length than the axis that it selects from."),
    ("must be of integer", "Indices must be integers, and these are floats: `.astype(int)`."),
    ("only integers, slices", "An index is not an integer. `/` gives a float, and `//` does not."),
    ("interpreted as an integer", "A size or a count is not an integer. Use `//`, not `/`."),
    ("cannot reshape", "The sizes in a `reshape` do not multiply to the number of entries."),
    ("too many indices", "An array has fewer axes than your index. Print its `.shape`."),
    ("values to unpack", "The number of names left of an `=` differs from that of the values."),
    ("with a sequence", "It puts an array where one number belongs, or joins uneven rows."),
    ("converted to Python scalars", "It uses an array where one number belongs."),
    ("zero-size array", "It takes the minimum or maximum of nothing: a selection is empty."),
    ("empty sequence", "It takes the minimum or maximum of nothing: a selection is empty."),
    ("same number of dimensions", "It joins arrays with different numbers of axes."),
    ("zero-dimensional arrays", "It joins a single number to an array. Put the number in a list."),
    ("is out of bounds for array of", "An `axis=` names an axis that the array does not have."),
    ("'NoneType'", "Something is `None`: `.sort()` and `.append()` return nothing."),
    ("ufunc 'bitwise", "`&` and `|` bind before comparisons. Put brackets round each comparison."),
    ("local variable", "It reads a variable that was never set. Did a loop or an `if` not run?"),
    ("recursion depth", "It calls itself without end. Does each call get a smaller problem?"),
    ("division by zero", "It divides by zero. Is a count or a selection empty?"),
    ("Cannot cast ufunc", "`+=` or `-=` cannot put fractions into an array of integers."),
    ("is not defined", "It uses a name that does not exist. Check its spelling, or run its cell."),
    ("out of bounds", "An index runs past the end. The last one is n - 1."),
    ("out of range", "An index runs past the end. The last one is n - 1."),
    ("positional argument", "A call has the wrong number of arguments. Keep the `def` as given."),
    ("Singular matrix", "It solves a system that has no single solution."),
    ("is not callable", "It calls something that is not a function. Was that name reused?"),
    ("has no attribute 'append'", "An array cannot grow. Collect the values in a list."),
    ("'list'", "It treats a list as an array. Convert it with `np.array`."),
    ("'tuple'", "It uses a tuple as if it were one array. Does a call return several things?"),
    (
        "^KeyError",
        "It looks up a key that is not there. In pandas, `[i]` is a label, `.iloc[i]` a position.",
    ),
]


def kind_and_advice(crash: Crash) -> str:
    advice = next((words for sign, words in ADVICE if re.search(sign, crash.text)), "")
    return f"{crash.kind}. {advice}".strip()


def explain_crash(
    crash: Crash, hint: str | None, inputs: dict[str, str], slips: Slips | None
) -> Mistake:
    if crash.kind == "NotImplementedError":
        return Mistake(
            "Replace `raise NotImplementedError()` with your code, run that cell, then this one.",
            state=State.NOT_ATTEMPTED,
        )
    diagnosis = f"Your function stopped with {kind_and_advice(crash)}"
    if confirmed := slips and slips.recognised():
        diagnosis = f"Your function stopped with {crash.kind}. {confirmed}"
    elif hint and crash.kind not in ("NameError", "UnboundLocalError"):
        diagnosis += f" About this case: {hint}"
    details = {**inputs, "error": crash.text}
    if crash.line:
        details["at your line"] = crash.line
    return Mistake(diagnosis, details)


def explain_nothing(hint: str | None, inputs: dict[str, str], slips: Slips | None) -> Mistake:
    if slips and slips.fingerprint() is not None:
        why = slips.recognised() or "Other inputs give a result: follow this one by hand."
    else:
        why = "Is a `return` missing, or is it never reached? `print` only shows a value."
    about = f" About this case: {hint}" if hint else ""
    return Mistake(f"Your function returned nothing. {why}{about}", inputs)
