"""Finds the cause of a crash, from the expression that failed and the values in it.

Each rule returns advice only if the values show that it is true. If no rule does, the student gets
the error alone. Advice is a fixed sentence, so that it holds no data and a class can be counted.
"""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from typing import Any

from mlcourse_lib.checks.causes import calls, indexing, names, operators, statements, tables
from mlcourse_lib.checks.causes.site import Site, crash_site

# The more specific rules come first.
RULES = [
    names.undefined_name,
    names.unset_variable,
    statements.stray_statement,
    calls.swapped_arguments,
    tables.missing_target,
    operators.not_a_value,
    tables.table_lookup,
    names.missing_attribute,
    statements.array_as_condition,
    statements.failed_loop,
    statements.failed_unpacking,
    operators.failed_operator,
    indexing.failed_index,
    indexing.unhashable_key,
    calls.not_a_function,
    calls.built_in_call,
    tables.tables_to_join,
    tables.unusable_table,
    calls.numpy_arguments,
    calls.numpy_shapes,
    tables.model_call,
    calls.wrong_arguments,
    calls.given_function,
]


def find_cause(
    error: BaseException, namespace: dict[str, Any] | None, arguments: Sequence[Any] = ()
) -> tuple[str, str]:
    """Return advice, and a description of the values in the failing expression. Both may be empty.

    `namespace` is the globals of the student's code, and `arguments` are what the check passed.
    """
    site = crash_site(error, namespace, arguments)
    if site is None:
        return "", ""
    # Parts of the expression are evaluated again, and may print.
    with redirect_stdout(io.StringIO()):
        return _first_advice(site), site.describe_values()


def _first_advice(site: Site) -> str:
    for rule in RULES:
        # A rule that meets a value which it cannot judge has no advice to give.
        with suppress(Exception):
            if advice := rule(site):
                return advice
    return ""
