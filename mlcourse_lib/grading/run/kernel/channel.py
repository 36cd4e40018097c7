"""The kernel's end of its line to the grader: one JSON object a line, each way."""

import io
import json
import os
from typing import Any, BinaryIO

from mlcourse_lib.grading.run.job import MB, Limits, Output


class Channel:
    def __init__(self, reader: BinaryIO, writer: BinaryIO, limits: Limits) -> None:
        self._reader, self._writer, self._limits = reader, writer, limits
        self._printed: list[str] = []
        self._stream = "stdout"
        self._room = 0
        self.claim()

    def claim(self) -> None:
        """From now on this process speaks, and not a copy that a student's code forks."""
        self._owner = os.getpid()

    @property
    def is_ours(self) -> bool:
        return self._owner == os.getpid()

    def receive(self) -> dict[str, Any]:
        line = self._reader.readline()
        if not line:
            os._exit(0)
        # One character more than is kept lets the grader see that there was more.
        self._room = self._limits.output_characters + 1
        return json.loads(line)

    def send(self, **message: Any) -> None:
        printed, self._printed = "".join(self._printed), []
        if printed:
            self._write(
                {"output": {"output_type": "stream", "name": self._stream, "text": printed}}
            )
        if message:
            self._write(message)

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

    def show(self, kind: str, data: dict[str, Any]) -> None:
        largest = self._limits.pictures_mb * MB
        output: Output = {"output_type": kind, "data": {}}
        for mime, value in data.items():
            output["data"][mime] = value[: largest + 1] if isinstance(value, str) else value
        self.send(output=output)

    def _write(self, message: dict[str, Any]) -> None:
        if self.is_ours:
            self._writer.write(json.dumps(message, default=repr).encode() + b"\n")
            self._writer.flush()


class Stream(io.TextIOBase):
    """Stands in for sys.stdout or sys.stderr."""

    encoding = "utf-8"

    def __init__(self, channel: Channel, name: str) -> None:
        self._channel, self.name = channel, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._channel.print(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True
