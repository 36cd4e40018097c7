"""The Containerfile and the Gradescope zip, in a bare Debian where Landlock is unavailable."""

import json
import os
import shutil
import sys
from importlib.metadata import version
from zipfile import ZipFile

import pytest

from tests.cli import mlcourse
from tests.course import ROOT
from tests.grading.classroom import NAME, WRONG_COST, Classroom, Work
from tests.grading.outcome import read_outcome
from tests.platforms import engine
from tests.platforms.environments import cached, need, requirements, run
from tests.publish.courses import WEEK, answer, small_course

pytestmark = pytest.mark.slow
CONFINEMENT_TESTS = [
    "tests/grading/execution/as_root.py",
    "tests/grading/execution/test_confinement.py",
    "tests/grading/judge/test_forging.py",
    "-k=not dask",
]
TEST_TOOLS = [f"{name}=={version(name)}" for name in ("pytest", "hypothesis")]


@pytest.fixture(scope="module")
def docker(tmp_path_factory):
    """Runs `mlcourse container ...` with the stand-in. It has built the image."""
    need("debootstrap", "unshare", "uv", root=True)
    state = tmp_path_factory.mktemp("engine")
    variables = os.environ | {"PATH": engine.install(state)}

    def container(*arguments, cwd):
        command = [sys.executable, "-m", "mlcourse_lib", "container", *arguments]
        return run(*command, cwd=cwd, env=variables)

    container("grade", "--help", cwd=ROOT)
    container.image = engine.read_image(state)
    yield container
    shutil.rmtree(state)


def test_the_container_grades_the_mounted_course(docker, tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("ada", Work().add("from sklearn.cluster import KMeans\nKMeans(1).fit([[0.0]])"))
    room.hand_in("bob", Work().write("cost", WRONG_COST))
    assert str(tmp_path / "grading") in docker("grade", NAME, cwd=tmp_path / "solutions").stdout
    assert (room.lost("ada"), room.lost("bob")) == (set(), {"cost"})
    assert '"error"' not in room.autograded("ada")
    assert room.run("export", NAME, "-o", "grades.csv").exit_code == 0
    assert (tmp_path / "grades.csv").read_text(encoding="utf-8").count("awaiting marks") == 2


def pass_the_confinement_and_forging_tests(image, python, tmp_path, volumes):
    """`volumes` holds what the image lacks to run them."""
    copy = tmp_path / "checkout"
    for name in ("tests", "solutions", "exercises", "course"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "nbgrader_config.py", copy)
    options = ["-q", "-rs", "--import-mode=importlib", "--tb=short"]
    done = image.run(
        *(python, "-m", "pytest", *options, *CONFINEMENT_TESTS),
        upper=tmp_path / "files",
        volumes={copy: "/course", **volumes},
        workdir="/course",
        variables={"PYTHONPATH": ":".join(volumes.values()), "CI": "true"},
    )
    assert " passed" in done.stdout and "skipped" not in done.stdout, done.stdout


def test_the_container_confines_and_cannot_be_forged(docker, tmp_path):
    def test_tools(folder, *packages):
        run("uv", "pip", "install", "--target", folder, *packages, cwd=folder)

    tools = {cached(test_tools, *TEST_TOOLS): "/tools"}
    pass_the_confinement_and_forging_tests(docker.image, "python", tmp_path, tools)


HUB = f"""
as() {{ user=$1; shift; runuser -u $user -- sh -ec "cd; $*"; }}
for user in teacher ada bob; do useradd -m -K HOME_MODE=0700 $user; done
install -d -m 0777 /srv/exchange
install -D /mnt/students.py /etc/jupyter/nbgrader_config.py
cp -r /mnt/course /home/teacher/ && chown -R teacher /home/teacher

as teacher 'cd course; nbgrader release_assignment {WEEK}'
for user in ada bob; do
    as $user 'mkdir exercises; nbgrader fetch_assignment {WEEK}'
    install -o $user /mnt/$user.ipynb /home/$user/exercises/{WEEK}/{WEEK}.ipynb
    as $user 'nbgrader submit {WEEK}'
done
as teacher 'cd course; nbgrader collect {WEEK}; mlcourse grade {WEEK}'
as teacher 'cd course; nbgrader release_feedback {WEEK}'
for user in ada bob; do
    as $user 'nbgrader fetch_feedback {WEEK}'
    cp /home/$user/exercises/{WEEK}/feedback/*/{WEEK}.html /mnt/$user.html
    as $user 'find / -xdev -type f -readable -name "*.ipynb" -o -type f -readable -name "*.html" \
        -o -path /opt -prune -false -o -path /var/lib -prune -false -o -path /usr -prune -false \
        || true' 2>/dev/null > /mnt/$user.readable
done
"""


def test_nbgraders_exchange_serves_two_accounts_and_neither_reads_the_others_work(docker, tmp_path):
    hub = tmp_path / "hub"
    course = small_course(hub / "course", WEEK)
    manual = (ROOT / "docs/platforms.md").read_text(encoding="utf-8")
    students, teachers = [part.split("```")[0] for part in manual.split("```python\n")[1:3]]
    (hub / "students.py").write_text(students)
    # The accounts here have no Landlock, which a real hub's would.
    settings = (ROOT / "nbgrader_config.py").read_text() + teachers
    (course / "nbgrader_config.py").write_text(f"{settings}c.Grading.allow_unconfined = True")
    for user in ("ada", "bob"):
        shutil.copy(course / "exercises" / WEEK / f"{WEEK}.ipynb", hub / f"{user}.ipynb")
    answer(hub / "ada.ipynb", WEEK)
    docker.image.run("sh", "-ec", HUB, upper=tmp_path / "files", volumes={hub: "/mnt"})
    assert "not attempted" in (hub / "bob.html").read_text().lower()
    assert "not attempted" not in (hub / "ada.html").read_text().lower()
    for user in ("ada", "bob"):
        readable = (hub / f"{user}.readable").read_text().splitlines()
        assert f"/home/{user}/exercises/{WEEK}/{WEEK}.ipynb" in readable
        assert {path for path in readable if not path.startswith(f"/home/{user}/")} == {
            f"/srv/exchange/mlcourse/outbound/{WEEK}/{WEEK}.ipynb"
        }


@pytest.fixture(scope="module")
def autograder(tmp_path_factory):
    """The course, the folder /autograder, and the image that the zip's setup.sh builds."""
    need("debootstrap", "unshare", root=True)
    tmp_path = tmp_path_factory.mktemp("gradescope")
    room = Classroom(tmp_path / "course")
    assert mlcourse("gradescope", NAME, cwd=room.root).returncode == 0
    home = tmp_path / "autograder"
    with ZipFile(room.root / "autograder.zip") as archive:
        for entry in archive.infolist():
            os.chmod(archive.extract(entry, home / "source"), entry.external_attr >> 16)  # noqa: PTH101
        recipe = [archive.read(name) for name in ("setup.sh", "requirements.txt")]
    # Of all that this machine has, one package. The other exists only for Windows.
    (home / "source/other-packages.txt").write_text(f"pywin32==306\npatsy=={version('patsy')}\n")
    # This release has Python 3.11, which setup.sh would otherwise have to download.
    base, volumes = engine.base_image("bookworm"), {home: "/autograder"}

    def gradescope(folder, _recipe, _layers):
        base.run("/autograder/source/setup.sh", upper=folder / "files", volumes=volumes)

    return room, home, base.on(cached(gradescope, recipe, base.layers) / "files")


def test_gradescope_confines_and_cannot_be_forged(autograder, tmp_path):
    _, home, image = autograder

    def gradescope_tools(folder, packages, _layers):
        install = ["/opt/uv/bin/uv", "pip", "install", "--no-cache", "--python=/opt/mlcourse"]
        image.run(*install, *packages, upper=folder / "files")

    tools = cached(gradescope_tools, [*TEST_TOOLS, *requirements()], image.layers) / "files"
    source = {home / "source": "/autograder/source"}
    python = "/opt/mlcourse/bin/python"
    pass_the_confinement_and_forging_tests(image.on(tools), python, tmp_path, source)


def test_gradescope_gives_the_scores_and_diagnoses_of_grade(autograder, tmp_path):
    room, home, image = autograder
    prying = (
        "def cost(X, y, w):\n    return len(open('/autograder/source/assignment.msgpack').name)"
    )
    work = Work().write("cost", prying).blank("gradient").begin("descend", "import patsy")
    room.hand_in("ada", work)
    room.grade()
    shutil.copytree(room.course.submitted("ada", NAME), home / "submission")
    shutil.copy(home / "source/run_autograder", home)
    image.run("/autograder/run_autograder", upper=tmp_path / "files", volumes={home: "/autograder"})
    tests = json.loads((home / "results/results.json").read_bytes())["tests"]
    scored = {test["name"]: test for test in tests if "score" in test}
    assert "FileNotFoundError" in scored.pop("cost")["output"]
    for exercise in read_outcome(room.course, NAME, "ada").exercises[1:]:
        test = scored.pop(exercise.exercise)
        assert (test["score"], test["max_score"]) == (exercise.points, exercise.max_points)
        assert exercise.diagnosis in test["output"]
    assert not scored
