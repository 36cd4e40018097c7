"""LaTeX as MathML, which browsers set with no script."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

MATH_TAGS = """math mrow mi mn mo ms mtext mspace mfrac msqrt mroot mstyle mpadded mphantom msub
    msup msubsup munder mover munderover mtable mtr mtd menclose"""
MATH_ATTRIBUTES = """display displaystyle scriptlevel mathvariant stretchy fence form accent width
    lspace rspace minsize maxsize movablelimits linethickness columnalign"""
LONGEST_FORMULA = 3000
MACRO = re.compile(r"\\(?:(?:re)?new|def|Declare)")


@lru_cache(maxsize=4096)
def formula(latex: str, display: bool) -> str:
    """Converts LaTeX to MathML. What is too long, invalid or defines macros stays code."""
    if len(latex) <= LONGEST_FORMULA and not MACRO.search(latex):
        try:
            tree = convert_to_element(
                latex.replace("{aligned}", "{align*}"), display="block" if display else "inline"
            )
            for element in tree.iter():  # the converter leaves character references in its text
                element.text = element.text and unescape(element.text)
            return tostring(tree, encoding="unicode", short_empty_elements=False)
        except Exception:
            pass
    return f"<code>{escape(latex)}</code>"
