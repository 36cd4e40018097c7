"""Runs a command in the image that the Containerfile describes, with the course mounted."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.publish.materials.edition import LIBRARY, PROJECT, package_files

IMAGE = "localhost/mlcourse"


def find_engine() -> str:
    if engine := shutil.which("docker") or shutil.which("podman"):
        return engine
    raise CourseError("This needs Docker or Podman. Install one, start it, and run this again.")


def build_image(engine: str) -> None:
    """From the package that is running. The engine's cache makes that quick if nothing changed."""
    files = {f"{LIBRARY}/{path}": content for path, content in package_files().items()}
    for name in (PROJECT, "Containerfile"):
        files[name] = (layout.materials_root() / name).read_bytes()
    files["README.md"] = b""  # The project names one, and the image has no use for it.
    with TemporaryDirectory() as context:
        for path, content in files.items():
            Path(context, path).parent.mkdir(parents=True, exist_ok=True)
            Path(context, path).write_bytes(content)
        build = [engine, "build", "--quiet", "--tag", IMAGE, "--file", "Containerfile", "."]
        if subprocess.run(build, cwd=context, stdout=subprocess.DEVNULL).returncode:
            raise CourseError(
                f"The image could not be built. Is {Path(engine).stem} running, and online?"
            )


def run_in_image(engine: str, root: Path, arguments: list[str]) -> int:
    # Under its own path where that is possible, so that the paths which are printed are right.
    inside = "/course" if os.name == "nt" else str(root)
    here = f"{inside}/{Path.cwd().relative_to(root).as_posix()}"
    options = ["--rm", "--init", "--network=none", f"--volume={root}:{inside}", f"--workdir={here}"]
    options.append(f"--env={layout.COMMAND_VARIABLE}={layout.command()}")
    if sys.stdout.isatty():
        options.append("--tty")
    return subprocess.run([engine, "run", *options, IMAGE, *arguments]).returncode
