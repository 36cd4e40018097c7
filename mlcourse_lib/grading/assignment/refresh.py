"""Brings up to date what a source notebook repeats from elsewhere, and finds broken references.

An exercise's points are set in its check cell's nbgrader metadata, and a section's heading in the
lesson. The copies are written into solutions/, so that plain nbgrader releases the same files.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import nbformat

from mlcourse_lib import layout, outline
from mlcourse_lib.checks.generated import CHECKS_FILE, ChecksFile, parse_checks_file
from mlcourse_lib.checks.notebook import EXERCISE_NAME
from mlcourse_lib.grading.assignment.model import Kind, Node, flags_of, kind_of, points_of
from mlcourse_lib.grading.assignment.source import read_notebook
from mlcourse_lib.grading.files import write_whole

POINTS_IN_HEADING = re.compile(r"\([\d.]+ points?(?=[),])")
POINTS_IN_CHECK = re.compile(r"(@exercise\([^@]*?\bpoints=)[\d.]+")
PARTIAL_CREDIT = re.compile(r"check\.(part|edges)\(|\bedges=|Challenge\(")
CELL_ID = re.compile(r"[\w-]+")
SECTION = re.compile(r"""@exercise\([^@]*?\bsection=(["'])(.+?)\1""")


@dataclass
class Refresh:
    """What must change in an assignment's source to bring it up to date."""

    changed: dict[Path, bytes] = field(default_factory=dict)
    """The new content of each file of solutions/ that is out of date."""
    broken: list[str] = field(default_factory=list)
    """A sentence for each reference to an exercise or a section that is gone."""
    new_points: list[str] = field(default_factory=list)
    """A sentence for each section in whose heading or check the points are rewritten."""


def refresh_source(root: Path, name: str) -> Refresh:
    """Write the files that are out of date, and return what changed and what is broken."""
    refresh = plan_refresh(root, name)
    for path, content in refresh.changed.items():
        write_whole(path, content)
    return refresh


def plan_refresh(root: Path, name: str) -> Refresh:
    """Work out what `refresh_source` would do. Only a notebook with `@exercise` is affected."""
    path, refresh = layout.source_notebook(root, name), Refresh()
    if not path.is_file() or b"@exercise(" not in (content := path.read_bytes()):
        return refresh
    notebook = read_notebook(path, content)
    texts = [cell.source for cell in notebook.cells]
    checks = {
        found[1]: cell
        for cell in notebook.cells
        if kind_of(cell) is Kind.TEST and (found := EXERCISE_NAME.search(cell.source))
    }
    for cell in checks.values():
        cell.source = _check_with_points(cell.source, points_of(cell) or 0)
    refresh.broken += _write_points_in_headings(notebook.cells)
    refresh.broken += _checks_without_answers(notebook.cells, checks)
    refresh.broken += _broken_payoffs(notebook.cells, set(checks))
    if rewritten := {at for at, cell in enumerate(notebook.cells) if cell.source != texts[at]}:
        refresh.changed[path] = f"{nbformat.writes(notebook)}\n".encode()
        refresh.new_points = [
            f"'{section.heading}' now has the points that the Create Assignment side bar sets."
            for section in outline.sections(notebook.cells)
            if POINTS_IN_HEADING.search(section.heading) and rewritten & set(section.positions)
        ]

    file, lesson = path.with_name(CHECKS_FILE), root / "course" / path.name
    stored = parse_checks_file(file.read_bytes() if file.is_file() else b"")
    sections = stored.sections
    if lesson.is_file():
        sections, gone = _headings_pointed_to(checks, read_notebook(lesson, lesson.read_bytes()))
        refresh.broken += gone
    exercises = {name: entry for name, entry in stored.exercises.items() if name in checks}
    if (fresh := ChecksFile(exercises, sections)) != stored:
        refresh.changed[file] = fresh.as_bytes()
    return refresh


def _check_with_points(source: str, points: float) -> str:
    """Set `points=`, which a check needs to report partial credit to plain nbgrader."""
    if POINTS_IN_CHECK.search(source):
        return POINTS_IN_CHECK.sub(rf"\g<1>{points:g}", source, count=1)
    if PARTIAL_CREDIT.search(source):
        return re.sub(r"""@exercise\(\s*["']\w+["']""", rf"\g<0>, points={points:g}", source)
    return source


def _write_points_in_headings(cells: list[Node]) -> list[str]:
    """Set each heading's "(N points)" to the total of its section. Returns the empty sections."""
    empty = []
    for section in outline.sections(cells):
        if not POINTS_IN_HEADING.search(section.heading):
            continue
        total = sum(points_of(cells[position]) or 0 for position in section.positions)
        if not total:
            empty.append(f"'{section.heading}' promises points, but has no graded cell.")
            continue
        cell, unit = cells[section.positions.start], "point" if total == 1 else "points"
        cell["source"] = POINTS_IN_HEADING.sub(f"({total:g} {unit}", cell["source"], count=1)
    return empty


def _checks_without_answers(cells: list[Node], checks: dict[str, Node]) -> Iterator[str]:
    """Name each check that was left behind when its exercise's answer was deleted."""
    kinds = (Kind.ANSWER, Kind.GIVEN)
    code = "\n".join(cell["source"] for cell in cells if kind_of(cell) in kinds)
    for name in checks:
        defined = rf"\b(def|class|import) [\w, ]*\b{name}\b|^[\w, ]*\b{name}\b[\w, ]*[:=]"
        if not re.search(defined, code, re.M):
            yield (
                f"{name}: no answer cell defines it, but its check still counts for points. "
                "Delete the check too."
            )


def _broken_payoffs(cells: list[Node], exercises: set[str]) -> Iterator[str]:
    """Name each payoff cell that waits for a deleted exercise, and the question that follows it."""
    broken: list[str] = []
    for cell in cells:
        label = flags_of(cell).get("grade_id") or cell.get("id", "")
        if kind_of(cell) is Kind.PAYOFF:
            if gone := [name for name in _waited_for(cell["source"]) if name not in exercises]:
                broken.append(label)
                yield f"{label}: it can never run, because `{gone[0]}` is no longer an exercise."
        elif points_of(cell):
            if broken and kind_of(cell) is Kind.WRITTEN:
                yield f"{label}: this question follows {broken[0]}, which shows nothing now."
            broken = []


def _waited_for(source: str) -> list[str]:
    """List the exercises that a cell names in calls of `passed`, also through `*names`."""
    arguments = " ".join(re.findall(r"\bpassed\((.*?)\)", source, re.S))
    for variable in re.findall(r"\*(\w+)", arguments):
        arguments += " ".join(re.findall(rf"\b{variable} = \[(.*?)\]", source, re.S))
    return re.findall(r"""["'](\w+)["']""", arguments)


def _headings_pointed_to(checks: dict[str, Node], lesson: Node) -> tuple[dict[str, str], list[str]]:
    """Look up each check's `section=`. Returns the headings by id, and the broken pointers."""
    by_id = {section.id: section.heading for section in outline.sections(lesson["cells"])}
    text = "\n".join(cell["source"] for cell in lesson["cells"] if cell["cell_type"] == "markdown")
    spelled_out = {match[2].strip() for match in outline.HEADING.finditer(text)}
    headings, gone = {}, []
    for name, cell in checks.items():
        pointer = SECTION.search(cell["source"])
        if not pointer or pointer[2] in spelled_out:
            continue
        if CELL_ID.fullmatch(pointer[2]):
            headings[pointer[2]] = by_id.get(pointer[2], "")
        if pointer[2] not in by_id:
            gone.append(
                f"{name}: the lesson has no section '{pointer[2]}'. "
                "Set `section=` to the id of a heading's cell, or remove it."
            )
    return headings, gone
