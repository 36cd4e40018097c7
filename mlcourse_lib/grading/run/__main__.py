"""Runs a kernel or a judge as a fresh Python, on any system, over its standard streams."""

import os
import sys
from contextlib import suppress

from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.wire.connection import Connection, ConnectionLost


def main(role: str) -> None:
    """Serves the grader as a "kernel" or a "judge", until the connection is lost."""
    connection = Connection(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):
        os.dup2(nowhere, descriptor)

    from mlcourse_lib.grading.run.judge import Judge
    from mlcourse_lib.grading.run.kernel.serve import Kernel, preload

    start, _ = connection.receive()
    kernel = Kernel() if role == "kernel" else None
    preload(start["imports"])
    os.dup2(nowhere, 2)
    if kernel:
        kernel.serve(connection, Limits(**start["limits"]))
    Judge(connection).serve(None)


if __name__ == "__main__":
    with suppress(ConnectionLost):
        main(sys.argv[1])
    os._exit(0)
