"""Writes questions as Moodle XML, with one category for the variants of each question."""

import base64
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mlcourse_lib.questions.bank import BankQuestion
from mlcourse_lib.questions.model import Choice, Number, Variant
from mlcourse_lib.questions.rendering import delimited_latex, picture_html, to_html, to_png
from mlcourse_lib.questions.writing import show

NEXT_STEP = (
    "In Moodle, import the file into the question bank as Moodle XML, with its categories. "
    "Then add one random question from each category to a quiz."
)
# Moodle would read 0,6 as 6, 3/5 as 3 and 60% as 60.
HOW_TO_TYPE = "Type digits and a decimal point only: no comma, fraction or percent sign."


def moodle_xml(questions: Sequence[BankQuestion], count: int, first_seed: int) -> bytes:
    """Write up to `count` variants of each question."""
    quiz = Element("quiz")
    for question in questions:
        category = SubElement(quiz, "question", type="category")
        _plain(category, "category", f"$course$/top/mlcourse/{question.id}")
        variants = question.variants(count, first_seed)
        for number, (seed, variant) in enumerate(variants.items(), start=1):
            with question.blamed(seed):
                quiz.append(_item(question, variant, f"{question.name}, variant {number}"))
    indent(quiz)
    return tostring(quiz, encoding="UTF-8", xml_declaration=True)


def _item(question: BankQuestion, variant: Variant, name: str) -> Element:
    item = Element("question", type="numerical" if isinstance(variant, Number) else "multichoice")
    _plain(item, "name", name)
    text = _rich(item, "questiontext", variant.text)
    if variant.picture:
        text[0].text = f"{text[0].text}{picture_html(variant.picture, '@@PLUGINFILE@@/figure.png')}"
        file = SubElement(text, "file", name="figure.png", path="/", encoding="base64")
        file.text = base64.b64encode(to_png(variant.picture)).decode()
    _rich(item, "generalfeedback", f"{variant.solution}\n\nSee {question.pointer}.")
    SubElement(item, "defaultgrade").text = "1"
    if isinstance(variant, Number):
        text[0].text = f"{text[0].text}<p>{variant.instruction} {HOW_TO_TYPE}</p>"
        _add_numbers(item, variant)
    elif isinstance(variant, Choice):
        _add_options(item, variant)
    return item


def _add_numbers(item: Element, variant: Number) -> None:
    """Add the right number first and the catch-all last, since Moodle takes the first match."""
    answers = [(show(variant.answer, 8), "100", "Right.")]
    answers += [(show(value, 8), "0", why) for why, value in variant.mistakes.items()]
    answers += [("*", "0", "Compare your work with the solution.")]
    for value, fraction, feedback in answers:
        answer = _plain(item, "answer", value)
        answer.set("fraction", fraction)
        SubElement(answer, "tolerance").text = show(variant.tolerance, 8)
        _rich(answer, "feedback", feedback)
    SubElement(item, "unitgradingtype").text = "0"
    SubElement(item, "showunits").text = "3"  # No units.


def _add_options(item: Element, variant: Choice) -> None:
    SubElement(item, "single").text = "true"
    SubElement(item, "shuffleanswers").text = "true"
    SubElement(item, "answernumbering").text = "abc"
    for option, feedback in {variant.right: "Right.", **variant.wrong}.items():
        answer = _rich(item, "answer", option)
        answer.set("fraction", "100" if option == variant.right else "0")
        _rich(answer, "feedback", feedback)


def _plain(parent: Element, tag: str, text: str) -> Element:
    element = SubElement(parent, tag)
    SubElement(element, "text").text = text
    return element


def _rich(parent: Element, tag: str, markdown: str) -> Element:
    element = _plain(parent, tag, to_html(markdown, delimited_latex))
    element.set("format", "html")
    return element
