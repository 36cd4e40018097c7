"""From an assignment and a student's files to their scores. It needs no course and no gradebook."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from mlcourse_lib.checks import VERDICT_MIME
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.model import Assignment, Kind, Node, Notebook, Slot
from mlcourse_lib.grading.intake.rebuilding.matching import Piece
from mlcourse_lib.grading.intake.rebuilding.submission import (
    EXCHANGE_FILES,
    Rebuilt,
    model_solution,
    rebuild,
)
from mlcourse_lib.grading.run.execute import execute
from mlcourse_lib.grading.run.job import Cell, CellResult, Job, Role

ROLES = {Kind.GIVEN: Role.GIVEN, Kind.TEST: Role.TEST}


@dataclass(frozen=True)
class ExerciseOutcome:
    """A test's `checks.Verdict`, and what it earned."""

    cell: str
    """The test's cell key."""
    exercise: str
    points: float
    max_points: float
    state: str
    diagnosis: str = ""
    section: str = ""
    details: dict[str, str] = field(default_factory=dict)
    hidden: bool = False
    share: float = 0.0
    note: str = ""
    measures: dict[str, float] = field(default_factory=dict)
    review: str = ""
    """Why a person must give this mark, if one must."""


@dataclass
class Graded:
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
    """Raises Ungradable. `private` paths stay unreadable even inside a system folder."""
    return _grade(assignment, rebuild(assignment, files), private, allow_unconfined)


def try_model_solution(
    assignment: Assignment, *, private: Sequence[str] = (), allow_unconfined: bool = False
) -> None:
    """A fault in the tests, the limits or the system must not pass for a class of zeros."""
    graded = _grade(assignment, model_solution(assignment), private, allow_unconfined)
    faults = [
        f"{exercise.exercise}: {exercise.diagnosis}"
        for exercise in graded.exercises
        if exercise.state != "passed"
    ]
    if faults:
        refusal = f"Nothing was graded: the model solution of {assignment.name} fails here."
        raise CourseError("\n  ".join([refusal, *faults]))


def _grade(
    assignment: Assignment, rebuilt: Rebuilt, private: Sequence[str], allow_unconfined: bool
) -> Graded:
    graded = Graded(repairs=list(rebuilt.repairs), files=rebuilt.files)
    files = {name: data for name, data in rebuilt.files.items() if name not in EXCHANGE_FILES}
    for notebook, pieces in rebuilt.notebooks.items():
        named = {p.slot.id if p.slot else f"added-{i}": p for i, p in enumerate(pieces)}
        cells = [
            Cell(name, ROLES.get(p.slot.kind, Role.STUDENT), p.source, p.slot.exercise)
            if p.slot
            else Cell(name, Role.STUDENT, p.source)
            for name, p in named.items()
            if p.is_code and not (p.slot and p.slot.kind is Kind.PAYOFF)
        ]
        results = execute(Job(cells, assignment.limits, files, tuple(private), allow_unconfined))
        _score(graded, notebook, named, results)
    graded.repairs = list(dict.fromkeys(graded.repairs))
    return graded


def _score(
    graded: Graded, notebook: Notebook, pieces: dict[str, Piece], results: dict[str, CellResult]
) -> None:
    graded.repairs += [note for result in results.values() for note in result.notes]
    cells = [_cell(name, piece, results.get(name)) for name, piece in pieces.items()]
    graded.notebooks[notebook.name] = {**notebook.node, "nbformat_minor": 5, "cells": cells}
    own = [piece for piece in pieces.values() if not piece.slot or piece.is_answered]
    # A written answer could be in any text that the student added, so a person should look.
    has_loose_prose = any(not piece.slot and not piece.is_code for piece in own)

    for slot in notebook.slots:
        piece = pieces[slot.id]
        if slot.is_students and not piece.is_answered:
            graded.unanswered.add(slot.key)
        if slot.kind is Kind.TEST:
            exercise = _exercise(slot, results[slot.id])
            graded.exercises.append(exercise)
            graded.points[slot.key] = None if exercise.review else exercise.points
            tried = [p for p in pieces.values() if p.slot and slot.exercise in p.slot.functions]
            graded.answers[slot.key] = _checksum(tried or [p for p in own if p.is_code])
        elif slot.is_manual:
            is_blank = slot.key in graded.unanswered and not has_loose_prose
            graded.points[slot.key] = 0 if is_blank else None
            graded.answers[slot.key] = _checksum([piece] if slot.is_students else own)


def _exercise(slot: Slot, result: CellResult) -> ExerciseOutcome:
    from mlcourse_lib.checks import Verdict

    assert result.verdict and slot.points is not None
    verdict = Verdict.from_json(result.verdict)
    points = verdict.points(slot.points)
    for output in result.outputs:
        if output["output_type"] == "execute_result":
            points = float(output["data"]["text/plain"])
    fields = verdict._repr_mimebundle_()[VERDICT_MIME]
    return ExerciseOutcome(slot.key, points=points, max_points=slot.points, **fields)


def _cell(cell_id: str, piece: Piece, result: CellResult | None) -> Node:
    """Of the student's own metadata and saved output, only pictures are carried over."""
    cell: Node = {"cell_type": "code" if piece.is_code else "markdown", "metadata": {}}
    cell |= {"id": cell_id, **(piece.slot.cell if piece.slot else {}), "source": piece.source}
    if piece.is_code:
        cell |= {"outputs": result.outputs if result else [], "execution_count": None}
    return cell


def _checksum(pieces: list[Piece]) -> str:
    return hashlib.sha256(" ".join(" ".join(p.source.split()) for p in pieces).encode()).hexdigest()
