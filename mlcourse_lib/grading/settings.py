"""What an instructor can set in nbgrader_config.py, as `c.Grading.NAME = VALUE`."""

from dataclasses import fields

from traitlets import Bool, Float, Int
from traitlets.config import Configurable

from mlcourse_lib.grading.run.job import Limits


class Grading(Configurable):
    cell_seconds = Float(Limits.cell_seconds, min=0.1, config=True)
    notebook_seconds = Float(Limits.notebook_seconds, min=1, config=True)
    memory_mb = Int(Limits.memory_mb, min=100, config=True)
    processes = Int(Limits.processes, min=2, config=True)
    output_characters = Int(Limits.output_characters, min=1000, config=True)
    pictures_mb = Int(Limits.pictures_mb, min=1, config=True)
    disk_mb = Int(Limits.disk_mb, min=1, config=True)
    submission_mb = Int(Limits.submission_mb, min=1, config=True)
    allow_unconfined = Bool(False, config=True)

    @property
    def limits(self) -> Limits:
        return Limits(**{field.name: getattr(self, field.name) for field in fields(Limits)})
