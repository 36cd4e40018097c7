"""Grades one student's files against an assignment. It needs no course and no gradebook."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

import msgspec

from mlcourse_lib.checks import VERDICT_MIME, State, Verdict
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.code import statements_in
from mlcourse_lib.grading.assignment.model import Assignment, Kind, Node, Notebook, Slot
from mlcourse_lib.grading.intake.rebuilding.matching import RebuiltCell
from mlcourse_lib.grading.intake.rebuilding.submission import (
    EXCHANGE_FILES,
    Rebuilt,
    model_solution,
    rebuild,
)
from mlcourse_lib.grading.limits import PICTURES
from mlcourse_lib.grading.run.execute import execute
from mlcourse_lib.grading.run.job import Cell, CellResult, Job
from mlcourse_lib.grading.run.outputs import BASE64, SAVED, WITHHELD, SavedOutputCopier
from mlcourse_lib.grading.run.results import shortened


@dataclass(frozen=True, kw_only=True)
class ExerciseOutcome(Verdict):
    """The grader's verdict on one test cell, with the points that it earned."""

    cell: str
    """The test cell's key."""
    points: float
    """What the verdict is worth. It does not count while `review` is set."""
    max_points: float
    saved: Verdict | None = None
    """If `review` is set, the verdict that the student saved. It could have been forged."""


@dataclass
class Graded:
    """All that grading found in one submission."""

    exercises: list[ExerciseOutcome] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    notebooks: dict[str, Node] = field(default_factory=dict)
    """As they were run, hidden tests included, by name."""
    files: dict[str, bytes] = field(default_factory=dict)
    points: dict[str, float | None] = field(default_factory=dict)
    """By cell key. None where a person must give the mark."""
    answers: dict[str, str] = field(default_factory=dict)
    """By cell key, a checksum of what is marked there."""
    unanswered: set[str] = field(default_factory=set)


def grade(
    assignment: Assignment,
    files: dict[str, bytes],
    *,
    private: Sequence[str] = (),
    allow_unconfined: bool = False,
) -> Graded:
    """Runs a submission and scores it, or raises Ungradable. Its code cannot read `private`."""
    rebuilt = rebuild(assignment, files)
    graded = Graded(repairs=rebuilt.repairs, files=rebuilt.files)
    saved = SavedOutputCopier()
    for notebook, pieces, results in _run(assignment, rebuilt, private, allow_unconfined):
        cells = [
            _graded_cell(name, piece, results.get(name), saved) for name, piece in pieces.items()
        ]
        graded.notebooks[notebook.name] = {**notebook.node, "nbformat_minor": 5, "cells": cells}
        graded.repairs += [note for result in results.values() for note in result.notes]
        _score(graded, notebook, pieces, results)
    graded.repairs = list(dict.fromkeys(graded.repairs))
    return graded


def try_model_solution(
    assignment: Assignment, *, private: Sequence[str] = (), allow_unconfined: bool = False
) -> None:
    """Raises unless the model solution passes, so that a fault is no class of zeros."""
    # A module that students are to fill in may have no model solution.
    unsolved = [
        PurePosixPath(p) for p, own in assignment.editable.items() if own == assignment.files[p]
    ]
    modules = {name for path in unsolved for name in (path.stem, *path.parts[:-1])}
    runs = _run(assignment, model_solution(assignment), private, allow_unconfined)
    results = [result for _, _, own in runs for result in own.values()]
    faults = [
        str(result.verdict)
        for result in results
        if result.verdict
        and result.verdict.share < 1
        and not (result.points or result.packages & modules)
    ]
    if faults:
        errors = [
            o for r in results for o in r.outputs if o.get("ename", "CheckFailed") != "CheckFailed"
        ]
        faults += [f"The first error is {o['ename']}: {o['evalue']}" for o in errors[:1]]
        refusal = f"Nothing was graded: the model solution of {assignment.name} fails here."
        raise CourseError("\n".join([refusal, *faults]))


def _run(
    assignment: Assignment, rebuilt: Rebuilt, private: Sequence[str], allow_unconfined: bool
) -> list[tuple[Notebook, dict[str, RebuiltCell], dict[str, CellResult]]]:
    """Runs the rebuilt notebooks. Returns each with its cells and their results, both by id."""
    named = [
        {piece.slot.id if piece.slot else f"added-{i}": piece for i, piece in enumerate(pieces)}
        for pieces in rebuilt.notebooks.values()
    ]
    cells = list(map(_cells_to_run, rebuilt.notebooks, named))
    # A notebook without points runs only for the files that it may write for a later one.
    for notebook, own in reversed(list(zip(rebuilt.notebooks, cells, strict=True))):
        if notebook.has_points:
            break
        own.clear()
    job = Job(
        cells,
        assignment.limits,
        {name: data for name, data in rebuilt.files.items() if name not in EXCHANGE_FILES},
        assignment.files,
        assignment.sealed,
        tuple(private),
        allow_unconfined,
        assignment=assignment.name,
        shared_folders=assignment.shared_folders,
    )
    return list(zip(rebuilt.notebooks, named, execute(job), strict=True))


def _cells_to_run(notebook: Notebook, pieces: dict[str, RebuiltCell]) -> list[Cell]:
    """Returns a rebuilt notebook's code cells, less the payoff cells."""
    cells, furthest = [], 0
    places = {slot: place for place, slot in enumerate(notebook.slots)}
    for name, piece in pieces.items():
        slot, place = piece.slot, places[piece.slot] if piece.slot else 0
        if slot and slot.kind is Kind.TEST:
            furthest = place
        if piece.is_code and not (slot and slot.kind is Kind.PAYOFF):
            cell = Cell.of(name, piece.source, slot, place < furthest)
            saved = _saved_verdict(piece, pieces.values())
            cells.append(replace(cell, saved_error=piece.saved_error, saved_verdict=saved))
    return cells


def _score(
    graded: Graded,
    notebook: Notebook,
    pieces: dict[str, RebuiltCell],
    results: dict[str, CellResult],
) -> None:
    """Adds a notebook's outcomes, points and checksums to `graded`."""
    own = [piece for piece in pieces.values() if piece.is_own]
    # A written answer could be in any text that the student added, so a person should look.
    has_loose_prose = any(not piece.slot and not piece.is_code for piece in own)

    for slot in notebook.slots:
        piece = pieces[slot.id]
        if slot.is_students and not piece.is_answered:
            graded.unanswered.add(slot.key)
        if slot.kind is Kind.TEST:
            exercise = _outcome(slot, results[slot.id], _saved_verdict(piece, pieces.values()))
            graded.exercises.append(exercise)
            graded.points[slot.key] = None if exercise.review else exercise.points
            tried = [p for p in pieces.values() if p.slot and slot.exercise in p.slot.functions]
            graded.answers[slot.key] = _checksum(tried or [p for p in own if p.is_code])
        elif slot.is_manual:
            is_blank = slot.key in graded.unanswered and not has_loose_prose
            graded.points[slot.key] = 0 if is_blank else None
            graded.answers[slot.key] = _checksum([piece] if slot.is_students else own)


def _outcome(slot: Slot, result: CellResult, saved: Verdict | None) -> ExerciseOutcome:
    """Adds the points to a test's verdict and, if a person must look, the student's saved one."""
    verdict, most = result.verdict, slot.points
    assert verdict and most is not None
    points = verdict.points_out_of(most) if result.points is None else result.points
    saved = saved if verdict.review else None
    return ExerciseOutcome(
        **vars(verdict), cell=slot.key, points=points, max_points=most, saved=saved
    )


def _saved_verdict(test: RebuiltCell, pieces: Iterable[RebuiltCell]) -> Verdict | None:
    """Returns what a test showed when the student last ran it, if the saved file tells."""
    if not test.slot or test.slot.kind is not Kind.TEST:
        return None
    if not test.slot.exercise:
        if test.saved_error == "" and statements_in(test.slot.released):
            return Verdict(test.slot.id, State.PASSED, "The test cell ran without an error.")
        return None
    # The student may have moved or copied the check, so its own cell is only the first choice.
    for output in (output for piece in [test, *pieces] for output in piece.outputs):
        with suppress(KeyError, ValueError, msgspec.MsgspecError):
            verdict = msgspec.json.decode(output[VERDICT_MIME], type=Verdict)
            if verdict.exercise == test.slot.exercise and 0 <= verdict.share <= 1:
                return shortened(replace(verdict, measures={}, review=""))
    return None


def _graded_cell(
    cell_id: str, piece: RebuiltCell, result: CellResult | None, saved: SavedOutputCopier
) -> Node:
    """Builds a cell of the autograded notebook. The student's saved outputs go in its metadata."""
    cell: Node = {"cell_type": "code" if piece.is_code else "markdown", "metadata": {}}
    cell |= {"id": cell_id, **(piece.slot.cell if piece.slot else {}), "source": piece.source}
    if piece.is_code:
        result = result or CellResult()
        outputs = result.outputs
        has_drawn = any(mime in o.get("data", {}) for o in outputs for mime in PICTURES)
        copies = saved.copy(piece.outputs)
        cell["metadata"] = {**cell["metadata"], SAVED: copies}
        if not (has_drawn or result.verdict or result.is_withheld):  # for Formgrader to show
            outputs = outputs + [
                {"output_type": "display_data", "data": data, "metadata": {}}
                for data in copies
                if data.keys() <= set(PICTURES) and all(map(BASE64.fullmatch, data.values()))
            ]
        cell |= {"outputs": outputs, "execution_count": None}
        if result.is_withheld:
            cell["metadata"] = {**cell["metadata"], WITHHELD: True}
    return cell


def _checksum(pieces: list[RebuiltCell]) -> str:
    """Returns a checksum of these cells' text that ignores spacing."""
    return hashlib.sha256(" ".join(" ".join(p.source.split()) for p in pieces).encode()).hexdigest()
