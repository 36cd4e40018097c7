"""A kernel in a process of its own, on any system. It talks over its standard input and output."""

import json
import os

from mlcourse_lib.grading.run.job import Limits
from mlcourse_lib.grading.run.kernel.channel import Channel


def main() -> None:
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):
        os.dup2(nowhere, descriptor)

    from mlcourse_lib.grading.run.kernel.serve import Kernel, preload

    start = json.loads(reader.readline())
    kernel = Kernel()
    preload(start["imports"])
    os.dup2(nowhere, 2)
    kernel.serve(Channel(reader, writer, Limits(**start["limits"])), fork_tests=False)


if __name__ == "__main__":
    main()
