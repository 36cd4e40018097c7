"""Grades one notebook: a quick run, then a whole run if need be, and a person for what is left.

The quick run leaves out the student's statements that no test depends on. A test that fails there
is tried again on the whole notebook, and then with the cells in the other orders that are fair.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from mlcourse_lib.checks import State
from mlcourse_lib.checks.unfinished import why_unfinished
from mlcourse_lib.grading.assignment.code import functions_in, parsing
from mlcourse_lib.grading.run.dependencies import Dependencies, Place
from mlcourse_lib.grading.run.job import Cell, CellResult, Job, Role, Stop
from mlcourse_lib.grading.run.launcher import Launcher, WorkingFiles
from mlcourse_lib.grading.run.replay import Replay
from mlcourse_lib.grading.run.results import judged_result, listed
from mlcourse_lib.grading.run.review import causes_for_review, is_in_doubt, not_installed

BELOW = "`{}` was graded with code that stands below its check."
REUSED = "The name {} had been reused for a value. That statement was left out to grade `{}`."
UNREACHED = "`{}` was graded as in Jupyter, where an error skips the rest of its cell."
MOST_CAUSES = 4


def run_notebook(
    launcher: Launcher, cells: list[Cell], files: WorkingFiles, keep_files: bool
) -> tuple[dict[str, CellResult], WorkingFiles]:
    """Returns each cell's result by its id and, with `keep_files`, the files that were written."""
    dependencies, tests = Dependencies(cells), [cell for cell in cells if cell.role is Role.TEST]
    needed = dependencies.needed(cells)
    unneeded = {
        place
        for place, statement in dependencies.statements.items()
        if place[0].role is Role.STUDENT and statement.is_parsed and not statement.is_import
    } - needed
    # A plain test can look at anything, and a later notebook can read any file.
    is_quick = bool(tests) and all(test.exercise for test in tests) and not keep_files
    replay = Replay(launcher, files, needed, unneeded, is_quick)
    results = replay.run(cells, keep_files=keep_files)

    failed = [test for test in tests if _rank(results[test])[0] < 1]
    doubtful = [test for test in failed if is_in_doubt(test, results[test], dependencies)]
    if doubtful and not replay.is_complete and not replay.is_out_of_time:
        first, replay = results, Replay(launcher, files, dependencies.statements, unneeded)
        again = [cell for cell in cells if not cell.exercise or cell in doubtful]
        results = first | replay.run(again, keep_files=keep_files)
        results |= {
            test: first[test] for test in tests if _rank(first[test]) > _rank(results[test])
        }

    for test in tests:
        if _rank(results[test])[0] < 1:
            results[test] = _best_of_retries(test, results[test], cells, dependencies, replay)
        if _rank(results[test])[0] < 1:
            results[test] = _with_explanation(
                test, results[test], cells, dependencies, replay, launcher.job
            )
        below = cells[cells.index(test) :]
        if any(
            cell.is_added_or_moved and test.exercise in functions_in(cell.source) for cell in below
        ):
            results[test].notes.append(BELOW.format(test.exercise))
    for (cell, _), statement in dependencies.statements.items():
        missing = not_installed(statement.packages, launcher.job)
        if missing and cell.role is Role.STUDENT:
            results[cell].notes.append(f"{listed(missing)} is not installed where it was run.")
    return {cell.id: result for cell, result in results.items()}, replay.files_written


def _rank(result: CellResult) -> tuple[float, bool]:
    """Orders a test's results: by their share of the points, and then by being attempted."""
    assert result.verdict
    return result.verdict.share, result.verdict.state is not State.NOT_ATTEMPTED


def _best_of_retries(
    test: Cell, result: CellResult, cells: list[Cell], dependencies: Dependencies, replay: Replay
) -> CellResult:
    """Tries a failed test in each of the other fair ways, and returns its best result."""
    for before, without, note in _retries(test, result, cells, dependencies, replay.errors):
        other = replay.retry(before, test, without)
        # On a tie, the test as it stands in the notebook gives the verdict that the student saw.
        if _rank(other) > _rank(result) or (_rank(other) == _rank(result) and not note):
            result = other
            if note:
                result.notes.append(note)
        if _rank(result)[0] == 1:
            break
    return result


def _retries(
    test: Cell,
    result: CellResult,
    cells: list[Cell],
    dependencies: Dependencies,
    errors: Collection[Place],
) -> Iterator[tuple[list[Cell], list[Place], str]]:
    """Yields the cells to run before a failed test, the statements to leave out, and a note."""
    name, position = test.exercise or test.id, cells.index(test)
    above = [cell for cell in cells[:position] if not cell.exercise]
    relevant = {cell for cell, _ in dependencies.required_by(test)}
    is_self_contained = dependencies.is_self_contained(test)
    if not is_self_contained:
        relevant |= {
            cell
            for (cell, _), statement in dependencies.statements.items()
            if cell.role is Role.STUDENT and (result.raised or not statement.is_definition)
        }
    below = [cell for cell in cells[position + 1 :] if cell in relevant]
    if not test.exercise:
        below = [cell for cell in below if cell.is_added_or_moved]
    # Another answer may have used up the shell's memory or disk, or the system may have ended it.
    was_kernel_damaged = result.stop not in (None, Stop.TIME) or "MemoryError" in result.raised
    if was_kernel_damaged or (test.exercise and below):
        yield above, [], ""
    if below and not test.exercise:
        yield above + below, [], BELOW.format(name)
    # The grader goes on after an error in a student's cell, where Jupyter ends the cell.
    unreached = [place for place in dependencies.after(errors) if place[0] in above]
    if unreached and (not is_self_contained or dependencies.required_by(test).keys() & unreached):
        yield above, unreached, UNREACHED.format(name)
    if overwriting := dependencies.overwriting(test):
        note = REUSED.format(listed(set().union(*overwriting.values())), name)
        yield above, list(overwriting), note
        if below:
            yield above + below, list(overwriting), note


def _with_explanation(
    test: Cell,
    result: CellResult,
    cells: list[Cell],
    dependencies: Dependencies,
    replay: Replay,
    job: Job,
) -> CellResult:
    """Completes a failed test's result: why it looks unattempted, and why a person must look."""
    assert result.verdict
    verdict = result.verdict
    if test.exercise and verdict.state is State.NOT_ATTEMPTED:
        own = [cell.source for cell in cells if cell.role is Role.STUDENT]
        known = [cell.exercise for cell in cells if cell.exercise]
        with parsing():
            verdict = why_unfinished(test.exercise, own, known) or verdict
        result = replace(result, verdict=verdict, outputs=judged_result(verdict).outputs)
    result.packages = {p for s in dependencies.required_by(test).values() for p in s.packages}
    causes = causes_for_review(test, result, dependencies, replay, job)
    if verdict.review:
        causes.insert(0, verdict.review)
    return replace(result, verdict=replace(verdict, review=" ".join(causes[:MOST_CAUSES])))
