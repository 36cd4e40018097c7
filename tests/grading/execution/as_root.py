"""What holds only of confinement by user. tests/platforms runs these in its container."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from textwrap import indent

from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.execute import execute
from mlcourse_lib.grading.run.job import Cell, Job, Role
from mlcourse_lib.grading.run.linux import jail


def run(source, **limits):
    """All that is said of it. A test depends on it, so that it is given its time."""
    cells = [
        Cell("work", Role.STUDENT, f"def work():\n{indent(source, '    ')}\ndone = work()"),
        Cell("test", Role.TEST, "assert done is None"),
    ]
    return str(execute(Job([cells], Limits(**limits))))


def test_each_submission_is_a_user_of_its_own_with_no_way_back():
    source = (
        "import os, time\ntime.sleep(1)\nprint('ids', *os.getresuid(), os.getgid(), os.getgroups())"
    )
    with ThreadPoolExecutor(3) as pool:
        found = [
            re.search(r"ids (\d+) \1 \1 \1 \[\]", shown) for shown in pool.map(run, [source] * 3)
        ]
    users = {int(match[1]) for match in found}
    assert len(users) == 3 and users <= set(jail.USERS)
    assert "Error" in run("import os\nos.setuid(0)")


def test_another_students_folder_is_closed_and_nothing_else_can_be_written():
    other = jail.SCRATCH / "class" / "other"
    other.mkdir(parents=True, mode=0o700)
    (other / "work").write_text("answers")
    os.chown(other, jail.USERS[0], jail.USERS[0])
    assert "PermissionError" in run("open('/scratch/class/other/work').read()")
    assert "PermissionError" in run("import os\nos.listdir('..')")
    search = """
import os
paths = [os.path.join(top, name) for top, dirs, files in os.walk("/") for name in dirs + files]
print(len(paths) > 1000, [p for p in paths if os.access(p, os.W_OK) and not p.startswith("/dev/")])
"""
    assert "True []" in run(search, cell_seconds=60)


def test_memory_is_counted_over_all_of_its_processes():
    source = """
import os, time
for _ in range(3):
    os.fork()
held = os.urandom(90 * 2**20)
time.sleep(20)
"""
    assert "more than 200 MB of memory" in run(source, memory_mb=200, cell_seconds=60)


def test_files_count_even_if_they_are_deleted():
    source = """
import tempfile, time
held = [tempfile.TemporaryFile() for _ in range(4)]
for file in held:
    file.write(bytes(2**21))
time.sleep(20)
"""
    assert "more than 3 MB of files" in run(source, disk_mb=3, cell_seconds=60)


def test_the_root_follows_the_system(tmp_path, monkeypatch):
    monkeypatch.setattr(jail, "ROOT", tmp_path / "root")
    (packages := tmp_path / "packages").mkdir()
    for name, mode in [("kept", 0o644), ("changed", 0o600), ("gone", 0o644), ("open", 0o666)]:
        (packages / name).touch()
        (packages / name).chmod(mode)
    jail.populate([packages])
    (packages / "gone").unlink()
    (packages / "changed").write_text("new")
    jail.populate([packages])
    inside = jail.ROOT / packages.relative_to("/")
    held = {path.name: (path.read_text(), path.stat().st_mode & 0o777) for path in inside.iterdir()}
    assert held == {"kept": ("", 0o644), "changed": ("new", 0o644), "open": ("", 0o644)}
    jail.populate([])
    assert not inside.exists()
