"""Keeps a demo's moves from flashing JupyterLab's "Busy".

A kernel reports "busy" before each message and "idle" after it. JupyterLab answers by redrawing its
status bar, its toolbar and the tab's icon, which takes twice the work of the move itself. Only
"idle" is needed, to close the request. Jupyter's protocol asks for both, so "busy" is left out only
for batches that the page marks as quiet, and only where ipykernel has the method that we know.
"""

from functools import cache
from typing import Any

from IPython import get_ipython


def hide_busy_status() -> None:
    """Stop the running kernel from reporting "busy" for a demo's events."""
    kernel = getattr(get_ipython(), "kernel", None)
    if hasattr(kernel, "_publish_status"):
        _wrap_publish_status(kernel)


@cache
def _wrap_publish_status(kernel: Any) -> None:
    """Wrap the kernel's method that reports its status, once for each kernel."""
    publish = kernel._publish_status

    def publish_unless_quiet(status: str, channel: str, *more: Any, **named: Any) -> None:
        """Report the status, unless it is "busy" for a batch that is marked as quiet."""
        match status, kernel.get_parent(channel):
            case "busy", {"content": {"data": {"content": {"mlcourse": "quiet"}}}}:
                return
        publish(status, channel, *more, **named)

    kernel._publish_status = publish_unless_quiet
