"""Writes questions as a Canvas quiz (QTI 1.2), which draws one variant of each question."""

import io
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from jinja2 import Environment, FileSystemLoader

from mlcourse_lib.errors import CourseError
from mlcourse_lib.questions.bank import BankQuestion
from mlcourse_lib.questions.model import Choice, Number, Variant
from mlcourse_lib.questions.rendering import delimited_latex, picture_html, to_html, to_png
from mlcourse_lib.questions.writing import show

NEXT_STEP = (
    "In Canvas, choose Settings, Import Course Content, QTI .zip file. "
    "The quiz arrives unpublished."
)
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("qti")), autoescape=True, trim_blocks=True
)


def canvas_zip(questions: Sequence[BankQuestion], count: int, first_seed: int, title: str) -> bytes:
    """Write up to `count` variants of each question."""
    # Canvas replaces an earlier import that has the same identifier.
    quiz = f"q{zlib.crc32(repr((title, first_seed, [q.id for q in questions])).encode())}"
    pictures: dict[str, bytes] = {}
    groups = []
    for number, question in enumerate(questions, start=1):
        items = []
        for seed, variant in question.variants(count, first_seed, _is_markable).items():
            with question.blamed(seed):
                items.append(_item(question, variant, f"{quiz}_{number}_{seed}", pictures))
        if not items:
            raise CourseError(
                f"The answer to {question.name} in {question.file} is always 0, and Canvas would "
                "accept any word for it. Leave the question out with --exclude."
            )
        groups.append({"id": f"{quiz}_{number}", "title": question.name, "variants": items})
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for template, path in [
            ("manifest.xml.j2", "imsmanifest.xml"),
            ("settings.xml.j2", f"{quiz}/assessment_meta.xml"),
            ("questions.xml.j2", f"{quiz}/{quiz}.xml"),
        ]:
            values = {"quiz": quiz, "title": title, "groups": groups, "pictures": pictures}
            archive.writestr(path, TEMPLATES.get_template(template).render(values))
        for path, png in pictures.items():
            archive.writestr(path, png)
    return file.getvalue()


def _is_markable(variant: Variant) -> bool:
    """Canvas reads any word as 0, so the range of right answers must not hold 0."""
    return not isinstance(variant, Number) or abs(variant.answer) > variant.tolerance + 1e-4


def _item(
    question: BankQuestion, variant: Variant, name: str, pictures: dict[str, bytes]
) -> dict[str, Any]:
    """Describe one variant for the template, and add its picture to `pictures`."""
    item: dict[str, Any] = {"id": name, "text": to_html(variant.text, delimited_latex)}
    feedback = [variant.solution]
    if variant.picture:
        pictures[f"images/{name}.png"] = to_png(variant.picture)
        item["text"] += picture_html(variant.picture, f"%24IMS-CC-FILEBASE%24/images/{name}.png")
    if isinstance(variant, Number):
        item["text"] += f"<p>{variant.instruction} Type it as a decimal number.</p>"
        item["lowest"] = show(variant.answer - variant.tolerance, 8)
        item["highest"] = show(variant.answer + variant.tolerance, 8)
        # Every range counts as right in Canvas, so a mistake cannot have a range of its own.
        feedback += [f"If you got {show(v, 3)}: {why}" for why, v in variant.mistakes.items()]
    elif isinstance(variant, Choice):
        # Shuffled here too, so that an option's identifier does not tell whether it is right.
        order = variant.shuffled(zlib.crc32(name.encode()))
        options = [(option, variant.wrong.get(option, "Right.")) for option in order]
        item["options"] = [[to_html(part, delimited_latex) for part in pair] for pair in options]
        item["right"] = order.index(variant.right) + 1
    feedback.append(f"See {question.pointer}.")
    return item | {"feedback": to_html("\n\n".join(feedback), delimited_latex)}
