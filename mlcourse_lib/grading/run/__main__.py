"""A kernel or a judge as a fresh Python, on any system. It talks over its standard streams."""

import os
import sys
from contextlib import suppress

from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.wire.line import Broken, Line


def main(role: str) -> None:
    line = Line(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):
        os.dup2(nowhere, descriptor)

    from mlcourse_lib.grading.run.judge import Judge
    from mlcourse_lib.grading.run.kernel.serve import Kernel, preload

    start, _ = line.receive()
    kernel = Kernel() if role == "kernel" else None
    preload(start["imports"])
    os.dup2(nowhere, 2)
    if kernel:
        kernel.serve(line, Limits(**start["limits"]))
    Judge(line).serve(None)


if __name__ == "__main__":
    with suppress(Broken):
        main(sys.argv[1])
    os._exit(0)
