"""Decides whether a lost point may be the grader's doing, in which case a person gives the mark."""

import builtins
import re
import sys
from importlib.util import find_spec

from mlcourse_lib.grading.assignment.code import syntax_error_line
from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.dependencies import Dependencies, Place
from mlcourse_lib.grading.run.job import Cell, CellResult, Job, Role, Stop
from mlcourse_lib.grading.run.replay import Replay
from mlcourse_lib.grading.run.results import listed

SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
# f-strings, template strings and type parameters: where Python's grammar has grown since 3.11.
NEWER_SYNTAX = re.compile(r"""\b(?:r?[ft]|[ft]r)["']|^\s*type \w+|(?:def|class) \w+\[""", re.I)


def is_machines_error(kind: str) -> bool:
    """Whether an exception of this name can come from a lack of a file, package or resource."""
    lacks = (OSError, ImportError, MemoryError, EOFError)
    # Python raises a bare RuntimeError when it may not start another thread.
    return kind == "RuntimeError" or issubclass(vars(builtins).get(kind, object), lacks)


def contradicts_saved_verdict(test: Cell, result: CellResult) -> bool:
    """Whether the visible cases did better in the student's saved notebook than they do here."""
    saved, verdict = test.saved_verdict, result.verdict
    assert verdict
    if saved is None or verdict.hidden or result.points is not None:
        return False
    # With the same diagnosis the same visible case failed, and hidden cases cost the rest.
    return saved.share > verdict.share and saved.diagnosis != verdict.diagnosis


def is_in_doubt(test: Cell, result: CellResult, dependencies: Dependencies) -> bool:
    """Whether a failed test could come out differently if other statements were run."""
    if result.stop is Stop.TIME:
        return False
    return (
        result.stop is not None
        or any(kind == "NameError" or is_machines_error(kind) for kind in result.raised)
        or contradicts_saved_verdict(test, result)
        or not dependencies.is_self_contained(test)
    )


def causes_for_review(
    test: Cell, result: CellResult, dependencies: Dependencies, replay: Replay, job: Job
) -> list[str]:
    """Lists why a person must look at a failed test. With no reason, its score is final."""
    causes, limits = [], job.limits
    if missing := not_installed(result.packages, job):
        causes.append(f"The answer imports {listed(missing)}, which is not installed here.")
    if result.stop in (Stop.MEMORY, Stop.DISK):
        causes.append(f"The answer {result.stop.describe(limits, test)}.")
    if kinds := set(filter(is_machines_error, result.raised)):
        causes.append(
            f"The answer stopped with {listed(kinds)}, so it may need a file, a package or a "
            "resource that it does not have here."
        )
    has_raised = bool(result.raised - {"NotImplementedError"})
    if has_raised and replay.has_hit_process_limit:
        causes.append(f"It was denied more than {limits.processes} processes and threads at once.")
    if is_in_doubt(test, result, dependencies):
        for place, failure in _describe_failures(replay, dependencies, limits).items():
            if has_raised or dependencies.may_affect(place, test):
                causes.append(failure)
    if contradicts_saved_verdict(test, result):
        causes.append("The visible cases did better in the notebook that the student saved.")
    return causes


def not_installed(packages: set[str], job: Job) -> set[str]:
    """Returns those of these packages that are neither installed nor among the job's files."""
    missing = {name for name in packages if name not in sys.modules and find_spec(name) is None}
    if missing:
        paths = [path.name for path in job.folder.iterdir()] if job.folder else job.files
        missing -= {part.removesuffix(".py") for path in paths for part in path.split("/")}
    return missing


def _describe_failures(
    replay: Replay, dependencies: Dependencies, limits: Limits
) -> dict[Place, str]:
    """Describes each statement that was stopped here, or may have failed only on this machine."""
    what_happened = {}
    for (cell, number), kind in replay.errors.items():
        if kind in SYNTAX_ERRORS:
            line = syntax_error_line(cell.source)
            is_students_error = cell.saved_error in SYNTAX_ERRORS or (
                cell.saved_error is None and not NEWER_SYNTAX.search(line)
            )
            if not is_students_error:
                what_happened[cell, number] = "is a syntax error here, but may be newer Python"
        elif is_machines_error(kind) or cell.saved_error == "":
            what_happened[cell, number] = f"failed here with `{kind}`"
    for cell, stops in replay.stops.items():
        for number, stop in stops if cell.role is not Role.TEST else []:
            what_happened[cell, number] = stop.describe(limits, cell)
    return {
        place: f"The code `{dependencies.excerpt(place)}` {what}."
        for place, what in what_happened.items()
    }
