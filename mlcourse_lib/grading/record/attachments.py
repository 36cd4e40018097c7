"""Documents and pictures that a student hands in, which count as part of every written answer."""

import hashlib
from collections.abc import Mapping

from mlcourse_lib.grading.assignment.model import Assignment
from mlcourse_lib.grading.intake.rebuilding.submission import is_document

OFFICE_FILES = (".doc", ".docx", ".odt", ".rtf", ".pages", ".pptx")
TEXT_CHECKSUM_LENGTH = 48


def attachments_digest(assignment: Assignment, files: Mapping[str, bytes]) -> str:
    """Returns a short digest of the student's own documents and pictures, or "" if there are none.

    File names are ignored, because an LMS renames a file that is handed in again.
    """
    digests = {
        hashlib.sha256(content).digest()
        for name, content in files.items()
        if (is_document(name) or name.lower().endswith(OFFICE_FILES))
        and content not in assignment.files.values()
    }
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16] if digests else ""
