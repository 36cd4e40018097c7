"""A search of what students receive for what only instructors may see."""

import json
from functools import cache

import nbformat

from mlcourse_lib import layout
from mlcourse_lib.grading.assignment.secrets import secret_lines
from tests.course import ASSIGNMENTS, ROOT


@cache
def all_secrets():
    """Lines of any solution, hidden test or rubric, less the code that the course teaches."""
    sources = [nbformat.read(layout.source_notebook(ROOT, name), 4) for name in ASSIGNMENTS]
    taught = [*ROOT.glob("course/*.ipynb"), *ROOT.glob("mlcourse_lib/models/**/*.py")]
    code = "\n".join(text_of(path.name, path.read_bytes()) for path in taught)
    return {
        line
        for source in sources
        for kind, lines in secret_lines(source).items()
        for line in lines
        if kind == "MARK SCHEME" or line not in code
    }


def text_of(name, content):
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    return content.decode("utf-8", errors="ignore")


def secrets_in(text):
    return {line for line in all_secrets() if line in text}


def secrets_in_archive(archive):
    return {
        (name, line)
        for name in archive.namelist()
        for line in secrets_in(text_of(name, archive.read(name)))
    }
