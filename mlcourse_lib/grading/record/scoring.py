"""From the results of a run to the autograded notebook and its scores."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

import nbformat
from nbgrader import utils

from mlcourse_lib.checks import Verdict
from mlcourse_lib.grading.assignment.template import Kind, Template
from mlcourse_lib.grading.intake.rebuilding.matching import Piece
from mlcourse_lib.grading.intake.rebuilding.submission import Rebuilt
from mlcourse_lib.grading.record.outcomes import ExerciseOutcome, Outcome
from mlcourse_lib.grading.run.job import CellResult


@dataclass
class Scored:
    outcome: Outcome
    notebook: dict[str, Any] | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    scores: dict[str, float | None] = field(default_factory=dict)
    """By grade id. None where a person must give the mark."""
    unanswered: set[str] = field(default_factory=set)


def score(
    template: Template,
    rebuilt: Rebuilt,
    results: dict[str, CellResult],
    student: str,
    fingerprint: str,
) -> Scored:
    notes = dict.fromkeys(note for result in results.values() for note in result.notes)
    outcome = Outcome(student, fingerprint, repairs=[*rebuilt.repairs, *notes])
    pieces = rebuilt.pieces
    cells = {name: _cell(name, piece, results.get(name)) for name, piece in pieces.items()}
    notebook = {**template.notebook, "nbformat_minor": 5, "cells": list(cells.values())}
    scored = Scored(outcome, notebook, rebuilt.files)
    # A written answer could be in any text that the student added, so a person should look.
    has_loose_prose = any(not piece.slot and not piece.is_code for piece in pieces.values())

    for slot in template.slots:
        piece = pieces[slot.id]
        if slot.is_students and not piece.is_answered:
            scored.unanswered.add(slot.id)
        if slot.kind is Kind.TEST:
            exercise = _exercise(slot.id, cells[slot.id], results[slot.id])
            outcome.exercises.append(exercise)
            scored.scores[slot.id] = exercise.points
            tried = [p for p in pieces.values() if p.slot and slot.exercise in p.slot.functions]
            outcome.answers[slot.id] = _checksum(tried)
        elif utils.is_grade(slot.cell) or utils.is_task(slot.cell):
            is_blank = slot.id in scored.unanswered and not has_loose_prose
            scored.scores[slot.id] = 0 if is_blank else None
            outcome.answers[slot.id] = _checksum([piece])
    return scored


def _exercise(cell_id: str, cell: dict[str, Any], result: CellResult) -> ExerciseOutcome:
    points, max_points = utils.determine_grade(nbformat.from_dict(cell))
    assert result.verdict and points is not None
    if 0 < result.verdict["share"] < 1:
        points = Verdict.from_json(result.verdict).points(max_points)
    verdict = {key: value for key, value in result.verdict.items() if key != "hidden"}
    return ExerciseOutcome(cell_id, points=points, max_points=max_points, **verdict)


def _cell(cell_id: str, piece: Piece, result: CellResult | None) -> dict[str, Any]:
    """Nothing of the student's own metadata or saved output is carried over."""
    kind = "code" if piece.is_code else "markdown"
    cell: dict[str, Any] = {"cell_type": kind, "metadata": {}, "id": cell_id}
    cell |= {**(piece.slot.cell if piece.slot else {}), "source": piece.source}
    if result:
        cell |= {"outputs": result.outputs, "execution_count": None}
    return cell


def _checksum(pieces: list[Piece]) -> str:
    return hashlib.sha256(" ".join(" ".join(p.source.split()) for p in pieces).encode()).hexdigest()
