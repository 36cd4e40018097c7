"""The marker and the student see the work as it was handed in."""

from base64 import b64decode, b64encode
from urllib.request import urlopen

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_output

from tests.grading.marking.week import NAME, PNG, Tab, Week, data_of

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>window.ran = 1</script></svg>'
TABLE = "<table><tr><td onclick='ran()'>fold 4.25</td></tr></table><script>ran()</script>"
FIGURE = b64encode(b64decode(PNG) + b"as saved").decode()


def saved(code, *bundles):
    return new_code_cell(code, outputs=[new_output("display_data", data) for data in bundles])


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    week = Week.make(tmp_path_factory.mktemp("handed_in"))
    week.hand_in("pdf", files={"report.pdf": b"%PDF one"})
    week.hand_in("scan", files={"Scan.PNG": b64decode(PNG)})
    week.hand_in("blank", files={"predictions.csv": b"1,2"})
    week.course.submitted("paper", NAME).mkdir(parents=True)
    (week.course.submitted("paper", NAME) / "paper.pdf").write_bytes(b"%PDF two")
    cells = [
        saved("import matplotlib.pyplot as plt; plt.plot([1, 2])", {"image/png": FIGURE}),
        saved("slow_cross_validation()", {"text/html": TABLE, "text/plain": "fold ..."}),
        saved("draw()", {"image/svg+xml": SVG}),
        saved("flood()", *[{"text/plain": "flood " * 1000}] * 500),
        saved("plotly()", {"text/html": "<div><script>ran()</script></div>"}),
        "never_run()",
    ]
    week.hand_in("project", "See the figures.", added=cells)
    week.grade()
    return week


@pytest.fixture(scope="module")
def share(week):
    week.run("mark", NAME, "--split", 1, "-o", "out")
    return data_of(next((week.root / "out").iterdir()).read_text(encoding="utf-8"))


def test_a_pdf_or_a_picture_awaits_a_mark_and_is_dealt_out(week, share):
    assert week.exported() == dict.fromkeys(["pdf", "scan", "paper", "project"]) | {"blank": 6}
    html = "".join(answer["html"] for answer in share["questions"][0]["answers"])
    page = BeautifulSoup(html, "html.parser")
    shown = [tag.get("data-pdf") or tag["src"] for tag in page.select(".attached")]
    contents = {b64decode(share["files"][name].partition(",")[2]) for name in shown}
    assert contents == {b"%PDF one", b"%PDF two", b64decode(PNG)}


def test_outputs_are_the_saved_ones_for_marker_and_student(week, share):
    [html] = [a["html"] for a in share["questions"][0]["answers"] if "See the" in a["typed"]]
    assert "As saved in their notebook" in html and html.count("No output was saved") == 1
    assert "needs a script" in html
    assert "Output cut here" in html and len(html) < 40_000
    for shown, files in [(html, share["files"]), (week.feedback("project"), {})]:
        images = BeautifulSoup(shown, "html.parser").select("img")
        assert [files.get(image["src"], image["src"]) for image in images] == [
            f"data:image/png;base64,{FIGURE}",
            f"data:image/svg+xml;base64,{b64encode(SVG.encode()).decode()}",
        ]
        assert "<td>fold 4.25</td>" in shown and "ran()" not in shown


def test_a_tab_from_before_a_restart_still_gets_its_files(week):
    with week.serving() as old:
        picture = BeautifulSoup(Tab(old).answer("scan")["html"], "html.parser").img["src"]
    with week.serving(port=old.server_port), urlopen(old.url.replace("/?", f"/{picture}?")) as got:
        assert got.read() == b64decode(PNG)


def test_another_pdf_brings_the_mark_back_but_a_renamed_one_does_not(week):
    folder = week.course.submitted("pdf", NAME)
    with week.serving() as server:
        Tab(server).mark("pdf", [1])
        (folder / "report.pdf").rename(folder / "report-1.pdf")
        week.grade()
        assert week.exported()["pdf"] == 8
        (folder / "report-1.pdf").write_bytes(b"%PDF better")
        week.grade()
        assert week.exported()["pdf"] is None
        assert "has changed" in Tab(server).answer("pdf")["review"]
