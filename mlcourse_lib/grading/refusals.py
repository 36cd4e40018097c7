"""nbgrader shows a traceback for any failure. A refusal that has its own words needs none."""

import logging
import re
from typing import Any

from nbgrader import utils
from nbgrader.apps import api
from nbgrader.converters import NbGraderException

LAST_LINE = re.compile(r"^[\w.]+\.(?:Refusal|NbGraderException|ExchangeError): (.*)", re.M | re.S)


class Refusal(NbGraderException):
    pass


class WithoutTraceback(logging.Filter):
    """For the log of a converter that is about to meet a Refusal."""

    def __init__(self, log: logging.Logger) -> None:
        super().__init__()
        self._log = log
        log.addFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        message = record.getMessage()
        if message.startswith("Traceback") and (found := LAST_LINE.search(message)):
            record.msg, record.args = found[1].strip(), ()
        elif message.startswith("Please see the"):  # "... above traceback", and its last word
            self._log.removeFilter(self)
            return False
        return True


def plain_refusals_in_formgrader() -> None:
    """Formgrader's buttons offer no hook, so the one function that they all call is wrapped."""
    api.capture_log = _capture_log


def _capture_log(app: Any, *arguments: Any) -> dict[str, Any]:
    result = utils.capture_log(app, *arguments)
    if result.get("log") and LAST_LINE.search(result.get("error", "")):
        del result["error"]
    return result
