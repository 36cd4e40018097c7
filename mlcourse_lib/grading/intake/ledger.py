"""What `collect` knows of each student beyond nbgrader's records: grading/received/NAME.json."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.lms.people import Person


@dataclass
class Record:
    person: Person
    lms: str  # whose id `person.key` is
    digest: str = ""  # of the notebook that counts; empty if there is none
    earlier: list[str] = field(default_factory=list)
    time: str = ""  # ISO format; without an offset, it is on the course's clock
    attachment: int = 0
    marked_late: bool = False
    reply_prefix: str = ""
    problem: str = ""  # why nothing could be filed, although something was handed in


@dataclass
class Ledger:
    students: dict[str, Record] = field(default_factory=dict)
    unplaced: list[str] = field(default_factory=list)


def received_folder(root: Path, name: str) -> Path:
    return root / "grading" / "received" / name


def _path(root: Path, name: str) -> Path:
    return received_folder(root, name).with_name(f"{name}.json")


def read_ledger(root: Path, name: str) -> Ledger:
    if not _path(root, name).exists():
        return Ledger()
    stored = json.loads(_path(root, name).read_bytes())
    students = {
        student: Record(**record | {"person": Person(**record["person"])})
        for student, record in stored["students"].items()
    }
    return Ledger(students, stored["unplaced"])


def write_ledger(root: Path, name: str, ledger: Ledger) -> None:
    write_whole(_path(root, name), json.dumps(asdict(ledger), indent=1).encode())
