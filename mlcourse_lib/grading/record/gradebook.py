"""Writes to nbgrader's gradebook a batch at a time, where nbgrader commits cell by cell."""

import json
from collections import Counter
from collections.abc import Callable, Collection
from difflib import SequenceMatcher
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.api import Comment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook

from mlcourse_lib.grading.assignment.model import Assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.record import marks
from mlcourse_lib.grading.record.backups import back_up_gradebook
from mlcourse_lib.grading.record.marks import cell_keys, class_query, graded_cells
from mlcourse_lib.grading.record.rubrics import update_rubrics
from mlcourse_lib.grading.record.tables import Provenance
from mlcourse_lib.grading.run.grading import Graded

NO_RESPONSE = "No response."
# Each kind of cell, how to tell one, and the rows that a submission has for it.
KINDS: list[tuple[Any, Callable[[NotebookNode], bool], list[Any]]] = [
    (api.GradeCell, utils.is_grade, [Grade]),
    (api.SolutionCell, utils.is_solution, [Comment]),
    (api.TaskCell, utils.is_task, [Grade, Comment]),
]


def save_scores(gradebook: Gradebook, name: str, batch: dict[str, Graded]) -> None:
    """Stores students' automatic scores. Manual marks stay, and await review if they are stale."""
    db, cells = gradebook.db, cell_keys(gradebook, name)
    _add_submissions(gradebook, name, batch)
    grades = class_query(Grade, cells, batch).outerjoin(Provenance, Provenance.id == Grade.id)
    for student, grade, provenance in db.execute(grades.add_columns(Grade, Provenance)).all():
        if student not in batch:
            continue
        graded, (key, cell) = batch[student], cells[grade.cell_id]
        provenance = provenance or Provenance(id=grade.id)
        marks.remember_what_was_marked(grade, provenance, cell)
        points, by_hand = graded.points.get(key), grade.manual_score
        if by_hand is not None and points not in (None, grade.auto_score) and points > by_hand:
            provenance.marked_answer = marks.CHECK_IMPROVED
        grade.auto_score, provenance.answer = points, graded.answers.get(key, provenance.answer)
        marks.update_review_flag(grade, provenance, cell)
        db.add(provenance)
    for student, comment in db.execute(class_query(Comment, cells, batch).add_columns(Comment)):
        if student in batch:
            is_blank = cells[comment.cell_id][0] in batch[student].unanswered
            comment.auto_comment = NO_RESPONSE if is_blank else None


def _add_submissions(gradebook: Gradebook, name: str, batch: dict[str, Graded]) -> None:
    """Adds the rows that nbgrader needs for each student in the batch who has none yet."""
    db, assignment = gradebook.db, gradebook.find_assignment(name)
    enrolled = db.query(api.Student.id).filter(api.Student.id.in_(batch))
    db.add_all(api.Student(id=student) for student in set(batch) - {s for (s,) in enrolled})
    submissions = db.query(SubmittedAssignment.student_id, SubmittedAssignment.id).filter(
        SubmittedAssignment.assignment_id == assignment.id,
        SubmittedAssignment.student_id.in_(batch),
    )
    ids = dict(submissions.all())
    for student in {student for student in batch if batch[student].points} - set(ids):
        ids[student] = api.new_uuid()
        db.add(
            SubmittedAssignment(id=ids[student], assignment_id=assignment.id, student_id=student)
        )
    for notebook in assignment.notebooks:
        present = db.query(SubmittedNotebook.assignment_id).filter(
            SubmittedNotebook.notebook_id == notebook.id,
            SubmittedNotebook.assignment_id.in_(ids.values()),
        )
        for submission in set(ids.values()) - {s for (s,) in present}:
            own = api.new_uuid()
            db.add(SubmittedNotebook(id=own, assignment_id=submission, notebook_id=notebook.id))
            for kind, _, parts in KINDS:
                cells = [cell for cell in notebook._base_cells if isinstance(cell, kind)]
                db.add_all(_empty_row(part, cell.id, own) for cell in cells for part in parts)


def _empty_row(table: Any, cell_id: str, submitted_notebook_id: str) -> Any:
    """Makes an empty Grade or Comment (`table`) for one cell of a submitted notebook."""
    return table(id=api.new_uuid(), cell_id=cell_id, notebook_id=submitted_notebook_id)


def sync_assignment(course: Course, gradebook: Gradebook, source: Assignment) -> list[str]:
    """Updates the gradebook's cells and rubrics from the source, and says what became of marks.

    Unlike nbgrader's own update, it works after grading too.
    """
    db, name = gradebook.db, source.name
    notebooks: dict[str, Any] = {notebook.name: notebook.node for notebook in source.notebooks}
    assignment = db.query(api.Assignment).filter_by(name=name).one_or_none()
    assignment = assignment or gradebook.add_assignment(name)
    before = {(key, cell.max_score) for key, cell in graded_cells(gradebook, name).items()}
    backup = None
    if before - {(slot.key, slot.points) for slot in source.slots} and assignment.num_submissions:
        backup = back_up_gradebook(course, keep=True)

    rows = {row.name: row for row in assignment.notebooks}
    gone = [row for title, row in rows.items() if title not in notebooks]
    changes: Counter[str] = Counter()
    for title, notebook in notebooks.items():
        row = rows.get(title)
        if row is None:  # a notebook that shares cells with one that has gone was renamed
            ids = set(_stored_cells(notebook.cells))
            row = next((old for old in gone if ids & {c.name for c in old.source_cells}), None)
            gone = [old for old in gone if old is not row]
        row = row or api.Notebook(assignment=assignment)
        row.name, row.kernelspec = title, json.dumps(notebook.metadata.get("kernelspec", {}))
        db.add(row)
        db.flush()
        _sync_notebook(db, row, notebook.cells, changes)
    for row in gone:
        _sync_notebook(db, row, [], changes)
        db.query(SubmittedNotebook).filter_by(notebook_id=row.id).delete()
        db.query(api.Notebook).filter_by(id=row.id).delete()
    db.commit()
    notes = [f"{what} ({count})." for what, count in changes.items()]
    if backup:
        notes.append(f"The gradebook as it was: grading/backups/{backup.name}")
    return notes + update_rubrics(gradebook, source)


def _stored_cells(cells: list[NotebookNode]) -> dict[str, NotebookNode]:
    """Returns the cells that nbgrader stores (locked, answer and task cells), by grade id."""
    return {
        cell.metadata.nbgrader.grade_id: cell
        for cell in cells
        if utils.is_locked(cell) or utils.is_solution(cell) or utils.is_task(cell)
    }


def _sync_notebook(
    db: Any, notebook: Any, all_cells: list[NotebookNode], changes: Counter[str]
) -> None:
    """Updates one notebook's cells in the gradebook, and counts affected marks in `changes`."""
    stored = db.query(api.SourceCell).filter_by(notebook_id=notebook.id)
    sources, cells = {row.name: row for row in stored}, _stored_cells(all_cells)
    renamed = _renamed(sources, all_cells)
    submitted = db.query(SubmittedNotebook.id).filter_by(notebook_id=notebook.id)
    for kind, is_kind, parts in KINDS:
        rows = db.query(kind).filter_by(notebook_id=notebook.id)
        existing = {renamed.get(row.name, row.name): row for row in rows}
        for title, cell in cells.items():
            if not is_kind(cell):
                continue
            row, affected = existing.pop(title, None), []
            points = float(cell.metadata.nbgrader.get("points", 0))
            if row is None:
                row = kind(id=api.new_uuid(), name=title, notebook_id=notebook.id)
                empty = [_empty_row(p, row.id, own) for (own,) in submitted for p in parts]
                db.add_all([row, *empty])
            elif Grade in parts and (row.name, row.max_score) != (title, points):
                affected = _marked_grades(db, row)
            for grade, provenance in affected:
                marks.remember_what_was_marked(grade, provenance, row)
            row.name = title
            if Grade in parts:
                row.max_score, row.cell_type = points, cell.cell_type
            for grade, provenance in affected:
                marks.update_review_flag(grade, provenance, row)
                if grade.needs_manual_grade:
                    changes[f"`{title}` has changed. Its marks are kept, and await review"] += 1
        for row in existing.values():
            if lost := len(_marked_grades(db, row)):
                changes[f"`{row.name}` is gone, and with it its manual marks"] = lost
            for part in parts:
                db.query(part).filter_by(cell_id=row.id).delete()
            db.delete(row)
        db.flush()

    for title, cell in cells.items():
        row = sources.pop(title, None) or api.SourceCell(name=title, notebook_id=notebook.id)
        row.cell_type, row.source, row.locked = cell.cell_type, cell.source, utils.is_locked(cell)
        row.checksum = cell.metadata.nbgrader.get("checksum")
        db.add(row)
    for row in sources.values():
        db.delete(row)


def _marked_grades(db: Any, cell: Any) -> list[tuple[Grade, Provenance]]:
    """Returns a cell's Grades that have a manual score or extra credit, with their Provenance."""
    is_marked = Grade.manual_score.is_not(None) | (Grade.extra_credit != 0)
    grades = db.query(Grade).filter(Grade.cell_id == cell.id, is_marked).all()
    return [(grade, db.merge(Provenance(id=grade.id))) for grade in grades]


def _renamed(sources: dict[str, Any], cells: list[NotebookNode]) -> dict[str, str]:
    """Maps each cell id that has gone to the new id of the same cell. A person reviews its marks.

    A new id is a new question, unless its text is nearly the same as an old question's.
    """
    ids, pairs = _stored_cells(cells), []
    gone = [row for title, row in sources.items() if title not in ids]
    for before, cell in zip([None, *cells], cells, strict=False):
        title = cell.metadata.get("nbgrader", {}).get("grade_id")
        if title in ids and title not in sources:
            for row in gone:
                if _is_same_cell(row, cell, before, sources.values()):
                    pairs.append((SequenceMatcher(None, row.name, title).ratio(), row.name, title))
    renamed: dict[str, str] = {}
    for _, old, new in sorted(pairs, reverse=True):
        if old not in renamed and new not in renamed.values():
            renamed[old] = new
    return renamed


def _is_same_cell(old: Any, cell: NotebookNode, before: Any, sources: Collection[Any]) -> bool:
    """Whether `cell` has nearly the text of `old`, which is one of the gradebook's `sources`.

    All answer cells hold the same placeholder, so their text is the statement `before` them.
    """
    is_same_kind = (old.cell_type, old.locked) == (cell.cell_type, utils.is_locked(cell))
    if not (is_same_kind and _is_nearly_same(old.source, cell.source)):
        return False
    if not utils.is_solution(cell):
        return True
    if before and before.cell_type == "markdown" and not utils.is_solution(before):
        return any(_is_nearly_same(row.source, before.source) for row in sources)
    return cell.get("id") == old.name


def _is_nearly_same(one: str, other: str) -> bool:
    """Whether two texts have nine words in ten in common."""
    return SequenceMatcher(None, one.split(), other.split(), autojunk=False).ratio() >= 0.9
