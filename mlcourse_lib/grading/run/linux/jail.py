"""Confinement without Landlock, for a grader that is root, as it is in a container.

Each process gets a user of its own, in a root that holds only what it may read. A container cannot
mount, so that root is made of hard links. It is kept between runs, and brought up to date by each.
"""

import ctypes
import fcntl
import os
import pwd
import random
import resource
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

HOME = Path("/var/lib/mlcourse")
ROOT = HOME / "-".join(Path(sys.prefix).parts[1:])
SCRATCH = ROOT / "scratch"
USERS = range(40_000, 60_000)  # A container without root outside it has only 65,536.
SET_DUMPABLE = 4
DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")


def populate(readable: Iterable[Path]) -> None:
    """Makes the jail's root hold these paths, and nothing else of this system."""
    paths = [path for path in readable if path.parts[1] not in ("dev", "proc", "sys")]
    names = [*Path("/").iterdir(), *map(Path, [*sys.path, sys.executable, sys.base_prefix])]
    links = [link for name in names for link in _links_on_the_way(name.absolute())]
    tree: dict = {}
    for path in sorted({*paths, *links}, reverse=True):  # A whole folder overrules its parts.
        branch = tree
        for part in path.parts[1:-1]:
            branch = branch.setdefault(part, {})
        branch[path.name] = None
    with _lock():
        _mirror("/", str(ROOT), tree, keep={"dev", "proc", SCRATCH.name})


def enter(folder: str, processes: int) -> None:
    """Moves this process into the jail, as a new user who owns the scratch folder."""
    with _lock():
        user = _free_user()
        for path in [Path(folder), *Path(folder).rglob("*")]:
            os.chown(path, user, user, follow_symlinks=False)
    os.chroot(ROOT)
    os.chdir("/" / Path(folder).relative_to(ROOT))
    resource.setrlimit(resource.RLIMIT_NPROC, (processes, processes))
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    # A change of user hides a process even from that user, as whom the grader measures it.
    ctypes.CDLL(None).prctl(SET_DUMPABLE, 1, 0, 0, 0)


def make_parent() -> str:
    """Makes a folder for scratch folders. Their owners can pass through it, but not list it."""
    with _lock():
        _add_system_files()
    parent = tempfile.mkdtemp(dir=SCRATCH)
    Path(parent).chmod(0o711)
    return parent


@contextmanager
def as_owner(folder: Path) -> Iterator[None]:
    """Lets this thread read /proc of the folder's processes, which a container's root may not."""
    user, libc = folder.stat().st_uid, ctypes.CDLL(None)
    group_before, user_before = libc.setfsgid(user), libc.setfsuid(user)
    try:
        yield
    finally:
        libc.setfsuid(user_before)
        libc.setfsgid(group_before)


def _free_user() -> int:
    """Returns a user id that has no account, and owns no scratch folder."""
    taken = {entry.pw_uid for entry in pwd.getpwall()}
    for folder in HOME.glob(f"*/{SCRATCH.name}/*/*"):
        with suppress(FileNotFoundError):
            taken.add(folder.stat().st_uid)
    return random.SystemRandom().choice([user for user in USERS if user not in taken])


@contextmanager
def _lock() -> Iterator[None]:
    """Keeps other graders from changing the jail meanwhile."""
    HOME.mkdir(parents=True, exist_ok=True)
    with (HOME / "lock").open("wb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _links_on_the_way(path: Path) -> Iterator[Path]:
    """Yields each symbolic link that is followed to reach this path."""
    for step in reversed([path, *path.parents]):
        if step.is_symlink():
            yield (link := step.parent.resolve() / step.name)
            if step.exists():
                yield from _links_on_the_way(link.parent / step.readlink())


def _mirror(source: str, target: str, wanted: dict | None, keep: Iterable[str] = ()) -> None:
    """Makes `target` a copy of the `wanted` entries of `source`, and removes all but `keep`.

    `wanted` maps each entry's name to its own `wanted`. None takes them all.
    """
    Path(target).mkdir(exist_ok=True)
    if stat.S_IMODE(Path(target).stat().st_mode) != 0o755:
        Path(target).chmod(0o755)
    present = {entry.name: entry for entry in os.scandir(target) if entry.name not in keep}
    for entry in os.scandir(source):
        if entry.name in keep or (wanted is not None and entry.name not in wanted):
            continue
        copy, path = present.pop(entry.name, None), f"{target}/{entry.name}"
        is_current = copy is not None and _stamp(copy) == _stamp(entry)
        if copy and not is_current:
            _remove(copy)
        if entry.is_dir(follow_symlinks=False):
            _mirror(entry.path, path, wanted and wanted[entry.name])
        elif not is_current:
            _link(entry, path)
    for copy in present.values():
        _remove(copy)


def _stamp(entry: os.DirEntry[str]) -> object:
    """Returns a value that changes when the file, link or folder must be copied again."""
    if entry.is_symlink():
        return Path(entry).readlink()
    return entry.is_dir() or (entry.stat().st_size, entry.stat().st_mtime_ns)


def _link(entry: os.DirEntry[str], path: str) -> None:
    """Puts a file into the jail: as a hard link if that is safe, and otherwise as a copy."""
    if entry.is_symlink():
        Path(path).symlink_to(Path(entry).readlink())
    elif entry.is_file():
        # A link shares its mode: all must be able to read it, and none to change it.
        if entry.stat().st_mode & 0o6006 == 0o004 and entry.stat().st_uid not in USERS:
            with suppress(OSError):
                return os.link(entry, path)
        shutil.copy2(entry, path)
        Path(path).chmod(0o755 if entry.stat().st_mode & 0o100 else 0o644)


def _remove(entry: os.DirEntry[str]) -> None:
    """Deletes a file or a folder."""
    if entry.is_dir(follow_symlinks=False):
        shutil.rmtree(entry)
    else:
        Path(entry).unlink()


def _add_system_files() -> None:
    """Adds the devices and folders that Python's libraries expect of any Linux."""
    for folder in (ROOT, ROOT / "dev", ROOT / "proc", ROOT / "proc/self", SCRATCH):
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755 if folder == ROOT else 0o711)
    for name in (*DEVICES, "/proc/self/maps"):
        if not (path := ROOT / name[1:]).exists():
            if name in DEVICES:
                with suppress(PermissionError):
                    os.mknod(path, stat.S_IFCHR, Path(name).stat().st_rdev)
            path.touch()
            path.chmod(0o666 if path.is_char_device() else 0o444)


if __name__ == "__main__":
    from mlcourse_lib.grading.run.linux.filesystem import readable_paths

    populate(readable_paths([]))
