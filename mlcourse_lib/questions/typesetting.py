"""Converts a question's markdown to Typst, by way of its HTML and MathML."""

import json
from functools import cache
from xml.etree.ElementTree import Element, fromstring

from mlcourse_lib.questions.rendering import to_html

WRAPPERS = {"strong": "strong", "em": "emph", "blockquote": "block"}
ACCENTS = {"^": "hat", "¯": "macron", "~": "tilde"}


def quoted(text: str) -> str:
    """Write text as a Typst string, in which no character is markup."""
    return json.dumps(text, ensure_ascii=False)


@cache
def to_typst(markdown: str) -> str:
    """Convert markdown to a Typst content block."""
    return _content(fromstring(f"<div>{to_html(markdown)}</div>"))


def _content(element: Element) -> str:
    parts = [_text(element.text)]
    for child in element:
        tail = child.tail or ""
        parts += [
            f"#{_block(child)};",
            _text(tail.lstrip() if child.get("class") == "display" else tail),
        ]
    return f"[{''.join(parts)}]"


def _text(text: str | None) -> str:
    if not text or text == "\n":
        return " " if text else ""
    return "#" + quoted(text.replace("\n", " ")) + ";"


def _block(element: Element) -> str:
    """Convert one HTML element to a Typst expression."""
    if element.tag == "span":
        pieces = [" ".join(map(_maths, piece)) for piece in element.iter("math")]
        if element.get("class") == "display":
            return f"displayed({', '.join(f'$display({piece})$' for piece in pieces)})"
        return f"${' '.join(pieces)}$"
    if element.tag == "p":
        return f"[#{_content(element)}#parbreak()]"
    if element.tag in ("ul", "ol"):
        function = "list" if element.tag == "ul" else "enum"
        return f"{function}({', '.join(map(_content, element))})"
    if element.tag == "table":
        rows = list(element.iter("tr"))
        cells = ", ".join(_block(cell) for row in rows for cell in row)
        return f"numbers(columns: {len(rows[0])}, {cells})"
    if element.tag in ("code", "pre"):
        is_block = json.dumps(element.tag == "pre")
        return f"raw({quoted(''.join(element.itertext()).rstrip())}, block: {is_block})"
    if element.tag in WRAPPERS:
        return f"{WRAPPERS[element.tag]}({_content(element)})"
    return "linebreak()" if element.tag == "br" else _content(element)


def _maths(element: Element) -> str:
    """Convert one MathML element to Typst's notation for maths."""
    parts, text = [_maths(child) for child in element], element.text or ""
    match element.tag:
        case "mn":
            return text
        case "mtext":
            return quoted(text)
        case "mo" if len(text) > 1:
            return f"op({quoted(text)})"
        case "mo" if element.get("lspace") == "0":
            return f'class("normal", {text})'
        case "mi" | "mo":
            return " ".join(c if c.isalnum() else f"\\u{{{ord(c):x}}}" for c in text)
        case "mspace":
            return f"#h({element.get('width')})"
        case "mfrac":
            return f"frac({parts[0]}, {parts[1]})"
        case "msqrt":
            return f"sqrt({parts[0]})"
        case "msub":
            return f"attach({parts[0]}, b: {parts[1]})"
        case "msup":
            return f"attach({parts[0]}, t: {parts[1]})"
        case "msubsup":
            return f"attach({parts[0]}, b: {parts[1]}, t: {parts[2]})"
        case "mover":
            return f"{ACCENTS[element[1].text or '']}({parts[0]})"
        case "mtable":
            align = "left" if element.get("class") in ("aligned", "cases") else "center"
            return f"mat(delim: #none, align: #{align}, {'; '.join(parts)})"
        case "mtr":
            return ", ".join(parts)
        case "mrow" if element.get("class") == "fenced":
            return f"lr({' '.join(parts)})"
    return " ".join(parts) or '""'
