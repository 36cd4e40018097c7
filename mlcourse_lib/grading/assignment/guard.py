"""Gives `nbgrader generate_assignment` and Formgrader's button the guards of `mlcourse release`."""

from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor

from mlcourse_lib.grading.assignment import leaks
from mlcourse_lib.grading.course import Course


class RefuseLeaks(NbGraderPreprocessor):
    """The last step, so that it sees what students would."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        path = Course(self.config).source(resources["nbgrader"]["assignment"])
        source = nbformat.read(path, as_version=4)
        if faults := [
            *leaks.marker_faults(source),
            *leaks.remnants(source, nb),
            *leaks.stray_files(path, source),
        ]:
            raise NbGraderException("\n".join(faults))
        return nb, resources
