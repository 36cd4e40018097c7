"""The zip that Gradescope builds an autograder from. It holds solutions: it is not for students."""

import io
import math
import re
import sys
from importlib.metadata import distributions, version
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from mlcourse_lib import layout
from mlcourse_lib.grading.assignment.model import Assignment
from mlcourse_lib.publish.gradescope.autograder import ASSIGNMENT_FILE
from mlcourse_lib.publish.materials.edition import LIBRARY, package_files

# Scores can depend on these, so the autograder gets the versions that the instructor has.
PINNED = ("numpy", "pandas", "scikit-learn", "scipy")
SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd /autograder/source
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3 python3-venv

# The image's own Python may be too old. uv fetches this one if it has to.
python3 -m venv /opt/uv
/opt/uv/bin/pip install --no-cache-dir uv
export UV_PYTHON_INSTALL_DIR=/opt/python UV_NO_CACHE=1
/opt/uv/bin/uv venv --python {python} /opt/mlcourse
/opt/uv/bin/uv pip install --python /opt/mlcourse --compile-bytecode -r requirements.txt

# Students' code may import whatever the instructor has. Some of that may not exist for Linux.
while read -r package; do
    /opt/uv/bin/uv pip install --python /opt/mlcourse --quiet --no-deps --torch-backend cpu \\
        "$package" || echo "Left out: $package"
done < other-packages.txt
/opt/mlcourse/bin/python -m compileall -q mlcourse_lib
/opt/mlcourse/bin/python -m mlcourse_lib.grading.run.linux.jail

# The build fails, rather than a class, if the model solution cannot pass here.
/opt/mlcourse/bin/python -m mlcourse_lib.publish.gradescope.autograder --try
"""
RUN = """\
#!/usr/bin/env bash
cd /autograder/source
exec /opt/mlcourse/bin/python -m mlcourse_lib.publish.gradescope.autograder
"""


def autograder_zip(assignment: Assignment) -> bytes:
    """Returns the zip to upload: its scripts, package lists, the library and the assignment."""
    scripts = {
        "setup.sh": SETUP.format(python="{}.{}".format(*sys.version_info)).encode(),
        "run_autograder": RUN.encode(),
    }
    files = {
        "requirements.txt": "".join(f"{line}\n" for line in _requirements()).encode(),
        "other-packages.txt": "".join(f"{line}\n" for line in _installed_packages()).encode(),
        ASSIGNMENT_FILE: msgspec.msgpack.encode(assignment),
        **{f"{LIBRARY}/{path}": content for path, content in package_files().items()},
    }
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for path, content in (scripts | files).items():
            entry = ZipInfo(path)
            entry.create_system = 3  # Unix, so that the mode counts in a zip made on Windows too.
            entry.external_attr = (0o100755 if path in scripts else 0o100644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return file.getvalue()


def timeout_minutes(assignment: Assignment) -> int:
    """Returns the timeout to set: a submission is graded twice, and each may need a second run."""
    notebooks = len(assignment.notebooks) * assignment.limits.notebook_seconds
    cells = sum(slot.seconds or 0 for slot in assignment.slots)
    return math.ceil(2 * (2 * notebooks + cells) / 60) + 1


def _requirements() -> list[str]:
    """Lists the packages that the autograder cannot do without."""
    project = layout.project()
    confinement = [line for line in project["optional-dependencies"]["teach"] if "linux" in line]
    names = {re.split(r"[^\w-]", line)[0]: line for line in project["dependencies"]}
    del names["jupyterlab"]
    return [*(names | {name: f"{name}=={version(name)}" for name in PINNED}).values(), *confinement]


def _installed_packages() -> list[str]:
    """Lists, with versions, the packages that students' code can import under `grade`."""
    lines = set()
    for package in distributions():
        # The name of one that came from a folder or from git may be a stranger's in a registry.
        is_conda = (package.read_text("INSTALLER") or "").strip() == "conda"
        is_own = package.read_text("direct_url.json") and not is_conda
        if not (is_own or package.name == "mlcourse" or package.name.startswith("nvidia")):
            lines.add(f"{package.name}=={package.version.partition('+')[0]}")
    return sorted(lines)
