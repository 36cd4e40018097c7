"""Messages over a pair of streams. Each is a JSON object, and raw bytes to which it may refer."""

import json
import struct
from typing import IO, Any

from mlcourse_lib.grading.limits import MB

LONGEST = 256 * MB
HEADER = struct.Struct("<II")
Message = dict[str, Any]

# Bound here, so that a notebook that replaces parts of `json` does not break its own connection.
_encode, _decode = json.JSONEncoder(check_circular=False).encode, json.JSONDecoder().raw_decode


class ConnectionLost(BaseException):
    """The other end has gone, or sends nonsense. An `except Exception` does not catch this."""


class Connection:
    """One end of a two-way channel between the grader, a kernel or the judge."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer

    def send(self, message: Message, raw: bytes | bytearray = b"") -> None:
        """Sends a message, with raw bytes to which it may refer."""
        tree = _encode(message).encode()
        if len(tree) + len(raw) > LONGEST:
            raise MemoryError(f"It takes more than {LONGEST // MB} MB.")
        try:
            self.writer.write(HEADER.pack(len(tree), len(raw)) + tree + raw)
            self.writer.flush()
        except (OSError, ValueError):
            raise ConnectionLost from None

    def receive(self, longest: int = LONGEST) -> tuple[Message, bytes]:
        """Waits for a message, and returns it with its raw bytes. It may have `longest` bytes."""
        try:
            sizes = HEADER.unpack(self.reader.read(HEADER.size))
            if sum(sizes) <= longest:
                tree, raw = self.reader.read(sizes[0]), self.reader.read(sizes[1])
                return dict(_decode(tree.decode())[0]), raw
        except (OSError, ValueError, TypeError, RecursionError, MemoryError, struct.error):
            pass
        raise ConnectionLost
