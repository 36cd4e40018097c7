"""What an instructor can set in nbgrader_config.py, as `c.Grading.NAME = VALUE`."""

from collections.abc import Iterable
from dataclasses import fields
from itertools import product
from pathlib import Path
from typing import Any

from traitlets import Bool, Dict, Float, Int, List, TraitError, Unicode
from traitlets.config import Configurable

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.limits import Limits

LIMITS = [field.name for field in fields(Limits)]


class Grading(Configurable):
    """The course's limits and options for grading, as traits that a config file can set."""

    cell_seconds = Float(Limits.cell_seconds, min=0.1, config=True)
    notebook_seconds = Float(Limits.notebook_seconds, min=1, config=True)
    memory_mb = Int(Limits.memory_mb, min=100, config=True)
    processes = Int(Limits.processes, min=2, config=True)
    output_characters = Int(Limits.output_characters, min=1000, config=True)
    pictures_mb = Int(Limits.pictures_mb, min=1, config=True)
    disk_mb = Int(Limits.disk_mb, min=1, config=True)
    submission_mb = Int(Limits.submission_mb, min=1, config=True)
    allow_unconfined = Bool(False, config=True)
    core_only = Bool(False, config=True)
    assignments = Dict(Dict(), config=True)
    shared_folders = List(Unicode(), config=True)

    def shared_paths(self, root: Path, secret: Iterable[Path]) -> tuple[str, ...]:
        """Returns the shared folders as absolute paths. None may overlap a `secret` folder."""
        paths = [(root / Path(folder).expanduser()).resolve() for folder in self.shared_folders]
        for path, other in product(paths, map(Path.resolve, secret)):
            if not path.is_dir():
                raise CourseError(f"c.Grading.shared_folders names {path}, which is not a folder.")
            if path.is_relative_to(other) or other.is_relative_to(path):
                raise CourseError(
                    f"c.Grading.shared_folders names {path}, which would let students' code read "
                    f"in {other}. Keep the data in a folder of its own."
                )
        return tuple(map(str, paths))

    def limits_for(self, name: str, notebooks: Iterable[dict[str, Any]]) -> Limits:
        """Returns the course's limits, overridden by the notebooks' and then by `assignments`."""
        values = {limit: getattr(self, limit) for limit in LIMITS}
        try:
            for notebook in notebooks:
                values |= notebook["metadata"].get("mlcourse", {}).get("limits", {})
            values |= self.assignments.get(name, {})
            if unknown := sorted(values.keys() - LIMITS):
                raise TraitError(f"{unknown[0]} is not one of: {', '.join(LIMITS)}.")
            checked = Grading(**values)
        except (TraitError, TypeError, ValueError) as error:
            raise CourseError(f"The limits of {name} cannot be used. {error}") from None
        return Limits(**{limit: getattr(checked, limit) for limit in LIMITS})
