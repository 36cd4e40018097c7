"""Reads a download once, setting its notebooks aside on disk so that memory stays small."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from mlcourse_lib.grading.intake.collecting.archive import File
from mlcourse_lib.grading.intake.collecting.notebooks import Content, Recogniser


@dataclass(frozen=True)
class Upload:
    parts: tuple[str, ...]
    modified: datetime
    problem: str = ""
    digest: str = ""  # of a notebook, whose bytes are in the spool under this name
    content: Content = Content()
    module_digest: str = ""  # likewise, of a Python file
    first_line: str = ""  # of a text file: Blackboard's receipt, or nbgrader's timestamp

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def copy_number(self) -> int:
        """2 for `name (2).ipynb`, `name-2.ipynb` or `name_v2.ipynb`."""
        match = re.search(r"(\d+)\)?\.ipynb$", self.parts[-1])
        return int(match[1]) if match else 0


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def read_uploads(files: Iterable[File], recognise: Recogniser, spool: Path) -> list[Upload]:
    uploads = []
    for file in files:
        data = file.data or b""
        content = recognise(data)
        named_notebook = file.data is not None and file.parts[-1].casefold().endswith(".ipynb")
        if content.readable or named_notebook:
            digest = digest_of(data)
            (spool / digest).write_bytes(data)
            uploads.append(Upload(file.parts, file.modified, digest=digest, content=content))
        elif file.data is not None and file.parts[-1].endswith(".py"):
            (spool / digest_of(data)).write_bytes(data)
            uploads.append(Upload(file.parts, file.modified, module_digest=digest_of(data)))
        else:
            line = data[:300].decode("utf-8-sig", "replace").partition("\n")[0].strip()
            uploads.append(Upload(file.parts, file.modified, file.problem, first_line=line))
    return uploads
