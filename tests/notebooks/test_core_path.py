import nbformat
import pytest

from mlcourse_lib.outline import core_cells, has_tag
from mlcourse_lib.publish.site_execution import run_lesson
from tests.course import OFFLINE_LESSONS, ROOT


@pytest.mark.slow
@pytest.mark.parametrize("name", OFFLINE_LESSONS)
def test_the_core_path_runs_without_the_optional_sections(name, tmp_path):
    lesson = nbformat.read(ROOT / "course" / f"{name}.ipynb", 4)
    lesson.cells = [cell for cell in core_cells(lesson.cells) if not has_tag(cell, "quiz")]
    nbformat.write(lesson, tmp_path / "core.ipynb")
    cells = run_lesson(tmp_path / "core.ipynb").cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
