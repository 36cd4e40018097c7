"""Landlock: student code reads Python and the system's programs, and writes its scratch folder."""

import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from landlock import FSAccess, Ruleset

import mlcourse_lib

SYSTEM = (
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/share /usr/local/lib /nix/store "
    "/etc/ld.so.cache /etc/localtime /etc/fonts /proc/cpuinfo /proc/meminfo "
    "/sys/devices/system/cpu /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu /dev/urandom /dev/zero"
)


def readable_paths(private: Iterable[str], shared: Iterable[str] = ()) -> list[Path]:
    """Lists what students' code may read: Python, the system and `shared`, less `private`.

    It is not sys.path: an editable install puts the whole checkout there, solutions and all.
    """
    python: list[str | Path] = [
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")),
        *site.getsitepackages(),
        *(entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        Path(sys.prefix, "pyvenv.cfg"),
        sys.executable,
        *mlcourse_lib.__path__,
        *shared,
    ]
    secret = [Path(path).resolve() for path in private]
    wanted = {Path(path).resolve() for path in python + list(SYSTEM.split())}
    return [part for path in wanted if path.exists() for part in _without(path, secret)]


def _without(path: Path, secret: list[Path]) -> Iterator[Path]:
    """Yields the parts of a path that hold no secret. Landlock can only allow, never deny."""
    if not any(hidden.is_relative_to(path) for hidden in secret):
        yield path
    elif path not in secret:
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _without(child, secret)


def restrict(readable: list[Path], scratch: str) -> None:
    """Lets this process read only these paths, and write only its scratch folder."""
    read = FSAccess.READ_FILE | FSAccess.EXECUTE
    # No links either: the grader, which is not confined, tidies this folder and might follow one.
    special = FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK | FSAccess.MAKE_SYM
    ruleset = Ruleset()
    for path in readable:
        ruleset.allow(path, rules=read | FSAccess.READ_DIR if path.is_dir() else read)
    ruleset.allow("/proc/self/maps", rules=FSAccess.READ_FILE)  # scikit-learn looks for BLAS there.
    ruleset.allow("/dev/null", rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    ruleset.allow(scratch, rules=FSAccess.all() & ~special)
    ruleset.apply()
