"""Stand-ins for other systems, each built once outside the checkout, with none of our code.

Tests install the current code into them. Delete the cache to have them built afresh.
"""

import hashlib
import inspect
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from filelock import FileLock

from mlcourse_lib import layout

CACHE = Path(os.environ.get("MLCOURSE_TEST_CACHE") or Path.home() / ".cache" / "mlcourse-tests")
STALE_SECONDS = 24 * 3600
COLAB_VERSIONS = Path(__file__).with_name("colab-versions.txt")


def need(*programs, root=False):
    missing = [program for program in programs if not shutil.which(program)]
    if root and not (sys.platform == "linux" and os.geteuid() == 0):
        missing.append("root on Linux")
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Needs {', '.join(missing)}")


def run(*command, check=True, **options):
    """Both streams come back as `stdout`."""
    done = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        **{"timeout": 1800} | options,
    )
    assert not check or done.returncode == 0, f"{command} failed:\n{done.stdout[-6000:]}"
    return done


def requirements():
    project = layout.project()
    return project["dependencies"] + project["optional-dependencies"]["teach"]


def cached(build, *inputs):
    """The folder that `build` fills. It is built again when its code or its inputs change."""
    key = hashlib.sha256(repr([inspect.getsource(build), inputs]).encode()).hexdigest()[:10]
    folder = CACHE / f"{build.__name__.strip('_')}-{key}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "built").exists():
            remove(folder)
            for other in CACHE.glob(f"{folder.name.rpartition('-')[0]}-*/built"):
                if time.time() - other.stat().st_mtime > STALE_SECONDS:
                    remove(other.parent)
            folder.mkdir()
            build(folder, *inputs)
        (folder / "built").touch()
    return folder


def remove(folder):
    mounts = Path("/proc/mounts")
    assert not mounts.exists() or f" {folder}/" not in mounts.read_text(), f"{folder} has a mount"
    shutil.rmtree(folder, ignore_errors=True)


def colab_python():
    need("uv")
    return cached(_colab, COLAB_VERSIONS.read_text(encoding="utf-8")) / "bin" / "python"


def _colab(folder, _versions):
    run("uv", "venv", "--python", sys.executable, folder, cwd=folder)
    run("uv", "pip", "install", "--python", folder, "-r", COLAB_VERSIONS, cwd=folder)


def lowest_versions():
    """An environment with the lowest version of each dependency that pyproject.toml allows."""
    need("uv")
    return cached(_lowest, sorted(requirements())) / "env"


def _lowest(folder, wanted):
    run("uv", "venv", "--python", sys.executable, folder / "env", cwd=folder)
    install = ("uv", "pip", "install", "--python", folder / "env", "--resolution=lowest-direct")
    run(*install, *wanted, cwd=folder)


def newest_python():
    """An environment with the newest Python and dependencies. It is built again each month."""
    need("uv", "micromamba")
    return cached(_newest, sorted(requirements()), time.strftime("%Y-%m")) / "env"


def _newest(folder, wanted, _month):
    run(
        *("micromamba", "create", "-yq", "-r", CACHE / "mamba", "-p", folder / "env"),
        *("--override-channels", "-c", "conda-forge", "python"),
    )
    run("uv", "pip", "install", "--python", folder / "env", *wanted, cwd=folder)


def windows():
    """A folder with Windows' Python in `py`, and every dependency. Newer Pythons need Wine 9."""
    need("uv", "micromamba", "wine", "ld")
    return cached(_windows, sorted(requirements()))


def _windows(folder, wanted):
    python = folder / "py"
    run(
        *("micromamba", "create", "-yq", "-r", CACHE / "mamba", "-p", python, "--platform=win-64"),
        *("--override-channels", "-c", "conda-forge", "python=3.11", "pip"),
    )
    shutil.rmtree(python / "lib", ignore_errors=True)  # Wine could not tell it from Lib.
    run(
        *("uv", "pip", "install", "--python-platform=windows", "--python", sys.executable),
        *("--python-version=3.11", "--target", python / "Lib/site-packages", "pip", *wanted),
        cwd=folder,
    )
    for data in ("etc", "share"):  # Jupyter's pages and settings, where an installer puts them.
        shutil.move(python / "Lib/site-packages" / data / "jupyter", python / data / "jupyter")
    # Rust's standard library asks this DLL, which Wine 8 lacks, for random bytes.
    exports = folder / "random.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    run(
        "ld", "-m", "i386pep", "--shared", "-e", "0", "-o", python / "bcryptprimitives.dll", exports
    )
    variables = wine_variables(folder)
    # A console script is an .exe that only an installer on Windows writes.
    launcher = (
        "from pip._vendor.distlib.scripts import ScriptMaker; import sys;"
        "ScriptMaker(None, sys.prefix + '/Scripts').make_multiple("
        "['alembic = alembic.config:main', 'mlcourse = mlcourse_lib.cli:main'])"
    )
    try:
        run("wine", "winecfg", "-v", "win10", env=variables)
        run("wine", python / "python.exe", "-c", launcher, env=variables)
    finally:
        run("wineserver", "-w", env=variables, check=False)


def wine_variables(folder):
    kept = {name: os.environ[name] for name in ("PATH", "HOME")}
    return kept | {
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b",
        "WINEPATH": ";".join(f"Z:{folder}/py/{part}" for part in ("", "Library/bin", "Scripts")),
        "OPENBLAS_NUM_THREADS": "1",
    }


def debian(release):
    """A folder whose `root` is a minimal Debian, as a container starts with."""
    need("debootstrap", "unshare", "chroot", root=True)
    return cached(_debian, release)


def _debian(folder, release):
    # Whatever debootstrap mounts is gone with its namespace.
    run("unshare", "--mount", "debootstrap", "--variant=minbase", release, folder / "root")
    for package in (folder / "root/var/cache/apt/archives").glob("*.deb"):
        package.unlink()
