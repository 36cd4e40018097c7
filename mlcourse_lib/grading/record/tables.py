"""The tables that we add to nbgrader's gradebook, so that one backup restores all results."""

from typing import Any

from nbgrader.api import Base
from sqlalchemy import JSON, Column, DateTime, Float, Integer, LargeBinary, String, Text


class StoredOutcome(Base):
    """The verdicts and repairs of one graded submission: an `Outcome`, as JSON."""

    __tablename__ = "mlcourse_outcome"
    assignment: Any = Column(String(128), primary_key=True)
    student: Any = Column(String(128), primary_key=True)
    content: Any = Column(LargeBinary(), nullable=False)


class Provenance(Base):
    """Which answer a Grade was last graded for, and what its manual mark was given for."""

    __tablename__ = "mlcourse_basis"
    id: Any = Column(String(32), primary_key=True)  # the Grade's
    answer: Any = Column(String(64))  # a checksum
    marked_answer: Any = Column(String(64))
    marked_cell: Any = Column(String(128))
    marked_out_of: Any = Column(Float())
    marked_score: Any = Column(Float())
    marker: Any = Column(String(128))
    marked_at: Any = Column(DateTime())


class StoredRubric(Base):
    """The rubric items of one question."""

    __tablename__ = "mlcourse_rubric"
    id: Any = Column(String(32), primary_key=True)  # the cell's
    items: Any = Column(JSON(), nullable=False)
    last_item: Any = Column(Integer(), nullable=False)  # a removed item's id is never used again


class TickedItems(Base):
    """The rubric items that a marker ticked for one Grade."""

    __tablename__ = "mlcourse_ticks"
    id: Any = Column(String(32), primary_key=True)  # the Grade's
    items: Any = Column(JSON(), nullable=False)
    adjustment: Any = Column(Float(), nullable=False)
    score: Any = Column(Float())  # None once a change to the rubric has sent the mark for review


class MarkerNote(Base):
    """What nbgrader cannot store for a Grade: a comment on a check, and who flagged the answer."""

    __tablename__ = "mlcourse_note"
    id: Any = Column(String(32), primary_key=True)  # the Grade's
    reason: Any = Column(Text())
    flagged_by: Any = Column(String(128))


class AppliedChange(Base):
    """The latest version of a marker's `Change` that was applied, so that none is applied twice."""

    __tablename__ = "mlcourse_applied"
    id: Any = Column(String(64), primary_key=True)
    at: Any = Column(Float(), nullable=False)  # a timestamp from the marker's clock
    state: Any = Column(JSON(), nullable=False)
