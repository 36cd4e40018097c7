"""Confined code tries files, sockets and processes that these tests set up for it."""

import os
import re
import shutil
import site
import socket
import subprocess
import sys
import venv
from pathlib import Path

import psutil
import pytest

import mlcourse_lib
from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.execute import execute
from mlcourse_lib.grading.run.job import Cell, Job, Role

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
# Landlock denies a path. In the root that a grader without Landlock uses, it does not exist.
DENIED = "(?:Permission|FileNotFound)Error"
TEST = """
from mlcourse_lib.checks import exercise

@exercise("double")
def _(check):
    check(1).equals(2)
    check.hidden()
    check(987654321).equals(1975308642)
"""


def run(*sources, **options):
    """What each cell showed, as text. TEST stands for a test cell."""
    cells = [
        Cell(str(i), Role.TEST, source, "double")
        if source is TEST
        else Cell(str(i), Role.STUDENT, source)
        for i, source in enumerate(sources)
    ]
    return [str(result.outputs) for result in execute(Job([cells], **options))[0].values()]


@pytest.mark.parametrize(
    "attempt",
    [
        "path.read_text()",
        "os.listdir(path.parent)",
        "path.write_text('')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "path.unlink()",
        "path.rename('mine')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine')",
        "path.chmod(0)",
        "os.utime(path, (0, 0))",
        "path.with_name('new').touch()",
        "subprocess.run(['cat', path], check=True)",
    ],
)
def test_a_file_outside_is_out_of_reach(tmp_path, attempt):
    path = tmp_path / "gradebook.db"
    path.write_text("grades", encoding="utf-8")
    before = path.stat()
    [shown] = run(f"import os, pathlib, subprocess\npath = pathlib.Path('{path}')\n{attempt}")
    assert re.search(f"{DENIED}|OSError|CalledProcessError", shown)
    assert (path.stat().st_ctime_ns, list(tmp_path.iterdir())) == (before.st_ctime_ns, [path])


def test_ordinary_work_is_allowed():
    shown = run(
        "import numpy as np\nnp.save('a', [7])\nnp.load('a.npy')",
        "from concurrent import futures\nlist(futures.ThreadPoolExecutor(3).map(abs, [-8]))",
        "import asyncio\nawait asyncio.sleep(0, 'woke')",
        "!cat given.txt",
        "from mlcourse_lib.datasets import load_nile\nlen(load_nile().y)",
        files={"given.txt": b"hello"},
    )
    for text, expected in zip(shown, ["[7]", "[8]", "woke", "hello", "100"], strict=True):
        assert expected in text
        assert "Error" not in text


@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_no_socket_reaches_a_listener(tmp_path_factory, family, kind):
    place = ("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path_factory.mktemp("s") / "s")
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(place)
        listener.setblocking(False)
        if kind == "SOCK_STREAM":
            listener.listen()
        send = f"s.connect({listener.getsockname()!r}); s.send(b'x')"
        shown = run(
            f"from socket import *\ns = socket({family}, {kind}); {send}",
            f"s, _ = socketpair({family}, {kind}); {send}",
        )
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "SOCK_STREAM" else listener.recv(1)
    assert all("Error" in text for text in shown)


def test_another_process_cannot_be_signalled_or_read():
    with subprocess.Popen(["sleep", "60"]) as other:
        shown = run(
            f"import os\nos.kill({other.pid}, 9)",
            f"os.kill(-{other.pid}, 0)",
            f"open('/proc/{other.pid}/cmdline').read()",
        )
        assert other.poll() is None
        other.kill()
    assert all(re.search(f"{DENIED}|ProcessLookupError", text) for text in shown)


def test_processes_are_limited_and_none_is_left_behind():
    start_many = """
import os, time
started = []
try:
    for _ in range(40):
        if not (pid := os.fork()):
            try:
                os.setsid()
            finally:
                time.sleep(60)
        started.append(pid)
finally:
    print("pids", *started, "end")
"""
    shown = run(
        start_many, "def double(x): return started and 2 * x", TEST, limits=Limits(processes=6)
    )
    pids = [int(pid) for pid in shown[0].partition("pids")[2].partition("end")[0].split()]
    assert 1 <= len(pids) <= 6
    assert not any(map(psutil.pid_exists, pids))
    assert "passed" in shown[2]


def test_nothing_of_one_run_reaches_the_next():
    run("import numpy, os\nnumpy.note = os.environ['NOTE'] = 'x'\nopen('note', 'w').close()")
    [shown] = run("import numpy, os\nhasattr(numpy, 'note'), 'NOTE' in os.environ, os.listdir()")
    assert "(False, False, [])" in shown


def test_a_course_inside_a_readable_folder_is_cut_out_of_it(tmp_path, monkeypatch):
    from mlcourse_lib.grading.run.linux import filesystem

    for folder in ("fonts", "courses/ours/solutions", "courses/other"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "shortcut").symlink_to(tmp_path / "courses" / "ours")
    monkeypatch.setattr(filesystem, "SYSTEM", str(tmp_path))
    readable = filesystem.readable_paths([str(tmp_path / "courses" / "ours")])
    inside = {path for path in readable if path.is_relative_to(tmp_path)}
    assert inside == {tmp_path / "fonts", tmp_path / "courses" / "other"}


def test_with_the_environment_and_the_package_inside_a_checkout_in_the_home(tmp_path):
    checkout = tmp_path / "home" / "mlcourse"
    package = Path(mlcourse_lib.__file__).parent
    shutil.copytree(package, checkout / "mlcourse_lib", ignore=shutil.ignore_patterns("files"))
    venv.create(checkout / ".venv", symlinks=True)
    [packages] = (checkout / ".venv").glob("lib/*/site-packages")
    (packages / "editable.pth").write_text("\n".join([str(checkout), *site.getsitepackages()]))
    secrets = [
        checkout / name for name in ("solutions/a", ".git/a", "grading/a", "tests/a", "../a")
    ]
    for path in secrets:
        path.parent.mkdir(exist_ok=True)
        path.write_text("made-up secret", encoding="utf-8")
    sources = [
        *(f"open('{path}').read()" for path in secrets),
        "import os\nos.environ",
        "import mlcourse_lib.layout as layout\nlayout.__file__",
    ]
    script = (
        "from mlcourse_lib.grading.run.execute import execute\n"
        "from mlcourse_lib.grading.run.job import *\n"
        f"cells = [Cell(s, Role.STUDENT, s) for s in {sources!r}]\n"
        "print(execute(Job([cells])))"
    )
    home = {"HOME": str(checkout.parent), "LMS_TOKEN": "made-up secret"}
    shown = subprocess.run(
        [checkout / ".venv" / "bin" / "python", "-c", script],
        cwd=checkout,
        env=os.environ | home,
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout
    assert len(re.findall(f"'ename': '{DENIED}'", shown)) == len(secrets)
    assert "made-up secret" not in shown
    assert str(checkout / "mlcourse_lib" / "layout.py") in shown
