"""A full build of the site on all cores against one core, and a rebuild after one lesson's edit.

It works on a copy of the lessons, and names any file in which two builds differ. Linux only.

    python benchmarks/site_build.py [--frames 1500] [--lessons 00 01 03]
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

CHECKOUT = Path(__file__).resolve().parents[1]


def build(root: Path, frames: int, one_core: bool = False) -> tuple[float, dict[str, bytes]]:
    """Return the seconds that `mlcourse site` took, and the files that it wrote."""
    command = [sys.executable, "-m", "mlcourse_lib", "site", "--frames", str(frames)]
    if one_core:
        command = ["taskset", "--cpu-list", "0", *command, "--jobs", "1"]
    start = time.perf_counter()
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    seconds = time.perf_counter() - start
    files = [path for path in (root / "site").rglob("*") if path.is_file()]
    return seconds, {str(path.relative_to(root)): path.read_bytes() for path in files}


def edit(lesson: Path, cell_type: str) -> None:
    notebook = nbformat.read(lesson, 4)
    next(cell for cell in notebook.cells if cell.cell_type == cell_type).source += "\n\n# Edited"
    nbformat.write(notebook, lesson)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=1500)
    parser.add_argument("--lessons", nargs="+", default=[f"{n:02}" for n in range(11)])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(CHECKOUT / "course", root / "course")
        for lesson in root.glob("course/*.ipynb"):
            if lesson.name[:2] not in options.lessons:
                lesson.unlink()
        full, _ = build(root, options.frames)
        print(f"full build: {full:.0f} s", flush=True)
        for cell_type in ("markdown", "code"):
            edit(next(root.glob("course/03_*.ipynb")), cell_type)
            seconds, rebuilt = build(root, options.frames)
            print(
                f"after an edit to {cell_type} in 03: {seconds:.0f} s, {seconds / full:.2f} of it"
            )
        for made in ("site", ".site_cache"):
            shutil.rmtree(root / made)
        single, clean = build(root, options.frames, one_core=True)
        print(f"clean build on one core: {single:.0f} s. All cores take {full / single:.2f} of it")
        differing = sorted(name for name in clean | rebuilt if clean.get(name) != rebuilt.get(name))
        print(f"files that differ from the clean build: {differing or 'none'} of {len(clean)}")


if __name__ == "__main__":
    main()
