"""The notebooks of `handout --colab`, on Colab's versions, with a stand-in for `google.colab`."""

import json
import os
import shutil
import socket
import subprocess
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from playwright.sync_api import expect

from mlcourse_lib.grading.course import open_course
from mlcourse_lib.publish.handout.bundle import make_handout, write_handout
from mlcourse_lib.publish.handout.colab import write_colab_notebooks
from tests.browser.harness import PATIENCE, TOKEN, is_listening
from tests.cli import mlcourse
from tests.course import ASSIGNMENTS, OFFLINE_LESSONS, ROOT
from tests.grading.outcome import read_outcome
from tests.platforms.environments import colab_python, run
from tests.publish.courses import WEEK, answer, small_course

pytestmark = pytest.mark.slow
VERDICT = "application/vnd.mlcourse.verdict+json"
STAND_IN = """
import os, shutil, sys
from types import ModuleType, SimpleNamespace

def upload():
    return {shutil.copy(os.environ["TO_UPLOAD"], "handout (1).zip"): b""}

def mark(message):
    message["content"].setdefault("metadata", {})["custom_widget_manager"] = True
    return message

def enable():
    get_ipython().display_pub.register_hook(mark)

colab = sys.modules["google.colab"] = ModuleType("google.colab")
colab.files, colab.drive = SimpleNamespace(upload=upload), None
colab.output = sys.modules["google.colab.output"] = SimpleNamespace(
    enable_custom_widget_manager=enable, _widgets=SimpleNamespace(_installed_url="manager")
)
"""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The Colab notebooks of the whole course. Their zip is on a local web server."""
    root = tmp_path_factory.mktemp("instructor")
    for folder in ("course", "solutions"):
        shutil.copytree(ROOT / folder, root / folder)
    (web := root / "web").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=web)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/ml.zip"
        done = mlcourse("handout", "--colab", "--address", address, "-o", web / "ml.zip", cwd=root)
        assert done.returncode == 0, done.stderr
        yield web / "ml-colab"
        server.shutdown()


def variables(home, **more):
    startup = home / "ipython/profile_default/startup"
    startup.mkdir(parents=True, exist_ok=True)
    (startup / "colab.py").write_text(STAND_IN)
    return more | {
        "PATH": f"{colab_python().parent}{os.pathsep}{os.defpath}",
        "HOME": str(home),
        "IPYTHONDIR": str(home / "ipython"),
        "MPLCONFIGDIR": str(colab_python().parents[1] / "matplotlib"),
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
    }


def run_on_colab(path, home, **more):
    """In an empty folder, where our package is not installed."""
    notebook = nbformat.read(path, 4)
    manager = AsyncKernelManager()
    command = [str(colab_python()), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager._kernel_spec = KernelSpec(argv=command, language="python")
    client = NotebookClient(notebook, manager, force_raise_errors=True, store_widget_state=False)
    client.execute(env=variables(home, **more), cwd=home, cleanup_kc=True)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    return notebook, outputs


def test_installing_the_wheel_upgrades_nothing(wheel):
    plan = run(
        "uv", "pip", "install", "--dry-run", "--python", colab_python(), wheel, cwd=wheel.parent
    )
    assert " + mlcourse" in plan.stdout and "\n - " not in plan.stdout


@pytest.mark.parametrize("name", OFFLINE_LESSONS)
def test_a_lesson_runs(name, published, tmp_path):
    _, outputs = run_on_colab(published / "lessons" / f"{name}.ipynb", tmp_path)
    widgets = [
        o for o in outputs if "application/vnd.jupyter.widget-view+json" in o.get("data", {})
    ]
    assert widgets and all("custom_widget_manager" in str(output.metadata) for output in widgets)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_right_answers_pass_their_checks(name, published, tmp_path):
    path = shutil.copy(published / "assignments" / f"{name}.ipynb", tmp_path / "mine.ipynb")
    answer(path, name)
    _, outputs = run_on_colab(path, tmp_path)
    assert {o.data[VERDICT]["state"] for o in outputs if VERDICT in o.get("data", {})} == {"passed"}


def test_an_uploaded_zip_brings_the_data_and_the_download_grades_as_it_is(tmp_path):
    root = small_course(tmp_path / "instructor", WEEK)
    (root / "solutions" / WEEK / "birds.csv").write_text("mass\n1\n")
    edition = make_handout(root, [WEEK]).edition
    write_handout(edition, root / "handout.zip")
    write_colab_notebooks(edition, "handout.zip", root)
    answer(path := root / "assignments" / f"{WEEK}.ipynb", WEEK)
    notebook = nbformat.read(path, 4)
    again = nbformat.v4.new_code_cell(notebook.cells[0].source + "\nopen('birds.csv').close()")
    nbformat.write(nbformat.from_dict(notebook | {"cells": [*notebook.cells, again]}), path)
    (home := tmp_path / "content").mkdir()
    with pytest.raises(CellExecutionError, match="Expected handout.zip to be the course's zip"):
        run_on_colab(path, home, TO_UPLOAD=str(path))
    notebook, _ = run_on_colab(path, home, TO_UPLOAD=str(root / "handout.zip"))

    notebook.cells.pop()
    notebook.update(nbformat_minor=0, metadata={"colab": {"provenance": []}})
    for cell in notebook.cells:
        del cell["id"]
    (folder := root / "grading/submitted/ada" / WEEK).mkdir(parents=True)
    (folder / f"Copy_of_{WEEK}.ipynb").write_text(json.dumps(notebook))
    assert mlcourse("grade", WEEK, cwd=root).returncode == 0
    outcome = read_outcome(open_course(root), WEEK, "ada")
    assert {exercise.state for exercise in outcome.exercises} == {"passed"}
    assert [repair for repair in outcome.repairs if "Copy_of" not in repair] == []


def test_a_demo_follows_its_slider_on_ipywidgets_7(published, page, tmp_path):
    lesson = nbformat.read(published / "lessons" / f"{WEEK}.ipynb", 4)
    demo = """
from mlcourse_lib.demos.live.figure import LiveFigure
live = LiveFigure("A line")
(line,) = live.axes.plot([0, 1], [0, 1])
slope = live.slider("Slope", -5, 5, 1)
live.on_update(lambda: line.set_ydata([0, slope.value]))
live
"""
    lesson.cells[1:] = [nbformat.v4.new_code_cell(demo)]
    nbformat.write(lesson, tmp_path / "demo.ipynb")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command = [colab_python(), "-m", "notebook", *options, f"--NotebookApp.token={TOKEN}"]
    with subprocess.Popen(command, cwd=tmp_path, env=variables(tmp_path)) as server:
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while not is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            page.goto(f"http://127.0.0.1:{port}/notebooks/demo.ipynb?token={TOKEN}")
            page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply?.status == 'ok'")
            page.wait_for_function("Jupyter.notebook.kernel.widget_manager")
            page.evaluate("Jupyter.notebook.execute_all_cells()")
            canvas = page.locator("canvas[data-frames]")
            expect(canvas).to_be_visible()
            before = canvas.evaluate("canvas => canvas.toDataURL()")
            page.get_by_role("slider", name="Slope").press("Home")
            page.wait_for_function(
                "before => document.querySelector('canvas[data-frames]').toDataURL() != before",
                arg=before,
            )
            slope = """() => new Promise(done => Jupyter.notebook.kernel.execute(
                "print(slope.value)", {iopub: {output: message => done(message.content.text)}}))"""
            deadline = time.monotonic() + PATIENCE / 1000
            while not page.evaluate(slope).startswith("-5"):
                assert time.monotonic() < deadline
        finally:
            server.terminate()
