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
    if len(PICTURE.sub("", source)) <= LONGEST_MARKDOWN:
        parser, env = _parser(), {"pictures": pictures}
        tokens = parser.parse(source, env)
        kept = Counter(WORD.findall(" ".join(_contents(tokens))))
        if Counter(WORD.findall(SYNTAX.sub("", source))) <= kept:
            return clean(parser.renderer.render(tokens, parser.options, env))
    return Markup("<pre>{}</pre>").format(source)


def typed_line(source: str) -> Markup:
    return clean(_parser().renderInline(source, {"pictures": lambda name: None}))


def _contents(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        yield from _contents(token.children) if token.children else [token.content]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    parser.disable(["link", "image", "autolink", "reference", "entity", "blockquote", "lheading"])
    for rule in (_maths, _times_sign, _picture, _line_break):
        parser.inline.ruler.before("escape", rule.__name__, rule)
    parser.add_render_rule("maths", lambda _, tokens, i, *rest: formula(**tokens[i].meta))
    parser.add_render_rule("picture", _render_picture)
    return parser


def _take(state: StateInline, silent: bool, kind: str, found: re.Match[str], **meta: Any) -> bool:
    if not silent:
        token = state.push(kind, "", 0)
        token.content, token.meta = found[0], meta
    state.pos = found.end()
    return True


def _maths(state: StateInline, silent: bool) -> bool:
    found = FORMULA.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    latex = found["display"] or found["environment"] or found["inline"]
    if (found["inline"] and BETWEEN_PRICES.match(latex)) or NOT_FOR_MATHS.search(
        WORDS_IN_MATHS.sub("", latex)
    ):
        return False
    return _take(state, silent, "maths", found, latex=latex, display=not found["inline"])


def _times_sign(state: StateInline, silent: bool) -> bool:
    """Emphasis starts or ends a word. A star that has something on both sides multiplies."""
    found = EMPHASIS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    before, after = state.src[state.pos - 1 : state.pos], state.src[found.end() : found.end() + 1]
    is_edge = before in " \t\n(\"“'" or after in " \t\n).,;:!?\"”'"
    return not is_edge and _take(state, silent, "text", found)


def _picture(state: StateInline, silent: bool) -> bool:
    if found := PICTURE.match(state.src, state.pos, state.posMax):
        return _take(state, silent, "picture", found, caption=found[1], name=found[2].strip())
    if found := PICTURE_TAG.match(state.src, state.pos, state.posMax):
        return _take(state, silent, "picture", found, caption="", name=found[1])
    return False


def _line_break(state: StateInline, silent: bool) -> bool:
    found = LINE_BREAK.match(state.src, state.pos, state.posMax)
    return found is not None and _take(state, silent, "hardbreak", found)


def _render_picture(_: Any, tokens: Any, index: int, options: Any, env: dict[str, Any]) -> str:
    name, caption = tokens[index].meta["name"], tokens[index].meta["caption"]
    address = env["pictures"](unquote(name)) or (PASTED_PICTURE.match(name) and name)
    if not address:
        return f"{escape(tokens[index].content)} <em>(this picture was not handed in)</em>"
    label = "" if name.endswith(caption) else f"<br><small>{escape(caption)}</small>"
    return f'<img src="{escape(address)}" alt="{escape(caption)}">{label}'
