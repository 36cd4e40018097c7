"""Renders one student's answer for the marker, with the outputs and files that go with it."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from mlcourse_lib.grading.present.outline import Part
from mlcourse_lib.grading.present.pictures import Content, picture_type
from mlcourse_lib.grading.present.rendering import environment
from mlcourse_lib.grading.present.work import StudentWork, is_code
from mlcourse_lib.grading.record.outcomes import ExerciseOutcome
from mlcourse_lib.outline import source_of

PDF = "application/pdf"


@dataclass
class PageFiles:
    """The pictures and files that a page refers to. A figure that many have is held once."""

    largest: float = float("inf")
    found: dict[str, tuple[str, Content]] = field(default_factory=dict)

    def address(self, kind: str, content: Content) -> str:
        """Adds a file of this media type, and returns the name by which the page refers to it."""
        # The time is part of a file's name, so that a browser never shows an earlier attempt.
        identity = content
        if isinstance(identity, Path):
            identity = bytes(identity) + b"%d" % identity.stat().st_mtime_ns
        name = f"file-{hashlib.sha256(kind.encode() + identity).hexdigest()[:24]}"
        self.found.setdefault(name, (kind, content))
        return name


def answer_html(
    work: StudentWork, part: Part, files: PageFiles, check: ExerciseOutcome | None
) -> str:
    """Returns the HTML of a student's answer to one part, with the check's verdicts if any."""
    untouched = {slot.released.strip() for slot in part.answers} | {""}
    answer = [cell for cell in work.answer(part) if source_of(cell).strip() not in untouched]
    taken = set(map(id, work.answer(part)))
    added = [cell for cell in work.added if id(cell) not in taken]
    taken |= set(map(id, added))
    sections = {
        "answer": answer,
        "payoffs": [work.cell(slot) for slot in part.payoffs],
        "added": [cell for cell in added if part.graded.is_manual or is_code(cell)],
        "other_answers": [cell for cell in work.own if id(cell) not in taken],
    }
    rendered = {
        title: [work.render(cell, files.address) for cell in cells]
        for title, cells in sections.items()
    }
    in_text = "".join(cell.prose for cells in rendered.values() for cell in cells)
    attached = []
    for name, path in work.files.items():
        kind = PDF if name.lower().endswith(".pdf") else picture_type(name)
        address = None
        if path.stat().st_size <= files.largest:
            address = files.address(kind or "application/octet-stream", path)
        if address is None or address not in in_text:
            attached.append((name, kind if part.graded.is_manual else None, address))
    template = environment().get_template("marking/answer.html.j2")
    return template.render(check=check, attached=attached, **rendered)
