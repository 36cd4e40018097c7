"""The pairs of students with nearly identical work, laid side by side."""

import re
from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec
from markupsafe import Markup, escape

from mlcourse_lib.grading.assignment.model import Assignment, Kind
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.present.outline import Part
from mlcourse_lib.grading.present.report.similarity import CODE, PICTURE, PROSE, find_similar
from mlcourse_lib.grading.present.work import StudentWork, is_code
from mlcourse_lib.grading.record.class_grades import StudentGrade
from mlcourse_lib.outline import source_of

ADDED_CODE = "code in added cells"
PIECE = re.compile(r"\w+\s*|\W\s*")
MOST_PIECES_SHOWN = 3000


@dataclass(frozen=True)
class SimilarAnswers:
    """Two students' answers at one place, and the share of n-grams that they have in common."""

    where: str
    share: float
    is_code: bool
    texts: tuple[str, str]

    def side_by_side(self) -> list[Markup]:
        """Returns both texts as HTML, with their differences marked."""
        pieces = [PIECE.findall(PICTURE.sub("[picture]", text.strip())) for text in self.texts]
        for side in pieces:
            if len(side) > MOST_PIECES_SHOWN:
                side[MOST_PIECES_SHOWN:] = [" …"]
        first, second = pieces
        bare = [[piece.strip() for piece in side] for side in (first, second)]
        sides = [Markup(), Markup()]
        for tag, a, b, c, d in SequenceMatcher(None, bare[0], bare[1]).get_opcodes():
            for number, text in enumerate(["".join(first[a:b]), "".join(second[c:d])]):
                sides[number] += (
                    escape(text) if tag == "equal" else Markup("<mark>%s</mark>") % text
                )
        return sides


def similar_pairs(
    course: Course, assignment: Assignment, parts: list[Part], students: list[StudentGrade]
) -> list[tuple[tuple[str, str], list[SimilarAnswers]]]:
    """Finds pairs of students with nearly identical answers, closest first. A group counts once."""
    texts: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    for student in {s.group or s.student: s.student for s in students}.values():
        work = StudentWork(course, assignment, parts, student)
        for part in parts:
            prose = [source_of(cell) for cell in work.answer(part) if not is_code(cell)]
            texts[part.key, False][student] = "\n\n".join(prose)
        for slot in (slot for slot in assignment.slots if slot.kind is Kind.ANSWER):
            texts[slot.key, True][student] = source_of(work.cell(slot))
        texts[ADDED_CODE, True][student] = "\n\n".join(map(source_of, filter(is_code, work.added)))

    given = [slot.solution for slot in assignment.slots] + _lesson_texts(
        course.root, assignment.name
    )
    known = {True: set(_library_ngrams()), False: set()}
    for text in given:
        known[True] |= CODE.ngrams(text)
        known[False] |= PROSE.ngrams(text)
    pairs = defaultdict(list)
    for (where, code), answers in texts.items():
        for found in find_similar(answers, CODE if code else PROSE, known[code]):
            both = (answers[found.first], answers[found.second])
            pairs[found.first, found.second].append(SimilarAnswers(where, found.share, code, both))
    return sorted(pairs.items(), key=lambda pair: (-sum(m.share for m in pair[1]), pair[0]))


def _lesson_texts(root: Path, name: str) -> list[str]:
    """Returns the source of each cell of the assignment's lesson, if there is a lesson."""
    try:
        content = (root / "course" / f"{name}.ipynb").read_bytes()
        return [source_of(cell) for cell in msgspec.json.decode(content)["cells"]]
    except (FileNotFoundError, msgspec.DecodeError):
        return []


@cache
def _library_ngrams() -> set[int]:
    """Returns the token ngrams of `mlcourse_lib.models`, which any student may have followed."""
    paths = Path(str(files("mlcourse_lib")), "models").rglob("*.py")
    return set().union(*(CODE.ngrams(path.read_text("utf-8")) for path in paths))
