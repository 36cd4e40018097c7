"""What a student or a marker typed. Markdown and maths are set only where no word is lost by it.

People write `error<delta`, `$1500`, `w*eta*v` and `w[i](x)` with no thought of markup.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from mlcourse_lib.grading.present.text.authored import Pictures
from mlcourse_lib.grading.present.text.formulas import formula
from mlcourse_lib.grading.present.text.safety import PASTED_PICTURE, clean

LONGEST_MARKDOWN = 100_000
FORMULA = re.compile(
    r"\$\$(?P<display>[^$]+)\$\$"
    r"|(?P<environment>\\begin\{(\w+\*?)\}[^$]{1,3000}?\\end\{\3\})"
    r"|(?<![\d$])\$(?P<inline>[^$\n]+)\$(?!\d)"
)
NOT_FOR_MATHS = re.compile(r"(?<!\\)[%#]|\\[hv]?phantom|\\href|(?<![\\a-z])[a-z]{3,} +[a-z]{2,}")
BETWEEN_PRICES = re.compile(r"(?!.*[\\^_])(?: |.* $|\d.* [a-z]{2})")
WORDS_IN_MATHS = re.compile(r"\\(?:text\w*|mbox)\{[^{}%]*\}")
EMPHASIS = re.compile(r"\*+|_+")
PICTURE_TAG = re.compile(
    r"""<img\s[^<>]{0,300}?src=["']([^"'<>]+)["'][^<>]{0,300}>""", re.IGNORECASE
)
PICTURE = re.compile(r"!\[([^\[\]\n]*)\]\(<?((?:[^()<>\n]|\([^()\n]*\))+?)>?(?: \"[^\"\n]*\")?\)")
LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
SYNTAX = re.compile(r"^[ \t]*(?:```\w*$|\d{1,2}[.)] )", re.MULTILINE)
WORD = re.compile(r"[^\W_]+")


def typed_html(source: str, pictures: Pictures = lambda name: None) -> Markup:
    """Renders a student's or marker's text as safe HTML, or as raw text if a word would be lost."""
    if len(PICTURE.sub("", source)) <= LONGEST_MARKDOWN:
        parser, env = _parser(), {"pictures": pictures}
        tokens = parser.parse(source, env)
        kept = Counter(WORD.findall(" ".join(_contents(tokens))))
        if Counter(WORD.findall(SYNTAX.sub("", source))) <= kept:
            return clean(parser.renderer.render(tokens, parser.options, env))
    return Markup("<pre>{}</pre>").format(source)


def typed_line(source: str) -> Markup:
    """Renders one typed line, such as a rubric item, as safe HTML."""
    return clean(_parser().renderInline(source, {"pictures": lambda name: None}))


def _contents(tokens: Sequence[Token]) -> Iterator[str]:
    """Yields the text of each parsed token, nested tokens included."""
    for token in tokens:
        yield from _contents(token.children) if token.children else [token.content]


@cache
def _parser() -> MarkdownIt:
    """Returns the markdown parser for typed text, in which HTML and links stay text."""
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    parser.disable(["link", "image", "autolink", "reference", "entity", "blockquote", "lheading"])
    for rule in (_maths, _times_sign, _picture, _line_break):
        parser.inline.ruler.before("escape", rule.__name__, rule)
    parser.add_render_rule("maths", lambda _, tokens, i, *rest: formula(**tokens[i].meta))
    parser.add_render_rule("picture", _render_picture)
    return parser


def _add_token(
    state: StateInline, silent: bool, kind: str, found: re.Match[str], **meta: Any
) -> bool:
    """Adds a token for the matched text, moves the parser past it, and returns True."""
    if not silent:
        token = state.push(kind, "", 0)
        token.content, token.meta = found[0], meta
    state.pos = found.end()
    return True


def _maths(state: StateInline, silent: bool) -> bool:
    """Parser rule: reads a LaTeX formula, unless the dollar signs look like prices."""
    found = FORMULA.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    latex = found["display"] or found["environment"] or found["inline"]
    if (found["inline"] and BETWEEN_PRICES.match(latex)) or NOT_FOR_MATHS.search(
        WORDS_IN_MATHS.sub("", latex)
    ):
        return False
    return _add_token(state, silent, "maths", found, latex=latex, display=not found["inline"])


def _times_sign(state: StateInline, silent: bool) -> bool:
    """Parser rule: keeps `*` and `_` inside a word as text, so that `w*eta*v` is no emphasis."""
    found = EMPHASIS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    before, after = state.src[state.pos - 1 : state.pos], state.src[found.end() : found.end() + 1]
    is_edge = before in " \t\n(\"“'" or after in " \t\n).,;:!?\"”'"
    return not is_edge and _add_token(state, silent, "text", found)


def _picture(state: StateInline, silent: bool) -> bool:
    """Parser rule: reads a markdown picture or an <img> tag."""
    if found := PICTURE.match(state.src, state.pos, state.posMax):
        return _add_token(state, silent, "picture", found, caption=found[1], name=found[2].strip())
    if found := PICTURE_TAG.match(state.src, state.pos, state.posMax):
        return _add_token(state, silent, "picture", found, caption="", name=found[1])
    return False


def _line_break(state: StateInline, silent: bool) -> bool:
    """Parser rule: reads <br> as a line break."""
    found = LINE_BREAK.match(state.src, state.pos, state.posMax)
    return found is not None and _add_token(state, silent, "hardbreak", found)


def _render_picture(_: Any, tokens: Any, index: int, options: Any, env: dict[str, Any]) -> str:
    """Renders a picture with its caption, or a remark that it was not handed in."""
    name, caption = tokens[index].meta["name"], tokens[index].meta["caption"]
    address = env["pictures"](unquote(name)) or (PASTED_PICTURE.match(name) and name)
    if not address:
        return f"{escape(tokens[index].content)} <em>(this picture was not handed in)</em>"
    label = "" if name.endswith(caption) else f"<br><small>{escape(caption)}</small>"
    return f'<img src="{escape(address)}" alt="{escape(caption)}">{label}'
