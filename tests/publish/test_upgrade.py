"""A student who has worked in the handout of version 0.2.0 takes today's with `mlcourse update`."""

import io
import subprocess
import tarfile
from zipfile import ZipFile

import nbformat
import pytest

from mlcourse_lib.outline import has_tag
from tests.cli import mlcourse
from tests.course import ROOT

RELEASE = "4262f52"


def is_for_typing(cell):
    return has_tag(cell, "your-turn") or cell.metadata.get("nbgrader", {}).get("solution")


@pytest.mark.slow
def test_an_update_brings_the_new_lessons_and_loses_nothing(tmp_path):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as release:
        release.extractall(tmp_path / "release", filter="data")
    # `python -m` takes the package from the current folder, so the release makes its own handout.
    assert mlcourse("handout", "-o", tmp_path / "old.zip", cwd=tmp_path / "release").returncode == 0
    ZipFile(tmp_path / "old.zip").extractall(tmp_path)
    folder, typed = tmp_path / "old", {}
    for path in [*folder.glob("course/*.ipynb"), *folder.glob("exercises/*/*.ipynb")]:
        notebook = nbformat.read(path, 4)
        notebook.cells.insert(4, nbformat.v4.new_markdown_cell("A note of my own", id="own"))
        mine = [cell for cell in notebook.cells if is_for_typing(cell) or cell.id == "own"]
        for cell in mine:
            cell.source += f"\n# typed in {cell.id}."
        typed[path] = [cell.source for cell in mine]
        nbformat.write(notebook, path)

    assert mlcourse("handout", "-o", tmp_path / "new.zip", cwd=ROOT).returncode == 0
    done = mlcourse("update", tmp_path / "new.zip", cwd=folder)
    assert done.returncode == 0, done.stderr
    for path, sources in typed.items():
        cells = nbformat.read(path, 4).cells
        assert set(sources) <= {cell.source for cell in cells}, path.name
        current = {c.id: c for c in nbformat.read(ROOT / path.relative_to(folder), 4).cells}
        assert [cell.id for cell in cells if cell.id in current] == list(current), path.name
        stale = [c.id for c in cells if c.id in current and c.source != current[c.id].source]
        assert [name for name in stale if not is_for_typing(current[name])] == [], path.name
    assert (folder / "course" / "glossary.md").is_file()
    assert (folder / "course" / "questions" / "revision.ipynb").is_file()
