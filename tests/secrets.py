"""A search of what students receive for what only instructors may see."""

import json
import re
from functools import cache

import nbformat

from mlcourse_lib import layout
from mlcourse_lib.grading.assignment.leaks import secret_lines
from tests.course import ASSIGNMENTS, ROOT

COMMON = ("import ", "from ", "check.trying(", "check.hidden(")


@cache
def all_secrets():
    """Lines of any solution, hidden test or rubric, less the code that the course teaches."""
    sources = [nbformat.read(layout.source_notebook(ROOT, name), 4) for name in ASSIGNMENTS]
    taught = [*ROOT.glob("course/*.ipynb"), *ROOT.glob("mlcourse_lib/models/**/*.py")]
    code = "\n".join(text_of(path.name, path.read_bytes()) for path in taught)
    # What is hidden in one assignment may be given openly in another.
    written = "\n".join(cell.source for source in sources for cell in source.cells)
    code += re.sub(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME).*?END \1", "", written, flags=re.S)
    return kept_questions() | {
        line
        for source in sources
        for kind, lines in secret_lines(source).items()
        for line in lines
        if kind == "MARK SCHEME" or not (line in code or line.startswith(COMMON))
    }


def kept_questions():
    """The sentences that only the questions kept for exams have."""
    public = "\n".join(path.read_text("utf-8") for path in ROOT.glob("course/questions/*.py"))
    kept = "\n".join(path.read_text("utf-8") for path in ROOT.glob("solutions/*.questions.py"))
    sentences = re.findall(r'(?<=")[A-Z][a-z]* [a-z ,]{60,}', kept)
    return {sentence for sentence in sentences if sentence not in public}


def text_of(name, content):
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    is_packed = name.endswith((".zip", ".npz", ".png", ".wav"))
    return "" if is_packed else content.decode("utf-8", errors="ignore")


@cache
def secrets_in(text):
    # Most of a handout's bytes are rows of data, in which a line with a space cannot be.
    prose = "\n".join(line for line in text.splitlines() if " " in line)
    return {line for line in all_secrets() if line in (prose if " " in line else text)}


def secrets_in_archive(archive):
    return {
        (name, line)
        for name in archive.namelist()
        for line in secrets_in(text_of(name, archive.read(name)))
    }
