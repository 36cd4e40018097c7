"""Hides nbgrader's traceback when we refuse something with a plain message."""

import logging
import re
from typing import Any

from nbgrader import utils
from nbgrader.apps import api
from nbgrader.converters import NbGraderException

LAST_LINE = re.compile(r"^[\w.]+\.(?:Refusal|NbGraderException|ExchangeError): (.*)", re.M | re.S)


class Refusal(NbGraderException):
    """A CourseError, raised in a form that nbgrader's commands catch."""


class WithoutTraceback(logging.Filter):
    """A log filter that replaces the next Refusal's traceback by its message."""

    def __init__(self, log: logging.Logger) -> None:
        super().__init__()
        self._log = log
        log.addFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        """Shortens a Refusal's traceback, and drops nbgrader's closing pointer to it."""
        message = record.getMessage()
        if message.startswith("Traceback") and (found := LAST_LINE.search(message)):
            record.msg, record.args = found[1].strip(), ()
        elif message.startswith("Please see the"):  # "... above traceback", and its last word
            self._log.removeFilter(self)
            return False
        return True


def plain_refusals_in_formgrader() -> None:
    """Hides Refusals' tracebacks in Formgrader, by wrapping the function that its buttons call."""
    api.capture_log = _capture_log


def _capture_log(app: Any, *arguments: Any) -> dict[str, Any]:
    """Runs an nbgrader command for Formgrader, and drops the traceback of a Refusal."""
    result = utils.capture_log(app, *arguments)
    if result.get("log") and LAST_LINE.search(result.get("error", "")):
        del result["error"]
    return result
