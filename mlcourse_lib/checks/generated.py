"""Reads and writes checks.json, the generated file that lies beside an assignment's notebook.

It holds the fingerprints of known mistakes, and the headings of the lesson sections that the
checks point to. It only improves the wording of a verdict: no score depends on it.
"""

import json
from dataclasses import asdict, dataclass, field
from functools import lru_cache

CHECKS_FILE = "checks.json"


@dataclass(frozen=True)
class Fingerprints:
    """The fingerprints of one exercise. See `slips`."""

    right: int | None = None
    """The solution's fingerprint."""
    diagnoses: dict[str, list[int]] = field(default_factory=dict)
    """For each diagnosis, the fingerprints of the wrong answers that it describes."""


@dataclass(frozen=True)
class ChecksFile:
    exercises: dict[str, Fingerprints] = field(default_factory=dict)
    sections: dict[str, str] = field(default_factory=dict)
    """Each heading by the id of its cell. It is empty if the lesson has lost that section."""

    def as_bytes(self) -> bytes:
        return (json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n").encode()


@lru_cache(16)
def parse_checks_file(content: bytes) -> ChecksFile:
    """Parse the file. A missing or damaged one counts as empty, so that the checks still run."""
    try:
        stored = json.loads(content)
        exercises = {name: Fingerprints(**entry) for name, entry in stored["exercises"].items()}
        return ChecksFile(exercises, dict(stored["sections"]))
    except (ValueError, LookupError, TypeError, AttributeError):
        return ChecksFile()
