import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcourse_lib.grading.present.text.authored import to_html
from mlcourse_lib.grading.present.text.code import code_html
from mlcourse_lib.grading.present.text.typed import typed_html


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        '<a href="javascript:alert(1)">x</a>',
        '<a href="data:text/html,alert(1)">x</a>',
        '<svg onload="alert(1)"></svg><iframe srcdoc="alert(1)"></iframe>',
        r"$\href{javascript:alert(1)}{x}$",
        r"$\text{<img src=x onerror=alert(1)>}$",
        "![](https://example.invalid/alert.png) ![](//example.invalid/alert.png)",
        "<style>body { display: none } /* alert */</style>",
    ],
)
@pytest.mark.parametrize("render", [to_html, typed_html])
def test_nothing_runs_or_loads(source, render):
    for tag in BeautifulSoup(render(source), "html.parser").find_all():
        assert tag.name not in ("script", "style", "svg", "iframe")
        assert "alert" not in str(tag.attrs)


def shown(source):
    return BeautifulSoup(typed_html(source), "html.parser").get_text().strip()


@pytest.mark.parametrize(
    "source",
    [
        "when error<delta it is square, and when error>delta it is linear",
        "a house of $1500 pulls harder than one of $30",
        "from $5-$6, or $6 or 5$, or 5$ and 6$",
        "x<y, w*eta*v, X**2 + y**2, (a+b)*(c+d)*(e), w_i and v_j",
        "w[i](x) <b>and</b> <!-- this --> &amp; <https://example.invalid>",
        "[a]: because",
        "the error is\n> delta",
        "$50% of all$ and $the cost of it$",
        "a | b\n-|-\n|w| is | small",
        "```because it overshoots",
    ],
)
def test_what_a_person_typed_is_shown_as_typed(source):
    assert shown(source).split() == source.split()


PIECES = [*"<>*_`$[]()!|#&\\-=~%{}: \n", "\n\n", "```", "<!--", "](", "\n-|-\n", "$$"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=3), max_size=10))
def test_no_word_is_lost_among_any_signs(gaps):
    words = [chr(ord("а") + place) for place in range(len(gaps))]  # no LaTeX command is Cyrillic
    source = " ".join("".join(gap) + word for gap, word in zip(gaps, words, strict=True))
    assert set(words) <= set(shown(source))


def test_markdown_that_was_meant_is_set():
    html = typed_html("**(a)** *So* `w` is $\\delta$, $ a_i $ and $$x^2$$\n\n- one<br>two")
    counts = [html.count(f"<{tag}") for tag in ("strong", "em>", "code", "math", "li", "br")]
    assert counts == [1, 1, 1, 3, 1, 1]


def test_maths_becomes_mathml():
    html = to_html(r"So $a < b_i$ and $$\frac{1}{n} \sum_i x_i$$ for 3 \$.")
    assert html.count("<math") == 2
    assert "<mfrac>" in html
    assert "<mo>&lt;</mo>" in html
    assert "3 $" in html


def test_a_formula_that_cannot_be_set_is_shown_as_typed():
    assert r"<code>\left( x</code>" in to_html(r"$\left( x$")


def test_folded_hints_and_pasted_pictures_stay():
    html = to_html(
        "<details><summary>Hint</summary>\n\n![](data:image/png;base64,AAAA)\n</details>"
    )
    assert "<details><summary>" in html
    assert 'src="data:image/png;base64,AAAA"' in html


@pytest.mark.parametrize(
    ("code", "coloured"),
    [
        ("if a<b and c>d: return '&lt;'", ["if", "and", "return", "'&lt;'"]),
        ('x = "# </pre><script>"  # it\'s <b>', ['"# </pre><script>"', "# it's <b>"]),
        ('"""One\nfor "two"."""\nformat = "open', ['"""One\nfor "two"."""']),
    ],
)
def test_coloured_code_is_shown_as_typed(code, coloured):
    page = BeautifulSoup(code_html(code), "html.parser")
    assert page.text == code
    assert [span.text for span in page.select("pre *")] == coloured
