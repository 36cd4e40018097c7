"""Searches a release for solutions, hidden tests, rubrics and sealed rows."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from mlcourse_lib.checks.generated import CHECKS_FILE
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.markers import MARKERS, REGION, REGIONS, where
from mlcourse_lib.grading.assignment.model import Assignment, Node, Notebook, flags_of
from mlcourse_lib.grading.assignment.source import SHARED_FOLDER, TEST_TEMPLATES

RUBRIC_HEADING = re.compile(r"[\W_]*(rubric|model answer|mark(ing)? scheme)[*_ ]*([:.(]|$)", re.I)
DATA_SUFFIXES = {
    *(".csv", ".tsv", ".npy", ".npz", ".parquet", ".db", ".sqlite", ".sqlite3"),
    *(".png", ".jpg", ".jpeg", ".svg"),
}
SUSPECT_NAME = re.compile(r"solution|answer|rubric|hidden|mark.?scheme", re.IGNORECASE)
# Shorter rows, such as a lone label, recur by chance.
SHORTEST_ROW = 16
# Shorter lines, such as `return w`, turn up anywhere by chance.
SHORTEST_LINE = 30
PLACEHOLDERS = ("YOUR ANSWER HERE", "raise NotImplementedError()")


def leaks_in(assignment: Assignment, found: dict[str, bytes]) -> Iterator[str]:
    """Yield a sentence for each leak. `found` is every file in the source folder."""
    texts = {
        f"{n.name}.ipynb": "\n".join(s.released for s in n.slots) for n in assignment.notebooks
    }
    graded = [n for n in assignment.notebooks if any(flags_of(slot.cell) for slot in n.slots)]
    public = "\n".join(texts[f"{notebook.name}.ipynb"] for notebook in graded)
    secrets = {line for n in graded for line in _secret_lines(n) if line not in public}
    for notebook in assignment.notebooks:
        file = f"{notebook.name}.ipynb"
        yield from (f"{file}, {fault}" for fault in _cell_faults(notebook))
        if notebook not in graded and any(line in texts[file] for line in secrets):
            yield f"{file} may give away answers. Move it out of {assignment.name}/."

    beside = {
        p: _file_text(p, data) for p, data in (found | assignment.files).items() if p not in texts
    }
    modules = [text for path, text in beside.items() if path.endswith(".py")]
    wanted = "\n".join([*texts.values(), *modules])
    for path, text in beside.items():
        if fault := _file_fault(PurePosixPath(path), text, secrets, wanted, assignment.name):
            yield fault

    for name, content in assignment.sealed.items():
        rows = {row.strip() for row in _file_text(name, content).splitlines()[1:]}
        rows = {row for row in rows if len(row) >= SHORTEST_ROW}
        for path, text in (texts | beside).items():
            if path in texts:
                shared = sum(row in text for row in rows)
            else:
                shared = len(rows.intersection(map(str.strip, text.splitlines())))
            if shared or found.get(path) == content:
                yield (
                    f"{path} holds {shared or 'all'} of the rows of {name}, which is sealed. "
                    "If your table has duplicate rows, drop them before you split it."
                )


def _file_text(path: str, content: bytes) -> str:
    """Decode a file as text, unpacking it first if it is a .gz file."""
    try:
        unpacked = gzip.decompress(content) if path.endswith(".gz") else content
    except (OSError, EOFError, zlib.error):
        raise CourseError(f"{path} is damaged, or is no gzip file. Compress it again.") from None
    return unpacked.decode(errors="replace")


def secret_lines(notebook: Node) -> dict[str, set[str]]:
    """List the long lines of solutions, hidden tests and rubrics that stand nowhere in public."""
    found: dict[str, set[str]] = {kind: set() for kind in REGIONS}
    public = ""
    for cell in notebook["cells"]:
        regions = REGION.findall(cell["source"])
        if flags_of(cell).get("solution") and "BEGIN SOLUTION" not in cell["source"]:
            regions.append(("MARK SCHEME" if regions else "SOLUTION", cell["source"]))
        else:
            public += REGION.sub("", cell["source"])
        for kind, text in regions:
            found[kind] |= {line.strip() for line in text.splitlines()}
    return {
        kind: {line for line in lines if len(line) >= SHORTEST_LINE and line not in public}
        for kind, lines in found.items()
    }


def _secret_lines(notebook: Notebook) -> set[str]:
    """Return all of a notebook's secret lines, of whichever kind."""
    cells = [slot.cell | {"source": slot.solution} for slot in notebook.slots]
    return set().union(*secret_lines({"cells": cells}).values())


def _file_fault(
    path: PurePosixPath, text: str, secrets: set[str], wanted: str, name: str
) -> str | None:
    """Refuse a file unless it is data, lies in files/, or is named in what students get."""
    called = [path.name, *(f"{folder}/" for folder in path.parts[:-1])]
    is_named = any(word in wanted for word in called) or (
        path.suffix == ".py"
        and any(
            re.search(rf"(import|from) [\w., ]*\b{re.escape(module)}\b", wanted)
            for module in (path.stem, *path.parts[:-1])
        )
    )
    if (
        re.search(r"\.ipynb|\.sealed", path.name)
        or (SUSPECT_NAME.search(str(path)) and path.name not in wanted)
        or any(secret in text for secret in (*MARKERS, *secrets))
    ):
        return f"{path} may give away answers. Move it out of {name}/."
    is_data = DATA_SUFFIXES.intersection(map(str.lower, path.suffixes))
    if (
        is_named
        or is_data
        or str(path) == CHECKS_FILE
        or path.parts[0] in (SHARED_FOLDER, TEST_TEMPLATES)
    ):
        return None
    return (
        f"{path} would go to students. Move it out of {name}/, "
        f"or into {SHARED_FOLDER}/ if it should."
    )


def _cell_faults(notebook: Notebook) -> Iterator[str]:
    """Find rubrics, answers and pictures that remain in the students' notebook."""
    answers = {
        _without_markers(slot.solution): where(number, slot.cell)
        for number, slot in enumerate(notebook.slots, start=1)
        if flags_of(slot.cell).get("solution") and _has_answer(slot.solution)
    }
    for number, cell in enumerate(notebook.released["cells"], start=1):
        place = where(number, cell)
        if cell.cell_type != "code" and any(map(RUBRIC_HEADING.match, cell.source.splitlines())):
            yield f"{place}: a rubric or model answer stands outside the solution markers."
        for attachment in cell.get("attachments", {}):
            if f"attachment:{attachment}" not in cell.source:
                yield f"{place}: the picture {attachment} is attached to text that students lose."
        copied = _without_markers(cell.source)
        if copied and copied in answers and not flags_of(cell).get("solution"):
            yield f"{place} is a copy of the solution in {answers[copied]}."


def _has_answer(source: str) -> bool:
    """Whether an answer cell holds more than comments and nbgrader's placeholders."""
    lines = {line.strip() for line in source.splitlines()} - {"", *PLACEHOLDERS}
    return not all(line.startswith("#") for line in lines)


def _without_markers(text: str) -> str:
    """Return a cell's text without marker lines and white space, for comparing."""
    lines = (line for line in text.splitlines() if not any(m in line for m in MARKERS))
    return "".join("".join(lines).split())
