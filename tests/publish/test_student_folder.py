"""`update`, `restore` and `init`, in the folder that a student unzipped."""

import json
import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from mlcourse_lib.errors import CourseError
from mlcourse_lib.publish.handout.bundle import make_handout, write_handout
from mlcourse_lib.publish.materials import restoring
from mlcourse_lib.publish.materials.edition import ORIGINALS, Edition, read_handout
from mlcourse_lib.publish.materials.updating import Update
from tests.course import ROOT
from tests.publish.courses import ASSIGNMENT, LESSON, WEEK, edit, small_course, text_in

DATA = f"exercises/{WEEK}/birds.csv"


@pytest.fixture(scope="module")
def handouts(tmp_path_factory):
    """The first week, then both weeks after a lesson, a statement, data and the library changed."""
    root = small_course(tmp_path_factory.mktemp("instructor"), WEEK, "01_regression")
    data = root / "solutions" / WEEK / "birds.csv"
    data.write_text("mass\n1\n")
    first = make_handout(root, [WEEK]).edition
    first.library |= {"models/retired.py": b"", "datasets/extra.csv": b"old"}
    write_handout(first, root / "first.zip")
    edit(root / LESSON, "title", "# A better title")
    edit(root / "solutions" / WEEK / f"{WEEK}.ipynb", "about_predict", "A clearer statement.")
    data.write_text("mass\n2\n")
    second = make_handout(root, [WEEK, "01_regression"]).edition
    second.library["datasets/extra.csv"] = b"new"
    write_handout(second, root / "second.zip")
    return root / "first.zip", root / "second.zip"


@pytest.fixture
def folder(handouts, tmp_path):
    shutil.unpack_archive(handouts[0], tmp_path)
    folder = (tmp_path / "first").rename(tmp_path / "mon cours é")
    edit(folder / ASSIGNMENT, "predict", "my_answer = 1")
    return folder


def mlcourse_in(folder, *arguments):
    """The folder's own copy of the package runs."""
    command = [sys.executable, "-m", "mlcourse_lib", *map(str, arguments)]
    variables = os.environ | {"PYTHONPATH": str(folder), "MLCOURSE_COMMAND": ""}
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_update_delivers_everything_keeps_the_answer_and_says_so(folder, handouts):
    before = (folder / ASSIGNMENT).read_bytes()
    done = mlcourse_in(folder, "update", handouts[1])
    assert done.returncode == 0, done.stderr
    assert text_in(folder / LESSON, "title") == "# A better title"
    assert text_in(folder / ASSIGNMENT, "about_predict") == "A clearer statement."
    assert text_in(folder / ASSIGNMENT, "predict") == "my_answer = 1"
    assert (folder / DATA).read_text() == "mass\n2\n"
    assert (folder / "mlcourse_lib/datasets/extra.csv").read_text() == "new"
    assert not (folder / "mlcourse_lib/models/retired.py").exists()
    (saved,) = (folder / "replaced").iterdir()
    assert (saved / ASSIGNMENT).read_bytes() == before
    library = {path.name for path in contents(saved / "mlcourse_lib")}
    assert library == {"extra.csv", "retired.py"}
    for name in (LESSON, ASSIGNMENT, DATA, "course/01_regression.ipynb", "extra.csv", saved.name):
        assert name in done.stdout
    assert mlcourse_in(folder, "update", handouts[1]).stdout == "Everything is up to date.\n"


def test_an_update_with_no_handout_puts_a_deleted_check_back(folder):
    notebook = json.loads((folder / ASSIGNMENT).read_bytes())
    ids, check = (
        [cell["id"] for cell in notebook["cells"]],
        text_in(folder / ASSIGNMENT, "check_recall"),
    )
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] != "check_predict"]
    (folder / ASSIGNMENT).write_text(json.dumps(notebook), encoding="utf-8")
    edit(folder / ASSIGNMENT, "check_recall", "")
    assert mlcourse_in(folder, "update").returncode == 0
    assert [cell["id"] for cell in json.loads((folder / ASSIGNMENT).read_bytes())["cells"]] == ids
    assert text_in(folder / ASSIGNMENT, "check_recall") == check
    assert text_in(folder / ASSIGNMENT, "predict") == "my_answer = 1"
    assert "Nothing is missing. Name the new handout" in mlcourse_in(folder, "update").stdout


def test_the_manuals_advice_on_a_file_changed_on_disk_keeps_unsaved_typing(folder, handouts):
    assert "choose Overwrite" in (folder / "docs/students.md").read_text(encoding="utf-8")
    in_the_editor = (folder / ASSIGNMENT).read_bytes().replace(b"my_answer = 1", b"unsaved = 2")
    Update(folder, read_handout(handouts[1])).run()
    (folder / ASSIGNMENT).write_bytes(in_the_editor)
    Update(folder, read_handout(handouts[1])).run()
    assert text_in(folder / ASSIGNMENT, "predict") == "unsaved = 2"
    assert text_in(folder / ASSIGNMENT, "about_predict") == "A clearer statement."


def test_an_older_handout_undoes_nothing(folder, handouts):
    Update(folder, read_handout(handouts[1])).run()
    before = contents(folder)
    assert LESSON in Update(folder, read_handout(handouts[0])).run().outdated
    assert contents(folder) == before


def test_a_zip_that_the_browser_unpacked_is_read_as_the_zip(handouts, tmp_path):
    shutil.unpack_archive(handouts[1], tmp_path)
    assert read_handout(tmp_path) == read_handout(tmp_path / "second") == read_handout(handouts[1])


def test_a_renamed_notebook_is_the_one_that_is_updated(folder, handouts):
    mine = (folder / ASSIGNMENT).rename((folder / ASSIGNMENT).with_stem(f"ada_{WEEK}"))
    Update(folder, read_handout(handouts[1])).run()
    assert text_in(mine, "about_predict") == "A clearer statement."
    assert not (folder / ASSIGNMENT).exists()


def test_a_notebook_that_was_saved_over_the_update_is_updated_again(folder, handouts):
    open_in_jupyter = (folder / ASSIGNMENT).read_bytes()
    Update(folder, read_handout(handouts[1])).run()
    (folder / ASSIGNMENT).write_bytes(open_in_jupyter)
    assert list(Update(folder, read_handout(handouts[1])).run().changed) == [ASSIGNMENT]
    assert len(list((folder / "replaced").iterdir())) == 2


def test_an_edited_file_stays_until_the_instructor_changes_it_too(folder, handouts):
    (folder / DATA).write_text("mine")
    Update(folder, read_handout(handouts[0])).run()
    assert (folder / DATA).read_text() == "mine"
    changes = Update(folder, read_handout(handouts[1])).run()
    assert (changes.saved_in / DATA).read_text() == "mine"
    assert "you had changed it" in changes.changed[DATA][0]


def test_a_module_that_the_student_filled_in_stays_with_the_new_one_beside_it(tmp_path):
    module = "exercises/hw/files/helper.py"
    Update(tmp_path, Edition({module: b"stub"})).run()
    (tmp_path / module).write_text("mine")
    Update(tmp_path, Edition({module: b"better stub"})).run()
    assert (tmp_path / module).read_text() == "mine"
    assert (tmp_path / module).with_suffix(".new.py").read_text() == "better stub"


def test_restore_asks_which_notebook_of_several_is_meant():
    files = dict.fromkeys(["exercises/hw/a.ipynb", "exercises/hw/b.ipynb"], b"")
    with pytest.raises(CourseError, match="exercises/hw/a.ipynb, exercises/hw/b.ipynb"):
        restoring.choose_notebook(files, "hw", lesson=False)
    assert restoring.choose_notebook(files, "exercises/hw/b.ipynb", False) == "exercises/hw/b.ipynb"


def test_what_is_no_handout_is_refused(handouts, tmp_path):
    (cut := tmp_path / "cut.zip").write_bytes(handouts[0].read_bytes()[:-100])
    with pytest.raises(CourseError, match="damaged"):
        read_handout(cut)
    with ZipFile(other := tmp_path / "other.zip", "w") as archive:
        archive.writestr("photo.png", "")
    with pytest.raises(CourseError, match="not a handout"):
        read_handout(other)
    for path in ("course/../../x", "course/..\\..\\x", "/x", "C:x", ".venv/x"):
        write_handout(Edition({path: b""}, library={"__init__.py": b""}), other)
        with pytest.raises(CourseError, match="The handout holds"):
            read_handout(other)


def test_restore_gives_the_latest_clean_copy_and_keeps_each_old_one(folder, handouts):
    Update(folder, read_handout(handouts[1])).run()
    (folder / DATA).write_text("spoilt")
    assert mlcourse_in(folder, "restore", "0").returncode == 0
    assert "NotImplementedError" in text_in(folder / ASSIGNMENT, "predict")
    assert text_in(folder / ASSIGNMENT, "about_predict") == "A clearer statement."
    assert (folder / DATA).read_text() == "mass\n2\n"
    (folder / ASSIGNMENT).write_text("second try")
    restoring.restore(folder, restoring.clean_files(folder), ASSIGNMENT)
    assert text_in((folder / ASSIGNMENT).with_stem(f"{WEEK}.old"), "predict") == "my_answer = 1"
    assert (folder / ASSIGNMENT).with_stem(f"{WEEK}.old2").read_text() == "second try"
    files = restoring.clean_files(folder)
    assert restoring.choose_notebook(files, "welcome", lesson=True) == LESSON
    assert restoring.choose_notebook(files, LESSON, lesson=False) == LESSON


def test_restore_in_a_clone_gives_what_was_cloned_even_after_a_commit(tmp_path):
    def git(*arguments, cwd):
        identity = ["-c", "user.name=Student", "-c", "user.email=student@example.edu"]
        subprocess.run(["git", *identity, *arguments], cwd=cwd, check=True, capture_output=True)

    origin, clone = small_course(tmp_path / "origin", WEEK), tmp_path / "clone"
    for step in (["init"], ["add", "."], ["commit", "-m", "Course"], ["clone", ".", clone]):
        git(*step, cwd=origin)
    edit(clone / ASSIGNMENT, "predict", "my_answer = 1")
    git("commit", "-am", "Answer", cwd=clone)
    restoring.restore(clone, restoring.clean_files(clone), ASSIGNMENT)
    assert json.loads((clone / ASSIGNMENT).read_bytes()) == json.loads(
        (ROOT / ASSIGNMENT).read_bytes()
    )


def test_init_from_a_new_handout_says_that_it_brought_no_corrections(folder, handouts, tmp_path):
    shutil.unpack_archive(handouts[1], tmp_path)
    (folder / ORIGINALS).unlink()
    done = mlcourse_in(tmp_path / "second", "init", folder)
    assert (folder / "course/01_regression.ipynb").exists()
    assert text_in(folder / ASSIGNMENT, "predict") == "my_answer = 1"
    *_, cd, update, _ = done.stdout.splitlines()
    subprocess.run(f"{cd} && {update}", shell=True, check=True, capture_output=True)
    assert text_in(folder / LESSON, "title") == "# A better title"
