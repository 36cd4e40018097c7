"""Plays random terms against a simple model of who should get what."""

import math
import os
import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import nbformat
import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from mlcourse_lib.grading.batch import grade_class
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.intake.collecting.collect import collect
from mlcourse_lib.grading.record.backups import back_up_gradebook
from tests.grading.term.steps import (
    TERM,
    downloaded,
    exported,
    kept,
    moodle,
    saved,
    standings,
    worksheet,
)
from tests.grading.term.tiny import (
    NAME,
    RIGHT,
    SQUARES,
    filed,
    mark,
    set_term,
    work,
    write_notebook,
)

DUE = datetime(2027, 2, 1, 23, 59, 59, tzinfo=UTC)
KEYS = {"ann@x.edu": 1, "bob@x.edu": 2, "cy@x.edu": 3}
students = st.sampled_from(list(KEYS))
works = st.tuples(st.sampled_from([SQUARES, RIGHT]), st.sampled_from(["One.", "Two."]))
kills = st.none() | st.integers(0, 9)


class Sent(NamedTuple):
    number: int
    student: str
    work: tuple[str, str]
    time: datetime | None  # for an email, that of the work which it mends
    is_email: bool = False


class Killed(BaseException):
    pass


class Model:
    """Knows nothing of files."""

    def __init__(self, lms):
        self.lms, self.out_of = lms, 4
        self.received, self.extended, self.marks = set(), set(), {}

    def lateness(self, sent):
        if sent.time is None or self.lms == "Canvas":  # which says only whether it was late
            return 0, bool(sent.time and sent.time > DUE)
        late = sent.time - DUE - timedelta(days=sent.student in self.extended)
        days = max(0, math.ceil(late / timedelta(days=1)))
        return min(1, days / 10), days > 0

    def counting(self, student):
        own = sorted(
            (s for s in self.received if s.student == student), key=lambda s: (s.is_email, s.number)
        )
        rivals = {}
        for _, sent in sorted({self.lateness(sent): sent for sent in own}.items()):
            rivals.setdefault(sent.work, sent)

        def worth(sent):
            share, is_late = self.lateness(sent)
            return (sent.work[0] == RIGHT) * (1 - share), -share, is_late

        return max(rivals.values(), key=worth, default=None)

    def score(self, student):
        sent, (points, *given_for) = self.counting(student), self.marks.get(student, (0,))
        if sent is None or given_for != [sent.work[1], self.out_of]:
            return None
        return round((6 * (sent.work[0] == RIGHT) + points) * (1 - self.lateness(sent)[0]), 6)


class Term(RuleBasedStateMachine):
    def __init__(self, released, folder, lms):
        super().__init__()
        os.chdir(shutil.copytree(released, folder))
        self.course, self.lms, self.model = open_course(folder), lms, Model(lms)
        self.now, self.numbers = DUE - timedelta(hours=4, seconds=59), count(1)
        self.in_lms, self.downloads, self.backups = [], [], []
        self.is_graded = False
        set_term(self.course, TERM)

    def notebook(self, sent):
        return work(self.course, *sent.work)

    def attempt(self, step, kill):
        """Runs a command. If it is killed just before one of its writes, runs it again."""
        replace, writes = Path.replace, count()

        def replace_or_die(draft, target):
            if next(writes) == kill:
                raise Killed
            return replace(draft, target)

        with suppress(Killed), patch.object(Path, "replace", replace_or_die):
            return step()
        final = {student: standing.score for student, standing in standings(self.course).items()}
        step()
        return final

    def check(self):
        for student, standing in standings(self.course).items():
            score = None if standing.score is None else round(standing.score, 6)
            assert score == self.model.score(student) or (score is None and not self.is_graded)
        if self.is_graded:
            counting = {student: self.model.counting(student) for student in KEYS}
            assert filed(self.course) == {s: self.notebook(c) for s, c in counting.items() if c}

    @initialize(first=works, late=works)
    def begin(self, first, late):
        """Every term has marks to go stale, and a late attempt to weigh against right work."""
        self.hand_in("ann@x.edu", (RIGHT, "Two."), 1)
        self.hand_in("bob@x.edu", first, 1)
        self.collect(0, None)
        self.grade(None)
        self.mark([1, 2, 3])
        self.resubmit("ann@x.edu", late, 11, None)

    @rule(student=students, own=works, hours=st.sampled_from([11, 1, 25]))
    def hand_in(self, student, own, hours):
        """The instructor downloads after each, but need not collect that."""
        self.now += timedelta(hours=hours)
        self.in_lms.append(Sent(number := next(self.numbers), student, own, self.now))
        last = {sent.student: sent for sent in self.in_lms}
        shown = list(self.in_lms if self.lms == "Blackboard" else last.values())
        paths = {
            "Moodle": lambda s: moodle(f"{s.student[:-6]} Lee", KEYS[s.student]),
            "Canvas": lambda s: (
                f"{s.student[0]}{'_LATE' * (s.time > DUE)}_{KEYS[s.student]}_{s.number}_a.ipynb"
            ),
            "Blackboard": lambda s: f"HW_{s.student}_attempt_{s.time:%Y-%m-%d-%H-%M-%S}_a.ipynb",
        }
        download = saved(
            f"{number}.zip", downloaded({paths[self.lms](s): self.notebook(s) for s in shown})
        )
        os.utime(download, (0, self.now.timestamp() + 60))
        times = {student: f"{sent.time:%Y-%m-%d %H:%M}" for student, sent in last.items()}
        rosters = {
            "Moodle": worksheet(
                *((k, f"{s[:-6]} Lee", times.get(s, "-")) for s, k in KEYS.items())
            ),
            "Canvas": "ID,SIS Login ID\n" + "".join(f"{k},{s}\n" for s, k in KEYS.items()),
            "Blackboard": "\n".join(["username", *KEYS]),
        }
        self.downloads.insert(0, (download, saved(f"{number}.csv", rosters[self.lms]), shown))

    def take(self, download, roster, sent, kill):
        before = {student: self.model.score(student) for student in KEYS}
        self.model.received.update(sent)
        meanwhile = self.attempt(lambda: collect(self.course, NAME, download, roster), kill)
        for student, score in meanwhile.items() if isinstance(meanwhile, dict) else ():
            assert score is None or round(score, 6) in (before[student], self.model.score(student))
        self.is_graded = False
        assert {self.notebook(sent) for sent in self.model.received} <= kept(self.course)
        self.check()

    @rule(age=st.integers(0, 3), kill=kills)
    def collect(self, age, kill):
        self.take(*self.downloads[min(age, len(self.downloads) - 1)], kill)

    @rule(student=students, own=works, hours=st.sampled_from([11, 1, 25]), kill=kills)
    def resubmit(self, student, own, hours, kill):
        self.hand_in(student, own, hours)
        self.collect(0, kill)
        self.grade(kill)

    @rule(student=st.sampled_from(list(KEYS)[1:]), own=works, kill=kills)
    def email(self, student, own, kill):
        earlier = [s for s in self.model.received if s.student == student]
        mended = max(earlier, key=lambda s: (s.is_email, s.number), default=None)
        sent = Sent(next(self.numbers), student, own, mended and mended.time, is_email=True)
        download = saved(
            "email.zip", downloaded({f"{student}/{sent.number}.ipynb": self.notebook(sent)})
        )
        os.utime(download, (0, sent.number))
        self.take(download, None, [sent], kill)

    @rule(kill=kills)
    def grade(self, kill):
        meanwhile = self.attempt(lambda: grade_class(self.course, NAME, jobs=1), kill)
        for student, score in meanwhile.items() if isinstance(meanwhile, dict) else ():
            assert score is None or round(score, 6) == self.model.score(student)
        self.is_graded = True
        self.check()

    @precondition(lambda self: self.is_graded)
    @rule(points=st.lists(st.integers(0, 3), min_size=3, max_size=3))
    def mark(self, points):
        for student, own in zip(KEYS, points, strict=True):
            if (sent := self.model.counting(student)) and self.model.score(student) is None:
                mark(self.course, student, own)
                self.model.marks[student] = (own, sent.work[1], self.model.out_of)
        self.backups.append((back_up_gradebook(self.course, keep=True), dict(self.model.marks)))
        self.check()

    @rule(student=students)
    def change_an_extension(self, student):
        self.model.extended ^= {student}
        lines = (f'extensions.{NAME}."{s}" = "1 day"\n' for s in self.model.extended)
        set_term(self.course, TERM + "".join(lines))
        self.is_graded = False
        self.check()

    @rule()
    def change_the_questions_points(self):
        cells = nbformat.read(self.course.source(NAME), 4).cells
        self.model.out_of = cells[-1].metadata.nbgrader.points = 12 - self.model.out_of
        write_notebook(self.course.source(NAME), cells)
        self.is_graded = False
        self.check()

    @rule(age=st.integers(0, 3))
    def restore(self, age):
        backup, marks = self.backups[-1 - age % len(self.backups)]
        shutil.copy(backup, "grading/gradebook.db")
        self.model.marks, self.is_graded = dict(marks), False
        self.check()

    @rule()
    def export(self):
        self.grade(None)
        self.mark([3, 2, 1])
        rows = exported(self.course)
        assert {s: float(rows[s]["score"]) if rows[s]["score"] else None for s in KEYS} == {
            student: self.model.score(student) for student in KEYS
        }


@pytest.mark.parametrize("lms", ["Moodle", "Canvas", "Blackboard"])
@pytest.mark.parametrize("terms", [2, pytest.param(8, marks=pytest.mark.slow)])
def test_a_random_term(released_root, tmp_path, monkeypatch, lms, terms):
    monkeypatch.chdir(tmp_path)
    folders = count()
    run_state_machine_as_test(
        seed(terms + len(lms))(lambda: Term(released_root, tmp_path / str(next(folders)), lms)),
        settings=settings(
            max_examples=terms,
            stateful_step_count=16,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
