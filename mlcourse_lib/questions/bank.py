"""Reads a course's questions from their files, and draws their variants."""

import runpy
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from mlcourse_lib.errors import CourseError
from mlcourse_lib.outline import Section, read_cells, sections
from mlcourse_lib.questions.model import Problem, Question, Redraw, Variant

MOST_REDRAWS = 2000


def public_file(root: Path, lesson: str) -> Path:
    return root / "course" / "questions" / f"{lesson}.py"


def kept_file(root: Path, lesson: str) -> Path:
    """The file of a lesson's exam questions. Formgrader would take a folder for an assignment."""
    return root / "solutions" / f"{lesson}.questions.py"


@dataclass(frozen=True, eq=False)
class BankQuestion:
    """A question, with its name and its place in the course."""

    name: str
    question: Question
    lesson: str
    section: Section
    file: Path
    kept: bool
    """Whether it is kept from students, for exams."""

    @property
    def id(self) -> str:
        return f"{self.lesson}/{self.name}"

    @property
    def is_drawn(self) -> bool:
        return callable(self.question.ask)

    @cached_property
    def is_problem(self) -> bool:
        return isinstance(self.draw(0), Problem)

    @cached_property
    def points(self) -> float:
        variant = self.draw(0)
        if isinstance(variant, Problem):
            return sum(variant.rubric.values())
        return self.question.difficulty

    @property
    def pointer(self) -> str:
        """Where the course teaches what the question asks."""
        return f"Lesson {self.lesson.split('_')[0]}, “{self.section.heading}”"

    def draw(self, seed: int) -> Variant:
        """Draw the variant of this seed, trying again until its numbers make a fair question."""
        rng = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        ask = self.question.ask
        with self.blamed(seed):
            for _ in range(MOST_REDRAWS if callable(ask) else 1):
                try:
                    variant = ask(rng) if callable(ask) else ask
                    if not isinstance(variant, Variant):
                        raise TypeError("it must give a Number, a Choice or a Problem")
                    variant.validate()
                    return variant
                except Redraw as redraw:
                    reason = str(redraw)
            raise ValueError(f"no draw is usable, because {reason}")

    def variants(
        self, count: int, first_seed: int = 0, usable: Callable[[Variant], bool] = lambda _: True
    ) -> dict[int, Variant]:
        """Draw up to `count` different variants, and return each under its seed."""
        found: dict[int, Variant] = {}
        seen = set()
        for seed in range(first_seed, first_seed + (20 * count if self.is_drawn else 1)):
            variant = self.draw(seed)
            if (variant.text, variant.solution) not in seen and usable(variant):
                seen.add((variant.text, variant.solution))
                found[seed] = variant
            if len(found) == count:
                break
        return found

    @contextmanager
    def blamed(self, seed: int) -> Iterator[None]:
        """Report any error inside the block as a fault of this question, with its file and seed."""
        try:
            yield
        except Exception as error:
            raise CourseError(
                f"The question {self.name} in {self.file} is faulty with seed {seed}: "
                f"{type(error).__name__}: {error}"
            ) from error


@dataclass
class Bank:
    questions: list[BankQuestion] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """A sentence for each file, on its questions whose section is not in their lesson."""


def read_bank(root: Path, lessons: Sequence[str], with_kept: bool = False) -> Bank:
    """Read the lessons' public questions and, only if asked, the ones kept for exams."""
    bank = Bank()
    for lesson in lessons:
        outline = {s.id: s for s in sections(read_cells(root / "course" / f"{lesson}.ipynb"))}
        public = _declared(public_file(root, lesson))
        kept = _declared(kept_file(root, lesson)) if with_kept else {}
        if shared := sorted(public.keys() & kept.keys()):
            raise CourseError(f"{kept_file(root, lesson)} reuses a public name: {shared[0]}.")
        without_section: dict[Path, list[str]] = defaultdict(list)
        for name, question in (public | kept).items():
            file = kept_file(root, lesson) if name in kept else public_file(root, lesson)
            if section := outline.get(question.section):
                bank.questions.append(
                    BankQuestion(name, question, lesson, section, file, kept=name in kept)
                )
            else:
                without_section[file].append(f"{name} ('{question.section}')")
        bank.left_out += [
            f"{file.relative_to(root).as_posix()}: these questions are left out, because no "
            f"heading's cell has the id in their `section`: {', '.join(names)}."
            for file, names in without_section.items()
        ]
    return bank


def _declared(file: Path) -> dict[str, Question]:
    """Run a file of questions, and return those that it declares, by name."""
    if not file.is_file():
        return {}
    try:
        names = runpy.run_path(str(file))
    except Exception as error:
        raise CourseError(f"{file} cannot be read: {type(error).__name__}: {error}") from error
    return {name: value for name, value in names.items() if isinstance(value, Question)}
