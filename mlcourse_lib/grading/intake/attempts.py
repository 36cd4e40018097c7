"""Which of a student's attempts counts: pure functions of the record."""

from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from mlcourse_lib.grading.intake.ledger import Attempt, Files
from mlcourse_lib.grading.intake.people import BY_HAND
from mlcourse_lib.grading.intake.term import Term


class Version(NamedTuple):
    """A student's work as it stood after one attempt, which replaces only the files it holds."""

    attempt: Attempt
    time: datetime | None
    marked_late: bool
    files: Files

    @property
    def has_notebook(self) -> bool:
        return any(path.endswith(".ipynb") for path in self.files)


Timed = list[tuple[Attempt, datetime | None]]


def history(
    attempts: list[Attempt],
    shown: Mapping[str, datetime],
    superseded: Collection[str],
    term: Term,
    opened: float,
) -> tuple[list[Version], datetime | None]:
    """The versions, oldest first, and the time of any later one that has not been collected.

    `shown` is the time that each of Moodle's worksheets gives for this student, and `opened`
    the first that they give for anyone.
    """
    attempts = sorted(attempts, key=_arrival)
    timed, uncollected = _by_worksheets(
        [attempt for attempt in attempts if attempt.sender.lms == "Moodle"],
        {sheet: term.local(time) for sheet, time in shown.items()},
        opened,
    )
    timed += [(a, a.time and term.local(a.time)) for a in attempts if a.sender.lms != "Moodle"]

    def is_correction(attempt: Attempt, time: datetime | None) -> bool:
        """What the instructor brings by hand, with no time, is meant to replace the LMS's."""
        return attempt.sender.lms == BY_HAND and time is None

    by_clock = all(time or is_correction(attempt, time) for attempt, time in timed)
    timed.sort(
        key=lambda pair: (
            not any(digest in superseded for digest in pair[0].files.values()),
            is_correction(pair[0], pair[1] if by_clock else None),
            pair[1].timestamp() if by_clock and pair[1] else 0,
            pair[0].attachment,
            _arrival(pair[0]),
        )
    )
    versions: list[Version] = []
    for attempt, time in timed:
        before = versions[-1] if versions else Version(attempt, None, False, {})
        new = {
            p: d
            for p, d in attempt.files.items()
            if not (p in attempt.doubtful and p in before.files)
        }
        version = Version(attempt, time, attempt.marked_late, _overlay(before.files, new))
        if attempt.problem and is_correction(attempt, time):  # the notebook is as late as it was
            version = before._replace(attempt=attempt, files=version.files)
        versions.append(version)
    return versions, uncollected


def _overlay(old: Files, new: Files) -> Files:
    """A path cannot be both a file and a folder."""
    files = old | new
    folders = {path[:i] for path in files for i, letter in enumerate(path) if letter == "/"}
    return {path: digest for path, digest in files.items() if path not in folders}


def _arrival(attempt: Attempt) -> tuple[object, ...]:
    return (
        attempt.dated,
        min(attempt.downloads, default=(0, ""))[0],
        sorted(attempt.received.items()),
    )


def _by_worksheets(
    attempts: list[Attempt], shown: dict[str, datetime], opened: float
) -> tuple[Timed, datetime | None]:
    """Gives each time to the attempt that it is the time of.

    Moodle's download has no times, and its worksheet has only the last. Either may be the older.
    """
    times: list[dict[float, datetime]] = [{} for _ in attempts]  # by download
    uncollected, moments = None, sorted(set(shown.values()))

    def may_hold(saved: float, time: datetime) -> bool:
        """A file's date from before anyone had handed in is no date of a download."""
        return not opened <= saved < time.timestamp()

    for time in moments if attempts else []:
        claims = [
            (own, saved)
            for own, attempt in zip(times, attempts, strict=True)
            for saved, sheet in sorted(attempt.downloads)
            if shown.get(sheet) == time and may_hold(saved, time)
        ]
        if time == moments[-1] and not (claims and times[-1]):
            # The last time of all is that of the last attempt, whichever worksheet came with it.
            ends = [max(map(datetime.timestamp, own.values()), default=0) for own in times]
            last = ends.index(max(ends)) if times[-1] else -1
            if may_hold(saved := max(attempts[last].downloads)[0], time):
                claims.append((times[last], saved))
            uncollected = None if claims else time
        if claims:
            own, saved = next((claim for claim in claims if not claim[0]), claims[-1])
            own[saved] = time
    timed: Timed = []
    for own, attempt in zip(times, attempts, strict=True):
        paired = ((saved, shown[sheet]) for saved, sheet in attempt.downloads if sheet in shown)
        stale = max((time for saved, time in paired if may_hold(saved, time)), default=None)
        timed += [(attempt, time) for time in own.values() or [stale]]
    return timed, uncollected


Lateness = Callable[[Version], tuple[float, bool]]  # the share that is lost, and whether it is late


def contenders(versions: list[Version], lateness: Lateness) -> list[Version]:
    """The last version that came on time, then the last at each price of lateness, if it is new."""
    last = {lateness(version): version for version in versions if version.has_notebook}
    distinct: list[Version] = []
    for _, version in sorted(last.items()):
        if all(version.files != other.files for other in distinct):
            distinct.append(version)
    return distinct


def best(rivals: list[Version], lateness: Lateness, scores: list[float | None]) -> Version:
    """A late attempt counts only where its automatic score, less the penalty, is no lower."""

    def worth(index: int) -> tuple[float, float, int]:
        score, share = scores[index], lateness(rivals[index])[0]
        return -1 if score is None else round(score * (1 - share), 9), -share, index

    return rivals[max(range(len(rivals)), key=worth)]
