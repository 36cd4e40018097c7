"""Keeps a demo's moves from flashing JupyterLab's "Busy".

A kernel reports "busy" before each message and "idle" after it. JupyterLab answers by redrawing its
status bar, its toolbar and the tab's icon, which takes twice the work of the move itself. Only
"idle" is needed, to close the request. Jupyter's protocol asks for both, so "busy" is left out only
for batches that the page marks as quiet, and only where ipykernel has the method that we know.
"""

from functools import cache
from typing import Any

from IPython import get_ipython


def hush_moves() -> None:
    kernel = getattr(get_ipython(), "kernel", None)
    if hasattr(kernel, "_publish_status"):
        _hush(kernel)


@cache
def _hush(kernel: Any) -> None:
    publish = kernel._publish_status

    def publish_unless_quiet(status: str, channel: str, *more: Any, **named: Any) -> None:
        match status, kernel.get_parent(channel):
            case "busy", {"content": {"data": {"content": {"mlcourse": "quiet"}}}}:
                return
        publish(status, channel, *more, **named)

    kernel._publish_status = publish_unless_quiet
