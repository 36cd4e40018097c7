"""The files that make a handout a project of its own, with only what a student needs."""

import json
import re
from pathlib import Path

from mlcourse_lib import layout

MANUAL = ("students.md", "notation.md", "library.md", "data.md")
PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "mlcourse"
version = "{version}"
requires-python = "{python}"
dependencies = {dependencies}

[project.scripts]
mlcourse = "mlcourse_lib.cli:main"

[tool.hatch.build.targets.wheel]
packages = ["mlcourse_lib"]
"""
ENVIRONMENT = """\
name: mlcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python{python}
  - pip
  - pip:
      - --editable .
"""


def project_files(title: str) -> dict[str, bytes]:
    """Make a handout's README, project file, conda environment and manual, by path."""
    materials, project = layout.materials_root(), layout.project()
    fields = {
        "title": title,
        "version": project["version"],
        "python": project["requires-python"],
        "dependencies": json.dumps(project["dependencies"], indent=4),
    }
    readme = Path(__file__).with_name("readme.md").read_text(encoding="utf-8")
    templates = {"README.md": readme, "pyproject.toml": PYPROJECT, "environment.yml": ENVIRONMENT}
    texts = {name: template.format(**fields) for name, template in templates.items()}
    for name in MANUAL:
        page = (materials / "docs" / name).read_text(encoding="utf-8")
        texts[f"docs/{name}"] = re.sub(r"\[([^][]+)\]\(([^):#]+)[^):]*\)", _link_or_text, page)
    return {name: text.encode() for name, text in texts.items()}


def _link_or_text(link: re.Match[str]) -> str:
    """Keep a markdown link if its target is in the handout, and else only its text."""
    goes_along = link[2] in MANUAL or link[2].startswith(("../course", "../mlcourse_lib"))
    return link[0] if goes_along else link[1]
