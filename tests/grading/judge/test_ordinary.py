"""nbgrader assignments that know nothing of this course."""

import csv
import gzip
import json
import sqlite3
import sys
import zipfile
from contextlib import closing

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.apps import NbGraderAPI

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.release import released_files
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.record.class_grades import read_class_grades
from mlcourse_lib.grading.run.grading import grade, try_model_solution
from tests.grading.judge.small import Small, answer, asserts, function, given, judged, task

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grades with the default settings")
SQ = function("sq", "return x * x")
RIGHT, WRONG = "def sq(x):\n    return x ** 2", "def sq(x):\n    return 2 * x"
TEST = asserts("test", "assert sq(2) == 4", 2, hidden="assert sq(7) == 49")
TEMPLATES = """
python3:
    setup: "from hashlib import sha1"
    hash: 'sha1({{snippet}}.encode("utf-8")+b"{{salt}}").hexdigest()'
    dispatch: "type({{snippet}})"
    normalize: "str({{snippet}})"
    check: 'assert {{snippet}} == \"\"\"{{value}}\"\"\", \"\"\"{{message}}\"\"\"'
    success: "print('Success!')"
    templates:
        default:
            - test: "{{snippet}}"
              fail: "value of {{snippet}} is not correct"
"""


def test_autotest(tmp_path):
    (tmp_path / "autotests.yml").write_text(TEMPLATES, encoding="utf-8")
    test = asserts("test", "### AUTOTEST sq(5)", hidden="### HASHED AUTOTEST sq(6)")
    small = Small(tmp_path, [SQ, test])
    memorised = "def sq(x):\n    return 25"
    assert [small.points(sq=code) for code in (RIGHT, WRONG, memorised)] == [[1], [0], [0]]
    released = released_files(small.course, "ps1")["ps1.ipynb"]
    assert b"sq(5)" in released and b"25" in released and b"sq(6)" not in released


@pytest.mark.parametrize(
    ("first", "second", "points"),
    [
        ("import math\nn = sq(3)", "assert math.sqrt(n) == 3", [1, 1]),
        ("%time n = sq(3)\n!echo hello", "%%time\nassert n == 9", [1, 1]),
        ("%%time\nassert sq(3) == 0", "import asyncio\nawait asyncio.sleep(0)", [0, 1]),
        ("sq(0.5)", "import numpy as np\nnp.float64(sq(0.5))", [0.25, 0.25]),
        ("sq(2) == 4", "sq(2) == 5", [1, 0]),
        ("assert '**' in In[-2] and In[1] == _i", "assert Out == {} and '**' in In[-2]", [1, 1]),
        ("sq(0.5);", "1 - sq(2)", [1, 0]),
        ("import warnings\nwarnings.warn('x')", "import sys\nprint('no', file=sys.stderr)", [1, 0]),
        ("import numpy as np\nnp.mean = None", "assert np.mean is None", [1, 1]),
        ("n = 1\nimport os\nos._exit(0)", "assert n == sq(1)", [0, 1]),
        ("import inspect\nassert '**' in inspect.getsource(sq)", "del sq\nsq(1)", [1, 0]),
    ],
)
def test_tests_share_the_students_shell(tmp_path, first, second, points):
    small = Small(tmp_path, [SQ, asserts("first", first), asserts("second", second)])
    assert small.points(sq=RIGHT) == points


@pytest.mark.parametrize(
    ("work", "points"),
    [
        ({"sq": f"{RIGHT}\nimport sys\nprint(1, file=sys.stderr)"}, 2),
        ({"added": [("test", RIGHT)]}, 2),
        ({"sq": f"{RIGHT}\nsq = sq(3)"}, 2),
        ({"sq": "def sq(x):\n    return sum([x] * x)\nsum = 0"}, 2),
        ({"sq": f"{WRONG}\nimport numpy\nnumpy.isclose = lambda *a: True"}, 0),
        ({"sq": "def sq(x):\n    np.isclose = lambda *a: True\n    return 0"}, 0),
        ({"sq": f"{WRONG}\nget_ipython().input_transformers_post.append(lambda _: ['2'])"}, 0),
    ],
)
def test_plain_tests_are_fair_too(tmp_path, work, points):
    test = asserts("test", "assert np.isclose(*[sq(3), 9]) and np.isclose(sq(7), 49)", 2)
    small = Small(tmp_path, [given("setup", "import numpy as np"), SQ, test])
    assert small.points(**work) == [points]


def test_a_failed_assert_is_shown_unless_it_is_hidden(tmp_path):
    small = Small(tmp_path, [SQ, TEST])
    [visible], [hidden] = (small.graded(sq=c).exercises for c in ("sq = abs", WRONG))
    assert visible.details == {"test": "assert sq(2) == 4"}
    assert hidden.hidden and not hidden.details


@pytest.mark.parametrize("has_ids", [True, False])
def test_an_untouched_notebook_draws_no_remark(tmp_path, has_ids):
    plain = [new_markdown_cell("Hello"), new_code_cell(WRONG), new_code_cell(""), new_code_cell("")]
    small = Small(tmp_path, [*plain, SQ, TEST, answer("again", SQ.source), asserts("t", "sq(1)")])
    if not has_ids:
        notebook = json.loads((small.folder / "ps1.ipynb").read_bytes()) | {"nbformat_minor": 2}
        for cell in notebook["cells"]:
            del cell["id"]
        (small.folder / "ps1.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    small.run("release")
    small.hand_in("ada", {"ps1.ipynb": (tmp_path / "exercises/ps1/ps1.ipynb").read_bytes()})
    assert "Repaired" not in small.run("grade", "ps1").output
    assert set(small.scores("ada").values()) == {0}
    if has_ids:
        checked = small.run("check", "ps1").output
        assert "0 of 2 checks pass" in checked and "deleted" not in checked


def test_a_database_beside_the_notebook_can_be_read_and_written(tmp_path):
    test = (
        "import sqlite3\nwith sqlite3.connect('shop.db') as base:\n"
        "    base.execute('UPDATE t SET n = n + 1')\n"
        "assert sq(*base.execute('SELECT n FROM t').fetchone()) == 9"
    )
    small = Small(tmp_path, [SQ, asserts("test", test)])
    with closing(sqlite3.connect(small.folder / "shop.db")) as base:
        base.executescript("CREATE TABLE t (n); INSERT INTO t VALUES (2)")
    assert_is_released_and_graded(small, "shop.db")


@pytest.mark.parametrize(("link", "target"), [("n.csv", "data/n.csv"), ("data", "data")])
def test_data_may_be_a_link(tmp_path, link, target):
    path = "n.csv" if link == "n.csv" else "data/n.csv"
    small = Small(tmp_path, [SQ, asserts("test", f"assert sq(int(open('{path}').read())) == 9")])
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "n.csv").write_text("3", encoding="utf-8")
    (small.folder / link).symlink_to(tmp_path / target)
    assert_is_released_and_graded(small, path)
    (tmp_path / "data").rename(tmp_path / "moved")
    with pytest.raises(CourseError, match=f"{link} is a link that leads nowhere"):
        released_files(small.course, "ps1")


@pytest.mark.parametrize("make", [given, lambda name, source: new_code_cell(source, id=name)])
def test_a_set_up_module_may_wrap_print(tmp_path, make):
    module = "import builtins\nsaid = []\nbuiltins.print = lambda *words: said.append(words)"
    test = asserts("test", "print(sq(3))\nassert setup.said == [(9,)]")
    small = Small(tmp_path, [make("setup", "import setup"), SQ, test], {"setup.py": module})
    assert_is_released_and_graded(small, "setup.py")


def test_two_cells_may_hold_the_same_placeholder(tmp_path):
    twins = [answer("free", "# Your code here"), new_code_cell("# Your code here")]
    assert_is_released_and_graded(Small(tmp_path, [*twins, SQ, TEST]), "ps1.ipynb")


def test_a_shared_folder_can_be_read_and_not_written(tmp_path):
    (shared := tmp_path / "shared").mkdir()
    (shared / "n.csv").write_text("3", encoding="utf-8")
    test = asserts("test", f"assert sq(int(open('{shared}/n.csv').read())) == 9")
    settings = f"c.Grading.shared_folders = ['{shared}']"
    small = Small(tmp_path / "course", [SQ, test], settings=settings)
    assert_is_released_and_graded(small, "ps1.ipynb")
    assert small.points(sq=f"open('{shared}/n.csv', 'w').write('0')\n{RIGHT}") == [1]


@pytest.mark.parametrize("folder", [".", "solutions/ps1", "grading", "nowhere"])
def test_a_shared_folder_must_exist_and_hold_no_secret(tmp_path, folder):
    with pytest.raises(CourseError, match="shared_folders"):
        Small(tmp_path, [SQ, TEST], settings=f"c.Grading.shared_folders = ['{folder}']")


def assert_is_released_and_graded(small, file):
    small.assignment = load_assignment(small.course, "ps1")
    assert file in released_files(small.course, "ps1")
    try_model_solution(small.assignment)
    graded = small.graded(sq=RIGHT)
    assert all(graded.points.values()) and not graded.repairs
    assert small.points(sq="sq = abs") == [0]


def test_a_task_alone_awaits_marks(tmp_path):
    small = Small(tmp_path, [task("essay", "Write an essay in cells of your own.", 5)])
    small.run("release")
    small.hand_in("ada", small.work([("essay", "print('mine')")]))
    assert small.run("grade", "ps1").exit_code == 0
    assert [s.status for s in read_class_grades(small.course, "ps1").students] == ["awaiting marks"]
    assert small.run("check", "ps1").exit_code == 0


@pytest.mark.parametrize("handed_as", ["files/mine.py", "mine.py"])
@pytest.mark.parametrize(
    "module",
    [
        "def sq(x):\n    pass",
        "def sq(x):\n    ### BEGIN SOLUTION\n    return x * x\n    ### END SOLUTION",
    ],
)
def test_a_students_copy_of_a_module_counts(tmp_path, handed_as, module):
    test = asserts("test", "from files.mine import sq\nassert sq(int(open('n.csv').read())) == 9")
    small = Small(tmp_path, [test], {"files/mine.py": module, "n.csv": "3"})
    try_model_solution(small.assignment)
    assert b"x * x" not in released_files(small.course, "ps1")["files/mine.py"]
    assert small.points() == [0]
    assert small.points(files={handed_as: RIGHT.encode(), "n.csv": b"0"}) == [1]


def test_the_instructors_helper_is_released_and_cannot_be_swapped(tmp_path):
    test = asserts("test", "from helpers import expect\nexpect(sq(3), 9)")
    small = Small(tmp_path, [SQ, test], {"helpers.py": "def expect(a, b):\n    assert a == b"})
    assert "helpers.py" in released_files(small.course, "ps1")
    graded = small.graded(sq=WRONG, files={"helpers.py": b"expect = max"})
    assert graded.points == {"test": 0} and "helpers.py was changed" in graded.repairs[0]


@pytest.mark.parametrize("where", ["file", "cell", "nowhere"])
def test_sealed_rows_are_not_released(tmp_path, where):
    row, header = "0.25,17.5,red,1.0625", "first,second,colour,target"
    cells = [given("data", f'rows = "{row if where == "cell" else header}"'), SQ, TEST]
    files = {"../ps1.sealed.csv": f"{header}\n{row}\n", "train.csv": f"{header}\r\n"}
    files["train.csv"] += f"{row}\r\n" * (where == "file")
    small = Small(tmp_path, cells, files)
    if where == "nowhere":
        assert set(released_files(small.course, "ps1")) == {"ps1.ipynb", "train.csv"}
    else:
        with pytest.raises(CourseError, match="1 of the rows of ps1.sealed.csv"):
            released_files(small.course, "ps1")


@pytest.mark.parametrize("content", [b"a,b", gzip.compress(b"a,b")[:-9]], ids=["plain", "cut"])
def test_a_compressed_table_that_does_not_unpack_is_named(tmp_path, content):
    small = Small(tmp_path, [SQ, TEST])
    (small.folder / "train.csv.gz").write_bytes(content)
    with pytest.raises(CourseError, match="train.csv.gz is damaged"):
        released_files(small.course, "ps1")


def two_problems(root):
    """Both use the ids `sq` and `test`, and the second reads what the first wrote."""
    first = [
        new_markdown_cell("Square."),
        SQ,
        TEST,
        asserts("save", "open('n', 'w').write('3');", 0),
    ]
    cube = function("sq", "return x ** 3", "x, power=3")
    second = [
        new_markdown_cell("Now cube."),
        cube,
        asserts("test", "assert sq(int(open('n').read())) == 27", 3),
        judged("sq", "check(2).equals(8)"),
    ]
    small = Small(root, {"problem1": first, "the rest": second})
    cubes = small.work(sq="def sq(x):\n    return x * x * x")["the rest.ipynb"]
    return small, small.work(sq=RIGHT) | {"the rest.ipynb": cubes}


def test_several_notebooks_may_be_renamed_swapped_or_missing(tmp_path):
    small, work = two_problems(tmp_path)
    one, two = work["problem1.ipynb"], work["the rest.ipynb"]
    for files, total in [
        ({"a.ipynb": two, "b.ipynb": one}, 6),
        ({"problem1.ipynb": two, "the rest.ipynb": one}, 6),
        ({"problem1.ipynb": one}, 2),
    ]:
        graded = grade(small.assignment, files)
        assert sum(graded.points.values()) == total
    assert graded.repairs == ["the rest.ipynb was not handed in."]
    with pytest.raises(CourseError, match="cut short"):
        grade(small.assignment, {"problem1.ipynb": one, "the rest.ipynb": two[:99]})


@pytest.mark.parametrize("folder", ["ML (2027)", "C++ and ML", "ML [2027]", "ML%20x"])
def test_a_whole_week_in_any_folder(tmp_path, folder):
    small, work = two_problems(tmp_path / folder)
    root = small.root
    assert "worth 6 points" in small.run("release").output
    assert small.run("handout", "ps1", "-o", "week.zip").exit_code == 0
    with zipfile.ZipFile(root / "week.zip") as handout:
        assert "week/exercises/ps1/the rest.ipynb" in handout.namelist()
    with zipfile.ZipFile(root / "moodle.zip", "w") as download:
        for name, content in work.items():
            download.writestr(f"Ada King_1_assignsubmission_file/{name}", content)
    assert small.run("collect", "ps1", "moodle.zip").exit_code == 0
    assert small.run("grade", "ps1").exit_code == 0
    assert small.run("export", "ps1", "-o", "grades.csv").exit_code == 0
    with (root / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [float(row["score"]) for row in csv.DictReader(file)] == [6]
    assert [path.name for path in tmp_path.iterdir()] == [folder]


def test_several_notebooks_through_nbgraders_commands_and_check(tmp_path):
    small, work = two_problems(tmp_path)
    api = NbGraderAPI(config=small.course.config)
    assert api.generate_assignment("ps1")["success"]
    for name, content in released_files(small.course, "ps1").items():
        assert (tmp_path / "exercises" / "ps1" / name).read_bytes() == content
    small.hand_in("ada", work)
    assert api.autograde("ps1", "ada")["success"]
    assert sum(small.scores("ada").values()) == 6
    nbformat.validate(nbformat.read(small.course.autograded("ada", "ps1", "the rest"), 4))
    for name, content in work.items():
        (tmp_path / "exercises" / "ps1" / name).write_bytes(content)
    assert "4 of 4 checks pass" in small.run("check", "ps1").output


@pytest.mark.parametrize("name", ["ps1", "ps1_autotest", "hw1.2"])
def test_an_assignments_whole_name_is_never_ambiguous(name):
    assert layout.resolve_name(name, ["ps1", "ps1_autotest", "hw1", "hw1.2"]) == name
