"""Typesets a paper and its key as PDF."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import typst

from mlcourse_lib.errors import CourseError
from mlcourse_lib.questions.exam import Item
from mlcourse_lib.questions.model import Choice, Number, Problem, Variant
from mlcourse_lib.questions.rendering import to_png
from mlcourse_lib.questions.typesetting import quoted, to_typst
from mlcourse_lib.questions.writing import show

TEMPLATE = Path(__file__).with_name("paper.typ.txt").read_text(encoding="utf-8")
CM_PER_MINUTE = 0.9
"""How much room a paper leaves for the working."""
RULES = (
    "Write each answer in its box. A question with options has exactly one right option. "
    "You may use a calculator."
)


@dataclass
class Printer:
    """Typesets the papers of one exam. Their pictures are drawn once, into `scratch`."""

    scratch: Path
    course: str
    paper_size: str = "a4"
    fonts: typst.Fonts = field(default_factory=lambda: typst.Fonts(include_system_fonts=False))

    def paper(self, items: Sequence[Item], title: str, minutes: int, with_room: bool) -> bytes:
        """Typeset the questions alone. `with_room` leaves space for a name and for answers."""
        points = show(sum(item.question.points for item in items))
        opening = f"{len(items)} questions, {points} points, {minutes} minutes."
        parts = ["#identity", f"{opening} {RULES}"] if with_room else [opening]
        for number, item in enumerate(items, start=1):
            variant = item.question.draw(item.seed)
            with item.question.blamed(item.seed):
                body = self._statement(item, variant) + _answer_space(item, variant, with_room)
            whole = not isinstance(variant, Problem)
            if with_room and not whole:
                parts.append("#pagebreak()")
            parts.append(_question(number, item, "", whole, body))
        return self._compile(title, title, parts)

    def key(self, items: Sequence[Item], title: str, footer: str) -> bytes:
        """Typeset a table of the short answers, and then each question with its solution."""
        summary: list[str] = []
        parts = []
        for number, item in enumerate(items, start=1):
            variant = item.question.draw(item.seed)
            with item.question.blamed(item.seed):
                body = self._statement(item, variant) + f"#marking[{_solution(item, variant)}]"
            cells = [str(number), _short_answer(item, variant), show(item.question.points)]
            summary += map(quoted, cells)
            note = f"{item.question.id}, seed {item.seed}" + (
                ", kept" if item.question.kept else ""
            )
            parts.append(_question(number, item, note, not isinstance(variant, Problem), body))
        header = "[*Question*], [*Answer*], [*Points*], " * 2
        return self._compile(title, footer, [f"#answers({header}{', '.join(summary)})", *parts])

    def _statement(self, item: Item, variant: Variant) -> str:
        statement = f"#{to_typst(variant.text)}"
        if variant.picture:
            file = self.scratch / f"{item.question.lesson}-{item.question.name}-{item.seed}.png"
            if not file.exists():
                file.write_bytes(to_png(variant.picture))
            description = quoted(variant.picture.description)
            statement += f"#image({quoted(file.name)}, width: 7.5cm, alt: {description})"
        if isinstance(variant, Choice):
            statement += f"#options({', '.join(map(to_typst, _options(item, variant)))})"
        return statement

    def _compile(self, title: str, footer: str, parts: Sequence[str]) -> bytes:
        settings = ", ".join(map(quoted, [self.course, title, footer, self.paper_size]))
        source = self.scratch / "paper.typ"
        source.write_text(
            "\n\n".join([TEMPLATE, f"#show: sheet.with({settings})", *parts]), "utf-8"
        )
        try:
            return typst.compile(str(source), font_paths=self.fonts, pdf_tags=False)
        except typst.TypstError as error:
            raise CourseError(f"{title} cannot be typeset: {error}") from error


def _question(number: int, item: Item, note: str, whole: bool, body: str) -> str:
    points = show(item.question.points)
    return f"#question({number}, {points}, {quoted(note)}, {str(whole).lower()})[{body}]"


def _options(item: Item, variant: Choice) -> list[str]:
    """The options in the order in which this item's paper and key both print them."""
    return variant.shuffled(item.seed, zlib.crc32(item.question.id.encode()))


def _letter(item: Item, variant: Choice, option: str) -> str:
    return chr(ord("A") + _options(item, variant).index(option))


def _answer_space(item: Item, variant: Variant, with_room: bool) -> str:
    room = f"{CM_PER_MINUTE * item.question.question.minutes:.1f}cm"
    if isinstance(variant, Number):
        instruction = quoted(variant.instruction)
        return f"#answer-box({instruction}, {room})" if with_room else f"#{instruction}"
    if not with_room:
        return ""
    return (
        '#answer-box("Give one letter.", 0cm)' if isinstance(variant, Choice) else f"#room({room})"
    )


def _short_answer(item: Item, variant: Variant) -> str:
    if isinstance(variant, Choice):
        return _letter(item, variant, variant.right)
    if isinstance(variant, Number):
        answer = show(variant.answer, variant.decimals + 1).replace("-", "−")
        return f"{answer} ± {show(variant.tolerance)}" if variant.tolerance else answer
    return "see the rubric"


def _solution(item: Item, variant: Variant) -> str:
    """The worked solution, followed by the named mistakes or by the rubric."""
    parts = [variant.solution]
    if isinstance(variant, Problem):
        lines = [f"- **{show(points)}** · {what}" for what, points in variant.rubric.items()]
        parts += ["**Rubric, with points**", "\n".join(lines)]
    else:
        parts.insert(0, f"**Answer: {_short_answer(item, variant)}**")
    if isinstance(variant, Number):
        lines = [f"- If ${show(value, 3)}$: {why}" for why, value in variant.mistakes.items()]
        parts.append("\n".join(lines))
    if isinstance(variant, Choice):
        lines = [f"- If ({_letter(item, variant, o)}): {why}" for o, why in variant.wrong.items()]
        parts.append("\n".join(sorted(lines)))
    return "#" + to_typst("\n\n".join([*parts, f"See {item.question.pointer}."]))
