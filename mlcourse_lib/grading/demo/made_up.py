"""A made-up class's Moodle download and grading worksheet, with the mess that real ones have."""

import csv
import io
import json
import random
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

from mlcourse_lib.grading.assignment.model import Kind, kind_of
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.standard.answers import MadeUpAnswer

CLASS_SIZE = 24
DUE = datetime(2027, 2, 1, 23, 59)
HOURS_LATE = {11: 5, 12: 30, 13: 40}
TERM = """\
timezone = "Europe/London"

[due]
{name} = "{due:%Y-%m-%d %H:%M}"

[late]
percent_per_day = 10

[extensions.{name}]
"student13@example.edu" = "2 days"
"""
WORKSHEET_HEADER = (
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
    "Feedback comments",
)


class MadeUpClass:
    """Student 1 gets all right, student 2 hands in the blank, and the others fall between."""

    def __init__(self, root: Path, name: str, answers: list[MadeUpAnswer]) -> None:
        self.root, self.name, self.answers = root, name, answers
        self.sources = read_assignment(root / "solutions" / name).notebooks

    def notebook(self, number: int, which: int = 0) -> bytes:
        """Returns made-up student `number`'s copy of the assignment's notebook `which`."""
        rng, source = random.Random(number), self.sources[which]
        skill = 1.0 if number == 1 else rng.uniform(0.45, 1.0)
        cells = [dict(cell) for cell in source.released["cells"]]
        for cell, slot in zip(cells, source.slots, strict=True):
            if number == 2 or rng.random() > skill**0.2:
                continue
            if slot.kind is Kind.WRITTEN:
                cell["source"] = f"A made-up answer by made-up student {number}."
            elif slot.kind is Kind.ANSWER:
                right = rng.random() < skill
                known = [a for a in self.answers if (a.exercise, a.is_right) == (slot.id, right)]
                if known:  # some mistakes are far more popular than others
                    weights = [4.0**-rank for rank in range(len(known))]
                    cell["source"] = rng.choices(known, weights)[0].source
                elif right:
                    cell["source"] = slot.solution
                else:
                    cell["source"] = slot.released.replace(
                        "raise NotImplementedError()", "return 0"
                    )
        if number == 7:  # the checks are deleted, and an editor has dropped nbgrader's metadata
            cells = [cell | {"metadata": {}} for cell in cells if kind_of(cell) is not Kind.TEST]
        return json.dumps({**source.released, "cells": cells}, indent=1).encode()

    def files(self, number: int) -> dict[str, bytes]:
        """Returns what made-up student `number` uploads, by file name."""
        file, work = f"{self.name}.ipynb", self.notebook(number)
        match number:
            case 3:
                return {"homework FINAL (2).ipynb": work}
            case 4:
                inside = {f"week 1/{file}": work, f"__MACOSX/week 1/._{file}": b"\0"}
                checkpoint = f"week 1/.ipynb_checkpoints/{self.name}-checkpoint.ipynb"
                return {"week 1.zip": zipped(inside | {checkpoint: self.notebook(2)})}
            case 5:
                return {file: self.notebook(2), f"{self.name} (1).ipynb": work}
            case 6:
                return {file: work[: len(work) // 2]}
            case 8:
                lesson = self.root / "course" / file
                return {file: lesson.read_bytes()} if lesson.exists() else {"photo.jpg": b""}
            case 9:
                return {}
        return {f"{n.name}.ipynb": self.notebook(number, i) for i, n in enumerate(self.sources)}

    def write(self, download: Path, worksheet: Path, size: int = CLASS_SIZE) -> None:
        """Writes the class's Moodle download and its grading worksheet."""
        files: dict[str, bytes] = {}
        with worksheet.open("w", encoding="utf-8-sig", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(WORKSHEET_HEADER)
            for number in range(1, size + 1):
                name = {14: "Démo Twin", 15: "Démo Twin"}.get(number, f"Demo Student {number:02}")
                folder, uploaded = (
                    f"{name}_{7000 + number}_assignsubmission_file",
                    self.files(number),
                )
                files |= {f"{folder}/{file}": data for file, data in uploaded.items()}
                time = DUE + timedelta(
                    hours=HOURS_LATE.get(number, 0), minutes=-13 * (number % 500)
                )
                status, when = "No submission", "-"
                if uploaded:
                    status, when = "Submitted for grading", f"{time:%A, %d %B %Y, %I:%M %p}"
                person = (f"Participant {7000 + number}", name, f"student{number:02}@example.edu")
                writer.writerow([*person, status, "", "100.00", "Yes", when, "-", ""])
        download.write_bytes(zipped(files))


def zipped(files: dict[str, bytes]) -> bytes:
    """Returns the bytes of a zip that holds these files."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()
