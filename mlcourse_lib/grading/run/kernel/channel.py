"""The kernel's end of its line: it sends the grader what a cell prints and shows."""

import io
import os
import sys
from typing import Any

from mlcourse_lib.grading.limits import MB, Limits
from mlcourse_lib.grading.run.wire.line import Line


class Channel:
    def __init__(self, line: Line, limits: Limits) -> None:
        self._line, self._limits, self._owner = line, limits, os.getpid()
        self._printed: list[str] = []
        self._stream, self._room, self._is_open = "stdout", 0, False
        self.test_file: str | None = None
        self.test_has_complained = False
        """A test fails by writing to stderr. An answer's warnings there cost nothing."""

    def open(self) -> None:
        # One character more than is kept lets the grader see that there was more.
        self._room, self._is_open = self._limits.output_characters + 1, True
        self.test_file, self.test_has_complained = None, False
        sys.stdout, sys.stderr = Stream(self, "stdout"), Stream(self, "stderr")

    def close(self, **message: Any) -> None:
        self.send(**message)
        self._room, self._is_open = 0, False

    def leave_if_forked(self) -> None:
        if self._owner != os.getpid():
            os._exit(0)

    def send(self, **message: Any) -> None:
        printed, self._printed = "".join(self._printed), []
        if not self._is_open or self._owner != os.getpid():
            return
        if printed:
            stream = {"output_type": "stream", "name": self._stream, "text": printed}
            self._line.send({"output": stream})
        if message:
            self._line.send(message)

    def print(self, stream: str, text: str) -> None:
        if self._room <= 0:
            return
        if stream != self._stream:
            self.send()
            self._stream = stream
        self._printed.append(text[: self._room])
        self._room -= len(text)
        if self._room <= 0:
            self.send()

    def show(self, kind: str, data: dict[str, str]) -> None:
        largest = self._limits.pictures_mb * MB
        cut = {mime: value[: largest + 1] for mime, value in data.items()}
        self.send(output={"output_type": kind, "data": cut})


class Stream(io.TextIOBase):
    """Stands in for sys.stdout or sys.stderr."""

    encoding = "utf-8"

    def __init__(self, channel: Channel, name: str) -> None:
        self._channel, self.name = channel, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self.name == "stderr" and sys._getframe(1).f_code.co_filename == self._channel.test_file:
            self._channel.test_has_complained = True
        self._channel.print(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True
