"""Writes to nbgrader's gradebook a batch at a time, where nbgrader commits cell by cell."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.api import Comment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import delete

from mlcourse_lib.grading.record.outcomes import Outcome
from mlcourse_lib.grading.record.scoring import Scored

NO_RESPONSE = "No response."
# Each kind of cell, how to tell one, and the rows that a submission has for it.
KINDS: list[tuple[Any, Callable[[NotebookNode], bool], list[Any]]] = [
    (api.GradeCell, utils.is_grade, [Grade]),
    (api.SolutionCell, utils.is_solution, [Comment]),
    (api.TaskCell, utils.is_task, [Grade, Comment]),
]


def sync_cells(
    gradebook: Gradebook,
    name: str,
    notebook: NotebookNode,
    before_removing: Callable[[], object] | None = None,
    notebook_name: str | None = None,
) -> None:
    """Make the gradebook's cells those of `notebook`, in one commit, even after grading.

    `notebook` has been through ComputeChecksums. Marks on the cells that remain are kept.
    """
    db, notebook_name = gradebook.db, notebook_name or name
    assignment = db.query(api.Assignment).filter_by(name=name).one_or_none()
    assignment = assignment or gradebook.add_assignment(name)
    record = next((n for n in assignment.notebooks if n.name == notebook_name), None)
    cells = {
        cell.metadata.nbgrader.grade_id: cell
        for cell in notebook.cells
        if utils.is_locked(cell) or utils.is_solution(cell) or utils.is_task(cell)
    }
    if record is None:
        record = api.Notebook(name=notebook_name, assignment=assignment)
        db.add(record)
    elif before_removing and {c.name for c in record.grade_cells + record.task_cells} - set(cells):
        before_removing()
    record.kernelspec = json.dumps(notebook.metadata.get("kernelspec", {}))
    db.flush()

    def rows(kind: Any) -> dict[str, Any]:
        return {row.name: row for row in db.query(kind).filter_by(notebook_id=record.id)}

    for kind, is_kind, marks in KINDS:
        existing = rows(kind)
        for cell_id, cell in cells.items():
            if not is_kind(cell):
                continue
            row = existing.pop(cell_id, None)
            if row is None:
                row = kind(id=api.new_uuid(), name=cell_id, notebook_id=record.id)
                db.add(row)
                submitted = db.query(SubmittedNotebook.id).filter_by(notebook_id=record.id)
                with db.no_autoflush:
                    db.add_all(
                        m(cell_id=row.id, notebook_id=n) for (n,) in submitted for m in marks
                    )
            if Grade in marks:
                row.max_score, row.cell_type = float(cell.metadata.nbgrader.points), cell.cell_type
        for row in existing.values():
            for mark in marks:
                db.execute(delete(mark).where(mark.cell_id == row.id))
            db.delete(row)

    existing = rows(api.SourceCell)
    for cell_id, cell in cells.items():
        row = existing.pop(cell_id, None) or api.SourceCell(name=cell_id, notebook_id=record.id)
        row.cell_type, row.source, row.locked = cell.cell_type, cell.source, utils.is_locked(cell)
        row.checksum = cell.metadata.nbgrader.get("checksum")
        db.add(row)
    for row in existing.values():
        db.delete(row)
    db.commit()


class Scores:
    """One assignment's part of the gradebook."""

    def __init__(self, gradebook: Gradebook, name: str) -> None:
        self._db = gradebook.db
        notebook = gradebook.find_notebook(name, name)
        self._assignment, self._notebook = notebook.assignment_id, notebook.id
        tasks = notebook.task_cells
        self._cells = {
            Grade: {cell.id: cell.name for cell in notebook.grade_cells + tasks},
            Comment: {cell.id: cell.name for cell in notebook.solution_cells + tasks},
        }

    def submissions(self, students: Sequence[str]) -> dict[str, SubmittedNotebook]:
        found = (
            self._db.query(SubmittedAssignment.student_id, SubmittedNotebook)
            .join(SubmittedNotebook.assignment)
            .filter(SubmittedAssignment.assignment_id == self._assignment)
            .filter(SubmittedAssignment.student_id.in_(students))
            .filter(SubmittedNotebook.notebook_id == self._notebook)
        )
        return dict(found.all())

    def marks(
        self, kind: Any, submissions: dict[str, SubmittedNotebook]
    ) -> dict[str, dict[str, Any]]:
        """The Grade or Comment rows, by student and cell."""
        cells, owners = self._cells[kind], {n.id: student for student, n in submissions.items()}
        found: dict[str, dict[str, Any]] = {student: {} for student in submissions}
        # The only index starts with the cell. Without it, each query would read the whole table.
        for row in self._db.query(kind).filter(
            kind.cell_id.in_(cells), kind.notebook_id.in_(owners)
        ):
            found[owners[row.notebook_id]][cells[row.cell_id]] = row
        return found

    def save(self, batch: list[Scored], earlier: dict[str, Outcome | None]) -> None:
        """One commit for the batch. Manual marks and comments are never touched."""
        students = [scored.outcome.student for scored in batch]
        submissions = self.submissions(students)
        for scored in batch:
            student = scored.outcome.student
            if student not in submissions and not scored.outcome.ungradable:
                submissions[student] = self._add_submission(student)
        grades, comments = self.marks(Grade, submissions), self.marks(Comment, submissions)
        for scored in batch:
            student, answers = scored.outcome.student, scored.outcome.answers
            before = earlier[student]
            for cell, grade in grades.get(student, {}).items():
                grade.auto_score = scored.scores.get(cell)
                if grade.manual_score is None:
                    grade.needs_manual_grade = grade.auto_score is None
                elif before and before.answers.get(cell) not in (None, answers.get(cell)):
                    grade.needs_manual_grade = True
            for cell, comment in comments.get(student, {}).items():
                comment.auto_comment = NO_RESPONSE if cell in scored.unanswered else None
        self._db.commit()

    def _add_submission(self, student: str) -> SubmittedNotebook:
        db = self._db
        if not db.query(api.Student.id).filter_by(id=student).first():
            db.add(api.Student(id=student))
        keys = {"assignment_id": self._assignment, "student_id": student}
        submission = db.query(SubmittedAssignment).filter_by(**keys).first()
        submission = submission or SubmittedAssignment(id=api.new_uuid(), **keys)
        notebook = SubmittedNotebook(
            id=api.new_uuid(), assignment_id=submission.id, notebook_id=self._notebook
        )
        db.add_all([submission, notebook])
        for kind, cells in self._cells.items():
            db.add_all(kind(id=api.new_uuid(), cell_id=c, notebook_id=notebook.id) for c in cells)
        return notebook
