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
# The root folder that students' code sees inside the image (grading/run/linux/jail.py).
JAIL_ROOT = "/var/lib/mlcourse/opt-mlcourse"


def find_engine() -> str:
    """Returns the path of the `docker` or `podman` program."""
    if engine := shutil.which("docker") or shutil.which("podman"):
        return engine
    raise CourseError("This needs Docker or Podman. Install one, start it, and run this again.")


def build_image(engine: str) -> None:
    """Builds the image from the running package. The engine's cache makes a rebuild quick."""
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
    """Runs `mlcourse` with these arguments in the image, and returns its exit code."""
    from mlcourse_lib.grading.course import open_course

    # Under its own path where that is possible, so that the paths which are printed are right.
    inside = "/course" if os.name == "nt" else str(root)
    here = f"{inside}/{Path.cwd().relative_to(root).as_posix()}"
    options = ["--rm", "--init", "--network=none", f"--volume={root}:{inside}", f"--workdir={here}"]
    options.append(f"--env={layout.COMMAND_VARIABLE}={layout.command()}")
    # SELinux would deny the mount. The other remedy, `:z`, would relabel the instructor's files.
    options.append("--security-opt=label=disable")
    # Without root outside the container, the grader inside cannot create devices itself.
    options += [f"--device=/dev/{n}:{JAIL_ROOT}/dev/{n}" for n in ("null", "zero", "urandom")]
    for folder in map(Path, open_course(root).settings.shared_folders):
        if folder.is_absolute() and os.name != "nt":
            options.append(f"--volume={folder}:{folder}:ro")
    if sys.stdout.isatty():
        options.append("--tty")
    return subprocess.run([engine, "run", *options, IMAGE, *arguments]).returncode
