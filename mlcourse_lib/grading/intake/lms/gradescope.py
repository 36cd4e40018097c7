"""Gradescope's export of submissions. It has no grade file."""

import re

import yaml

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.lms.download import Download, Origin, Origins
from mlcourse_lib.grading.intake.people import Person

FOLDER = re.compile(r"submission_\d+(?P<file>)")


def read_download(download: Download) -> Origins:
    """Reads the submitters and time of each `submission_ID` folder from submission_metadata.yml."""
    indexes = [u for u in download.uploads if u.parts[-1] == "submission_metadata.yml"]
    index = min(indexes, key=lambda upload: len(upload.parts), default=None)
    if index is None or any(FOLDER.fullmatch(part) for part in index.parts):
        return {}
    origins = {}
    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # strings only: 007 stays 007
        about = yaml.load(index.read(), loader)
        for upload, match, path in download.matches(FOLDER):
            if entry := about.get(match[0]):
                people = tuple(map(_submitter, entry[":submitters"]))
                origins[upload] = Origin(people, path, download.time(entry[":created_at"], index))
    except (yaml.YAMLError, LookupError, TypeError, AttributeError):
        raise CourseError(f"{'/'.join(index.parts)} is damaged. Download it again.") from None
    return origins


def _submitter(about: dict[str, str]) -> Person:
    """Reads a person from one entry under `:submitters` in Gradescope's metadata."""
    email = about[":email"]
    return Person("Gradescope", email, about[":name"], email, number=about.get(":sid", ""))
