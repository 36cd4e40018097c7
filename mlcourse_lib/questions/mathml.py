"""Converts the LaTeX of a question to MathML.

Only the notebook's front end could typeset LaTeX, and each front end hides its typesetter from a
page script. Browsers show MathML by themselves, and the PDF is made from the same tree.
"""

import re
import unicodedata
from xml.etree.ElementTree import Element

TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S", re.S)
FUNCTIONS = re.compile(r"\\(arg|cos|det|dim|exp|lim|ln|log|max|min|Pr|sin|tanh)")
SPACES = {r"\,": 0.17, r"\;": 0.28, "\\ ": 0.33, r"\quad": 1, r"\qquad": 2, r"\!": 0}
ACCENTS = {r"\hat": "^", r"\widehat": "^", r"\bar": "¯", r"\overline": "¯", r"\tilde": "~"}
ALPHABETS = {r"\mathbb": "DOUBLE-STRUCK", r"\mathcal": "SCRIPT", r"\mathbf": "BOLD"}
TABLES = {"pmatrix": "()", "bmatrix": "[]", "cases": "{", "aligned": "", "gathered": ""}
SYMBOLS = {"-": "−", "*": "∗", "'": "′", r"\|": "‖", r"\lVert": "‖", r"\rVert": "‖"}
SYMBOLS |= {r"\lvert": "|", r"\rvert": "|", r"\le": "≤", r"\ge": "≥", r"\dots": "…"}
SYMBOLS |= {r"\implies": "⟹", r"\iff": "⟺", r"\langle": "⟨", r"\rangle": "⟩"}
OPERANDS = "∞∂∇⊤…⋯%$/′"
CLOSING = set(")]}|‖⟩⌋⌉!")


def to_mathml(latex: str) -> Element:
    """Parse a formula into an `mrow`. A command that is not known here raises ValueError."""
    return _Parser(latex).row("")[0]


def _element(tag: str, *children: Element, text: str | None = None, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.extend(children)
    element.text = text
    return element


def _fenced(inside: Element, opening: str = "", closing: str = "") -> Element:
    before, after = (
        [_element("mo", text=fence, stretchy="true")] if fence.strip(".") else []
        for fence in (opening, closing)
    )
    return _element("mrow", *before, inside, *after, **{"class": "fenced"})


def _character(token: str) -> str:
    """The Unicode character that a token stands for."""
    from matplotlib.mathtext import get_unicode_index

    if token in SYMBOLS or len(token) <= 2:
        return SYMBOLS.get(token, token[-1])
    try:
        return chr(get_unicode_index(token))
    except ValueError:
        raise ValueError(f"{token} is not among the LaTeX commands of a question") from None


def _styled(letter: str, style: str) -> str:
    """A letter or digit in another alphabet. Unicode has a few of them under older names."""
    name = unicodedata.name(letter).replace("LATIN ", "").replace("LETTER ", "")
    try:
        return unicodedata.lookup(f"MATHEMATICAL {style} {name}")
    except KeyError:
        return unicodedata.lookup(f"{style} {name}")


class _Parser:
    def __init__(self, latex: str) -> None:
        self.latex, self.position = latex, 0

    def token(self, one_digit: bool = False) -> str:
        """Take the next token, or an empty string at the end."""
        match = TOKEN.search(self.latex, self.position)
        if match is None:
            return ""
        token = match[0][0] if one_digit and match[0][0].isdigit() else match[0]
        self.position = match.start() + len(token)
        return token

    def row(self, *endings: str) -> tuple[Element, str]:
        """Parse up to one of the endings, and return the row and the ending that was met."""
        row = _element("mrow")
        while (token := self.token()) not in endings:
            if token in ("^", "_"):
                self.attach_script(row, token)
                continue
            atom = self.atom(token)
            follows_operator = len(row) and row[-1].tag == "mo" and row[-1].text not in CLOSING
            if atom.text in ("−", "+") and follows_operator:
                atom.set("form", "prefix")
            row.append(atom)
        return row, token

    def attach_script(self, row: Element, token: str) -> None:
        base = row[-1] if len(row) else _element("mrow")
        script, tag = self.argument(), "msup" if token == "^" else "msub"
        if base.tag == "msub" and tag == "msup":
            row[-1:] = [_element("msubsup", *base, script)]
        elif base.tag == "msup" and tag == "msub":
            row[-1:] = [_element("msubsup", base[0], script, base[1])]
        else:
            row[-1:] = [_element(tag, base, script)]

    def argument(self) -> Element:
        return self.atom(self.token(one_digit=True))

    def words(self) -> str:
        """Take an argument as plain text."""
        if (token := self.token(one_digit=True)) != "{":
            return token
        start, self.position = self.position, self.latex.index("}", self.position) + 1
        return re.sub(r"\\(\W)", r"\1", self.latex[start : self.position - 1])

    def table(self, name: str) -> Element:
        if name not in TABLES:
            raise ValueError(f"{name} is not among the LaTeX environments of a question")
        table = _element("mtable", _element("mtr"), **{"class": name})
        while True:
            cell, ending = self.row("&", r"\\", rf"\end{{{name}}}")
            table[-1].append(_element("mtd", cell))
            if ending == r"\\":
                table.append(_element("mtr"))
            elif ending != "&":
                return _fenced(table, *TABLES[name])

    def atom(self, token: str) -> Element:
        """Parse the one piece of the formula that starts with this token."""
        if token in ("", "}", "&", r"\\", r"\right") or token.startswith(r"\end"):
            raise ValueError(f"a bracket or an argument is missing in ${self.latex}$")
        if token == "{":
            return self.row("}")[0]
        if token in (r"\frac", r"\tfrac", r"\dfrac"):
            return _element("mfrac", self.argument(), self.argument())
        if token == r"\sqrt":
            return _element("msqrt", self.argument())
        if token == r"\left":
            opening = _character(self.token())
            return _fenced(self.row(r"\right")[0], opening, _character(self.token()))
        if token.startswith(r"\begin{"):
            return self.table(token[7:-1])
        if token in (r"\text", r"\mathrm"):
            return _element("mtext", text=self.words().replace(" ", "\N{NO-BREAK SPACE}"))
        if token == r"\operatorname" or FUNCTIONS.fullmatch(token):
            name = self.words() if token == r"\operatorname" else token[1:]
            return _element("mo", text=name, lspace="0.1em", rspace="0.1em")
        if token in ACCENTS:
            accent = _element("mo", text=ACCENTS[token], stretchy="false")
            return _element("mover", self.argument(), accent, accent="true")
        if token in ALPHABETS:
            return _element("mi", text="".join(_styled(c, ALPHABETS[token]) for c in self.words()))
        if token in SPACES:
            return _element("mspace", width=f"{SPACES[token]}em")
        if re.fullmatch(r"\\[bB]igg?[lr]?", token):
            return self.argument()
        if token[0].isdigit():
            return _element("mn", text=token)
        character = _character(token)
        if character.isalpha() and not "Α" <= character <= "Ω":
            return _element("mi", text=character)
        if character.isalpha() or character in OPERANDS:
            return _element("mi", text=character, mathvariant="normal")
        if character in "|‖":
            return _element("mo", text=character, stretchy="false", lspace="0", rspace="0")
        return _element("mo", text=character, stretchy="false")
