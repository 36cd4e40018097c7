import re
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import numpy as np
import pytest
from typer.testing import CliRunner

from mlcourse_lib.cli import build_app
from mlcourse_lib.errors import CourseError
from mlcourse_lib.outline import read_cells, sections
from tests.course import ROOT
from tests.questions.small_bank import write_course


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(write_course(tmp_path))
    return lambda line: CliRunner().invoke(build_app(), line, catch_exceptions=False)


def share_asked(text):
    part, whole = re.search(r"\\\(\\frac\{(\d+)\}\{(\d+)\}\\\)", text).groups()
    return int(part) / int(whole)


def test_moodle_gets_a_category_of_twenty_variants_for_each_drawn_question(run, tmp_path):
    run("quiz 01 --moodle quiz.xml")
    groups = {}
    for item in fromstring((tmp_path / "quiz.xml").read_bytes()):
        if item.get("type") == "category":
            group = groups[item.findtext("category/text").rsplit("/")[-1]] = []
        else:
            group.append(item)
    assert {name: len(items) for name, items in groups.items()} == {
        "share": 20,
        "slope": 20,
        "colour": 1,
    }
    assert len({item.findtext("questiontext/text") for item in groups["share"]}) == 20
    for item in groups["share"]:
        text = item.findtext("questiontext/text")
        assert r"\(a &lt; b\) &amp; &lt;b&gt;" in text and "$" not in text
        right, mistake, other = item.findall("answer")
        assert (right.get("fraction"), right.findtext("tolerance")) == ("100", "0.01")
        assert float(right.findtext("text")) == share_asked(text)
        assert "share of the others" in mistake.findtext("feedback/text")
        assert (other.findtext("text"), other.get("fraction")) == ("*", "0")
    picture = groups["slope"][0].find("questiontext")
    assert f"@@PLUGINFILE@@/{picture.find('file').get('name')}" in picture.findtext("text")
    options = {a.findtext("text"): a.get("fraction") for a in groups["colour"][0].iter("answer")}
    assert options == {"<p>Green</p>": "100", "<p>Blue</p>": "0", "<p>White</p>": "0"}


def test_canvas_gets_one_right_range_that_never_holds_zero(run, tmp_path):
    run("quiz 01 --canvas quiz.zip")
    with ZipFile(tmp_path / "quiz.zip") as archive:
        manifest = fromstring(archive.read("imsmanifest.xml"))
        listed = [file.get("href") for file in manifest.findall(".//{*}file")]
        assert sorted([*listed, "imsmanifest.xml"]) == sorted(archive.namelist())
        quiz = fromstring(archive.read(listed[0]))
    groups = {group.get("title"): group for group in quiz.findall(".//{*}section/{*}section")}
    assert [group.findtext(".//{*}selection_number") for group in groups.values()] == ["1"] * 3
    items = groups["share"].findall("{*}item")
    assert len(items) == 20
    for item in items:
        text = item.findtext("{*}presentation//{*}mattext")
        (low,), (high,) = (item.findall(f".//{{*}}{end}") for end in ("vargte", "varlte"))
        assert 0 < float(low.text) < share_asked(text) < float(high.text)
        assert r"\(a &lt; b\)" in text
        assert "share of the others" in item.findtext("{*}itemfeedback//{*}mattext")
    picture = groups["slope"].findtext(".//{*}mattext")
    assert re.search(r'FILEBASE%24/(.+?)"', picture)[1] in listed
    right = groups["colour"].findtext(".//{*}respcondition[@continue='No']//{*}varequal")
    label = groups["colour"].find(f".//{{*}}response_label[@ident='{right}']")
    assert label.findtext(".//{*}mattext") == "<p>Green</p>"


def test_kept_and_optional_questions_reach_an_lms_only_when_asked_for(run, tmp_path):
    for option, words in [("--kept", "The kept question?"), ("--optional", "An aside?")]:
        run("quiz 01 --moodle plain.xml --exclude slope")
        run(f"quiz 01 --moodle asked.xml --exclude slope {option}")
        assert words not in (tmp_path / "plain.xml").read_text("utf-8")
        assert words in (tmp_path / "asked.xml").read_text("utf-8")
    with pytest.raises(CourseError, match="can reach students"):
        run("quiz 01 --kept --moodle course/quiz.xml")


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("1 - part / whole", "part / whole", "share in .*01_small.py is faulty with seed 0.*same"),
        ("[50, 100]", "[0]", "share in .*01_small.py is faulty with seed 0: ZeroDivisionError"),
        ("def share(rng):", "def share(rng)", "01_small.py cannot be read: SyntaxError.*line 6"),
    ],
)
def test_a_faulty_question_is_named_with_its_file_and_seed(run, tmp_path, old, new, told):
    file = tmp_path / "course" / "questions" / "01_small.py"
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(CourseError, match=told):
        run("quiz 01 --moodle quiz.xml")
    assert not (tmp_path / "quiz.xml").exists()


def test_a_question_whose_section_was_cut_is_left_out_and_named(run, tmp_path):
    lesson = tmp_path / "course" / "01_small.ipynb"
    lesson.write_text(lesson.read_text("utf-8").replace('"second"', '"other"'), "utf-8")
    told = run("quiz 01 --moodle q").output
    assert "course/questions/01_small.py: these questions are left out" in told
    assert "colour ('second')" in told
    assert "grass" not in (tmp_path / "q").read_text("utf-8")


def test_the_manuals_examples_are_valid_questions():
    page = (ROOT / "docs" / "questions.md").read_text(encoding="utf-8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    variant = names["step_on_a_parabola"].ask(np.random.default_rng(0))
    w, eta = map(float, re.findall(r"= ([\d.]+)\$", variant.text))
    assert variant.answer == pytest.approx(w * (1 - 2 * eta))
    lesson = sections(read_cells(ROOT / "course" / "01_regression.ipynb"))
    assert names["rising_cost"].section in [section.id for section in lesson]
