"""Orders a student's attempts, gives each its time, and picks the one that counts."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple

from mlcourse_lib.grading.intake.ledger import Attempt, Digests
from mlcourse_lib.grading.intake.people import BY_HAND

TimedAttempts = list[tuple[Attempt, datetime | None]]


class Version(NamedTuple):
    """A student's work as it stood after one attempt, which replaces only the files it holds."""

    attempt: Attempt
    time: datetime | None
    marked_late: bool
    files: Digests
    is_gradable: bool


Lateness = Callable[[Version], tuple[float, bool]]  # the share that is lost, and whether it is late


def moodle_times(
    attempts: list[Attempt],
    shown: Mapping[str, datetime],
    first_hand_in: float,
    is_penalised: Callable[[datetime], bool],
) -> tuple[TimedAttempts, datetime | None]:
    """Gives one student's Moodle attempts the times in the worksheets collected with them.

    `shown` is the student's time in each worksheet. Also returns the latest of those times if
    no attempt has it: the student has then resubmitted since the last download.
    """

    def may_hold(saved: float, time: datetime) -> bool:
        """Whether a download may hold work of that time. Dates before any hand-in say nothing."""
        return not first_hand_in <= saved < time.timestamp()

    def times_of(attempt: Attempt) -> set[datetime]:
        """The earliest time that came with each download: a newer worksheet makes no zip newer."""
        earliest: dict[object, datetime] = {}
        for saved, worksheet, download in attempt.downloads:
            if (time := shown.get(worksheet)) and may_hold(saved, time):
                earliest[download or saved] = min(time, earliest.get(download or saved, time))
        return set(earliest.values())

    attempts = sorted(attempts, key=lambda attempt: attempt.dated)
    times = [times_of(attempt) for attempt in attempts]
    timed: TimedAttempts = []
    for attempt, own in zip(attempts, times, strict=True):
        unshared = own.difference(*(other for other in times if other is not own))
        timed += [(attempt, time) for time in sorted(unshared)]
        if not unshared:
            timed.append((attempt, max(own, default=None)))
    latest = max(shown.values(), default=None)
    if not (timed and latest) or latest in [time for _, time in timed]:
        return timed, None
    # Work that came with no worksheet takes a later worksheet's time only if that costs nothing.
    last, time = timed[-1]
    if time is None and may_hold(max(last.downloads).saved, latest) and not is_penalised(latest):
        return [*timed[:-1], (last, latest)], None
    return timed, latest


def history(timed: TimedAttempts) -> list[Version]:
    """Returns the work as it stood after each attempt, oldest first. Corrections come last."""
    by_clock = all(time or attempt.sender.lms == BY_HAND for attempt, time in timed)

    def order(pair: tuple[Attempt, datetime | None]) -> tuple[object, ...]:
        """Sorts by time if all times are known, and else by upload number and the files' dates."""
        attempt, time = pair
        moment = time.timestamp() if by_clock and time else 0
        is_correction = attempt.sender.lms == BY_HAND and not moment
        first_saved = min((delivery.saved for delivery in attempt.downloads), default=0)
        return is_correction, moment, attempt.attachment, attempt.dated, first_saved

    versions: list[Version] = []
    for attempt, time in sorted(timed, key=order):
        before = versions[-1] if versions else Version(attempt, None, False, {}, False)
        files = before.files | attempt.files
        files |= {path: before.files[path] for path in attempt.doubtful if path in before.files}
        # A path cannot be both a file and a folder.
        folders = {path[:i] for path in files for i, letter in enumerate(path) if letter == "/"}
        files = {path: digest for path, digest in files.items() if path not in folders}
        marked_late = attempt.marked_late
        if attempt.mends or (attempt.problem and attempt.sender.lms == BY_HAND and not time):
            mended = next((v for v in versions if v.attempt.id == attempt.mends), before)
            time, marked_late = mended.time, mended.marked_late
        is_gradable = before.is_gradable or not attempt.problem
        versions.append(Version(attempt, time, marked_late, files, is_gradable))
    return versions


def candidates(versions: list[Version], lateness: Lateness) -> list[Version]:
    """Returns the versions that may count: the last on time, then the last at each penalty."""
    last = {lateness(version): version for version in versions if version.is_gradable}
    distinct: list[Version] = []
    for _, version in sorted(last.items()):
        if all(version.files != other.files for other in distinct):
            distinct.append(version)
    return distinct


def best(versions: list[Version], lateness: Lateness, scores: list[float | None]) -> Version:
    """Returns the version with the highest automatic score after its late penalty."""

    def rank(index: int) -> tuple[float, float, int]:
        """Prefers the higher score after the penalty, then the smaller penalty, then the later."""
        score, share = scores[index], lateness(versions[index])[0]
        return -1 if score is None else round(score * (1 - share), 9), -share, index

    return versions[max(range(len(versions)), key=rank)]
