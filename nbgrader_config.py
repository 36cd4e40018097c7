from pathlib import Path

from mlcourse_lib.grading.config import configure

c = get_config()  # noqa: F821
configure(c, Path(__file__).parent)

# Your own settings go here, such as `c.Grading.cell_seconds = 20`. See docs/grading.md.
