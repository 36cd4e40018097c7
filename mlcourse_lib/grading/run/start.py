"""Starts the fork server early. This module imports nothing slow, so a command can use it first."""

from mlcourse_lib.grading.run.process import CAN_FORK

if CAN_FORK:
    from mlcourse_lib.grading.run.linux.forking import ForkClient


def warm_up() -> None:
    """Starts the fork server, which loads its libraries while the caller does something else."""
    if CAN_FORK:
        ForkClient.shared()


def why_unconfined() -> str | None:
    """Returns why this system cannot confine students' code, or None if it can."""
    return ForkClient.shared().abilities["cannot_confine"] if CAN_FORK else "that needs Linux"
