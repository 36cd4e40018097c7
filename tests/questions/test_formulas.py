from xml.etree.ElementTree import fromstring

import pytest
from latex2mathml.converter import convert

from mlcourse_lib.questions.mathml import to_mathml
from mlcourse_lib.questions.rendering import to_html
from mlcourse_lib.questions.writing import show

LAYOUT = ("mfrac", "msqrt", "msub", "msup", "msubsup", "mtable", "mtr", "mtd")


def reading(element):
    """The formula's characters, with brackets for its fractions, scripts, roots and tables."""
    tag, parts = element.tag.split("}")[-1], [reading(child) for child in element]
    return f"{tag}[{'; '.join(parts)}]" if tag in LAYOUT else (element.text or "") + "".join(parts)


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1}{2n} \sum_{i=1}^n (y_i - w^\top x_i)^2",
        r"\frac12 x^23 + 0.25",
        r"\sqrt{d_k} \le \lambda \cdot \eta_t^2 \times \Sigma",
        r"x^2_j \approx \exp(-z) / \log_2 8",
        r"\left( \frac{\partial L}{\partial w} \right)^2 \in \mathbb{R}",
        r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}",
    ],
)
def test_a_formula_reads_as_it_does_under_another_converter(latex):
    ours, theirs = reading(to_mathml(latex)), reading(fromstring(convert(latex)))
    assert ours.replace("⋅", "·") == theirs


@pytest.mark.parametrize("latex", [r"\frac{1}", "{x", "x}", r"\left( x", r"\unknown", "x^"])
def test_a_broken_formula_is_refused(latex):
    with pytest.raises(ValueError):
        to_mathml(latex)


def test_markdown_leaves_formulas_code_and_prices_alone():
    html = to_html(r"$a_1 * b_1 * c$ costs \$5, `$x$` and <i>", lambda latex, _: f"[{latex}]")
    assert html == "<p>[a_1 * b_1 * c] costs $5, <code>$x$</code> and &lt;i&gt;</p>"


def test_numbers_are_written_as_by_hand():
    written = [show(value, 2) for value in (2.0, 0.1 + 0.2, 0.625, -0.625, -0.001, 1500)]
    assert written == ["2", "0.3", "0.63", "-0.63", "0", "1500"]
