"""What a command can set going before it has imported anything slow."""

from mlcourse_lib.grading.run.process import CAN_FORK

if CAN_FORK:
    from mlcourse_lib.grading.run.linux.forking import WarmProcess


def warm_up() -> None:
    """Have the warm process start while the caller does something else."""
    if CAN_FORK:
        WarmProcess.shared()


def why_unconfined() -> str | None:
    """What keeps this system from confining students' code, if anything does."""
    return WarmProcess.shared().greeting["cannot_confine"] if CAN_FORK else "that needs Linux"
