"""Sends the grader what a cell prints and shows, up to the limits on output."""

import io
import os
import sys
from typing import Any

from mlcourse_lib.grading.limits import MB, Limits
from mlcourse_lib.grading.run.wire.connection import Connection


class OutputSender:
    """Sends one cell's output after another from the kernel to the grader."""

    def __init__(self, connection: Connection, limits: Limits) -> None:
        self._connection, self._limits, self._owner = connection, limits, os.getpid()
        self._printed: list[str] = []
        self._stream, self._room, self._is_open = "stdout", 0, False
        self.test_file: str | None = None
        self.test_wrote_to_stderr = False
        """A test fails by writing to stderr. An answer's warnings there cost nothing."""

    def open(self) -> None:
        """Starts a cell: redirects its printing, and gives it fresh room for output."""
        # One character more than is kept lets the grader see that there was more.
        self._room, self._is_open = self._limits.output_characters + 1, True
        self.test_file, self.test_wrote_to_stderr = None, False
        sys.stdout, sys.stderr = OutputStream(self, "stdout"), OutputStream(self, "stderr")

    def close(self, **message: Any) -> None:
        """Ends a cell with a last message. Whatever is printed after that is dropped."""
        self.send(**message)
        self._room, self._is_open = 0, False

    def exit_if_forked(self) -> None:
        """Ends this process if the student's code forked it from the kernel."""
        if self._owner != os.getpid():
            os._exit(0)

    def send(self, **message: Any) -> None:
        """Sends the text that was printed so far, and then the message if there is one."""
        printed, self._printed = "".join(self._printed), []
        if not self._is_open or self._owner != os.getpid():
            return
        if printed:
            stream = {"output_type": "stream", "name": self._stream, "text": printed}
            self._connection.send({"output": stream})
        if message:
            self._connection.send(message)

    def print(self, stream: str, text: str) -> None:
        """Adds text to what will be sent for stdout or stderr, while there is room."""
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
        """Sends a value or a picture, given by media type."""
        largest = self._limits.pictures_mb * MB
        cut = {mime: value[: largest + 1] for mime, value in data.items()}
        self.send(output={"output_type": kind, "data": cut})


class OutputStream(io.TextIOBase):
    """Stands in for sys.stdout or sys.stderr."""

    encoding = "utf-8"

    def __init__(self, output: OutputSender, name: str) -> None:
        self._output, self.name = output, name

    def write(self, text: str) -> int:
        """Passes the text on, and notes whether a test itself wrote it to stderr."""
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self.name == "stderr" and sys._getframe(1).f_code.co_filename == self._output.test_file:
            self._output.test_wrote_to_stderr = True
        self._output.print(self.name, text)
        return len(text)

    def writable(self) -> bool:
        """Returns True, as a stream for output must."""
        return True
