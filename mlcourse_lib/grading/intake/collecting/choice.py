"""Which of one student's files counts."""

import re
from datetime import datetime

from mlcourse_lib.grading.intake.collecting.senders import BLACKBOARD, Sender
from mlcourse_lib.grading.intake.collecting.uploads import Upload
from mlcourse_lib.grading.record.deadlines import Term


def candidates(sent: dict[Upload, Sender], term: Term) -> list[Upload]:
    """The notebooks that may be this assignment, with the one that counts first."""

    def rank(upload: Upload) -> tuple[object, ...]:
        sender, content = sent[upload], upload.content
        # Moodle and Canvas date every file by the download, but a student's own zip has real dates.
        dated = not sender.reply_prefix or any(p.endswith(".zip") for p in upload.parts[:-1])
        return (
            content.ours or not content.readable,  # a scratch notebook is no resubmission
            term.utc(sender.time) if sender.time else datetime.min,
            content.readable and not content.untouched,
            sender.attachment,
            upload.modified.replace(second=0, microsecond=0) if dated else datetime.min,
            -content.blanks,
            upload.copy_number,
            upload.modified,
        )

    notebooks = [upload for upload in sent if upload.digest and not upload.content.instead]
    return sorted(notebooks, key=rank, reverse=True)


def imported_modules(
    notebook: Upload, text: bytes, sent: dict[Upload, Sender], term: Term
) -> dict[str, Upload]:
    """The student's own Python files that a notebook imports, by their names without the LMS's."""

    def rank(upload: Upload) -> tuple[object, ...]:
        sender = sent[upload]
        time = term.utc(sender.time) if sender.time else datetime.min
        return time, upload.parts[:-1] == notebook.parts[:-1], sender.attachment

    names = {name.decode() for name in re.findall(rb"(?:import|from) (\w+)", text)}
    return {
        f"{name}.py": upload
        for upload in sorted((upload for upload in sent if upload.module_digest), key=rank)
        for name in names
        if re.fullmatch(rf"(.*(\d|file)_)?{name}(-\d+)?\.py", upload.parts[-1])
    }


def why_none(uploads: list[Upload]) -> str:
    for upload in uploads:
        if upload.problem:
            return f"{upload.parts[-1]} {upload.problem}."
    if others := sorted({upload.content.instead for upload in uploads} - {""}):
        return f"Handed in {' and '.join(others)} instead."
    names = [
        u.parts[-1] for u in uploads if not (u.first_line and BLACKBOARD.fullmatch(u.parts[-1]))
    ]
    return f"Handed in no notebook{', only ' if names else ''}{', '.join(names[:3])}."
