import pytest

from mlcourse_lib.grading.present.feedback.markdown import to_html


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
def test_nothing_runs_or_loads(source):
    assert "alert" not in to_html(source).replace("&lt;img src=x onerror=alert", "")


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
