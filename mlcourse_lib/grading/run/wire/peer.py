"""Sends values, functions and random generators between a check and an answer.

A value that JSON lacks is a list that starts with its tag. Whatever arrives may be hostile, so it
is only ever rebuilt as one of the few types named here.
"""

import builtins
import datetime
import math
import numbers
import re
import sys
import threading
from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from mlcourse_lib.checks.calling import Crash, crash_of, is_table
from mlcourse_lib.grading.limits import safe_text
from mlcourse_lib.grading.run.wire.connection import Connection, ConnectionLost, Message

DEEPEST, MOST_GENERATORS = 50, 1000
PLAIN = {type(None), bool, int, float, str}
DTYPE = re.compile(r"[<>|]([biufcUS]\d+|[Mm]8(\[\w+\])?)")
CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set}
RECORDS: dict[str, Any] = {
    "complex": complex,
    "range": range,
    "slice": slice,
    "timedelta": datetime.timedelta,
    "datetime": datetime.datetime.fromisoformat,
    "date": datetime.date.fromisoformat,
}


class Opaque:
    """Stands for an object that cannot be sent, and has only its description."""

    def __init__(self, shown: str) -> None:
        self._shown = shown

    def __repr__(self) -> str:
        return self._shown


class Peer:
    """One end of the calls about one answer. Its label tells it apart on a shared connection."""

    def __init__(self, connection: Connection, answer: str = "") -> None:
        self._connection, self._answer, self._turn = connection, answer, threading.RLock()
        self._functions: list[Callable[..., Any]] = []
        self._proxies: dict[Callable[..., Any], int] = {}
        self._raw = bytearray()
        self.generators: list[np.random.Generator] = []
        """Both ends hold the same list, and each message carries their states."""
        self.interruption: BaseException | None = None
        """What one of this end's functions raised that was not an ordinary error."""

    def ask(self, head: Message, value: Any) -> tuple[Message, Any]:
        """Sends a request and returns the reply. Meanwhile the other end may call our functions."""
        with self._turn:
            self.send(head, value)
            while True:
                head, value = self.read(*self._connection.receive())
                if "function" not in head:
                    return head, value
                self.serve(head, value)

    def serve(self, head: Message, value: Any) -> None:
        """Runs one of this end's functions for the other end, and sends the result."""
        try:
            args, kwargs = value
            self.send({}, self._functions[head["function"]](*args, **kwargs))
        except ConnectionLost:
            raise
        except BaseException as error:
            if not isinstance(error, Exception):
                self.interruption = self.interruption or error
            self.send({"crash": vars(crash_of(error, None))}, None)

    def send(self, head: Message, value: Any) -> None:
        """Sends a message with a value, and with the states of the shared random generators."""
        self._raw = bytearray()
        head["answer"], head["value"] = self._answer, self.pack(value)
        if self.generators:
            head["generators"] = [rng.bit_generator.state for rng in self.generators]
        self._connection.send(head, self._raw)

    def read(self, head: Message, raw: bytes) -> tuple[Message, Any]:
        """Unpacks a received message's value, and updates the shared random generators."""
        try:
            for number, state in enumerate(head.get("generators", [])[:MOST_GENERATORS]):
                if number == len(self.generators):
                    self.generators.append(np.random.default_rng(0))
                self.generators[number].bit_generator.state = state
            return head, self.unpack(head["value"], raw)
        except Exception:
            raise ConnectionLost from None

    def crash_in(self, head: Message) -> Crash | None:
        """Returns the exception that a reply reports, if it reports one."""
        if "crash" not in head:
            return None
        sent = head["crash"] if isinstance(head["crash"], dict) else {}
        kind = vars(builtins).get(str(sent.get("kind")))
        is_built_in = isinstance(kind, type) and issubclass(kind, BaseException)
        words = [
            self.received_text(sent.get(part, "")) for part in ("text", "line", "advice", "values")
        ]
        return Crash(sent["kind"] if is_built_in else "Exception", *words)

    def received_text(self, sent: Any) -> str:
        """Returns as much as may be kept of a text that the other end chose."""
        return safe_text(sent, 400)

    def pack_unsendable(self, value: Any) -> Any:
        """Returns what to send in place of a value of a type that cannot be sent."""
        return ["opaque", safe_text(repr(value), 300)]

    def pack(self, value: Any, depth: int = 0) -> Any:
        """Encodes a value as JSON. The bytes of its arrays are added to the next message."""
        if type(value) in PLAIN:
            return value
        if depth > DEEPEST:
            return ["opaque", "..."]
        depth += 1
        if isinstance(value, np.ndarray | np.generic):
            return self._pack_array(value, depth)
        if isinstance(value, list | tuple):
            tag = "list" if isinstance(value, list) else "tuple"
            return [tag, [self.pack(item, depth) for item in value]]
        if isinstance(value, Mapping):
            return ["dict", [self.pack(item, depth) for pair in value.items() for item in pair]]
        if isinstance(value, np.random.Generator):
            # The other kinds have a position in their state, which numpy does not check.
            if not isinstance(value.bit_generator, np.random.PCG64):
                return self.pack_unsendable(value)
            if value not in self.generators:
                self.generators.append(value)
            return ["generator", self.generators.index(value)]
        if is_table(value) or type(value).__module__.startswith("pandas"):
            from mlcourse_lib.grading.run.wire import tables

            if (parts := tables.take_apart(value)) is not None:
                return ["pandas", self.pack(parts, depth)]
        return self._pack_other(value, depth)

    def _pack_array(self, value: Any, depth: int) -> Any:
        """Encodes a numpy array or scalar."""
        array = np.asarray(value)
        if not DTYPE.fullmatch(array.dtype.str):
            return ["objects", array.shape, self.pack(array.ravel().tolist(), depth)]
        order: Any = "F" if array.flags.fnc else "C"
        start, shape = len(self._raw), None if isinstance(value, np.generic) else array.shape
        self._raw += array.tobytes(order)
        return ["array", array.dtype.str, shape, order, start]

    def _pack_other(self, value: Any, depth: int) -> Any:
        """Encodes the rarer types. A function is sent as a number by which to call it."""
        match value:
            case str() | int() | float():
                return value
            case numbers.Real():
                return float(value)
            case complex():
                return ["complex", value.real, value.imag]
            case range() | slice():
                bounds = [value.start, value.stop, value.step]
                return [type(value).__name__, *(n if n is None else int(n) for n in bounds)]
            case bytes():
                return ["bytes", self.pack(np.frombuffer(value, np.uint8))]
            case datetime.timedelta():
                return ["timedelta", value.days, value.seconds, value.microseconds]
            case datetime.date():
                return ["datetime" if hasattr(value, "hour") else "date", value.isoformat()]
            case Set() | Sequence():
                tag = "set" if isinstance(value, Set) else "list"
                return [tag, [self.pack(item, depth) for item in value]]
        if not callable(value):
            is_array = hasattr(value, "__array__")
            return self.pack(np.asarray(value), depth) if is_array else self.pack_unsendable(value)
        if getattr(value, "__code__", None) and value in self._proxies:
            return ["yours", self._proxies[value]]
        self._functions.append(value)
        return ["function", len(self._functions) - 1]

    def unpack(self, tree: Any, raw: bytes) -> Any:
        """Decodes what `pack` encoded, reading arrays from `raw`."""
        if type(tree) in PLAIN:
            return tree
        match tree:
            case ["array", dtype, shape, "C" | "F" as order, start] if DTYPE.fullmatch(dtype):
                flat = np.frombuffer(raw, dtype, math.prod(shape or ()), start).copy()
                return flat[0] if shape is None else flat.reshape(shape, order=order)
            case [tag, items] if tag in CONTAINERS:
                return CONTAINERS[tag]([self.unpack(item, raw) for item in items])
            case ["dict", items]:
                items = [self.unpack(item, raw) for item in items]
                return dict(zip(items[::2], items[1::2], strict=True))
            case ["objects", shape, items]:
                return np.fromiter(self.unpack(items, raw), object).reshape(shape)
            case ["function", int(number)]:
                return self._proxy(number)
            case ["yours", number]:
                return self._functions[number]
            case ["generator", number]:
                return self.generators[number]
            case ["bytes", array]:
                return self.unpack(array, raw).tobytes()
            case ["pandas", parts]:
                from mlcourse_lib.grading.run.wire import tables

                return tables.put_together(self.unpack(parts, raw))
            case ["opaque", shown]:
                return Opaque(self.received_text(shown))
        return RECORDS[tree[0]](*tree[1:])

    def _proxy(self, number: int) -> Callable[..., Any]:
        """Returns a function that calls the other end's function with this number."""

        def function(*args: Any, **kwargs: Any) -> Any:
            """Has the other end make the call, and returns or raises as it did."""
            # The library guard has no business with the other end's code, and would slow this.
            watch = sys.getprofile()
            sys.setprofile(None)
            try:
                head, value = self.ask({"function": number}, (args, kwargs))
            finally:
                sys.setprofile(watch)
            if crash := self.crash_in(head):
                raise self.error_for(crash)
            return value

        self._proxies[function] = number
        return function

    def error_for(self, crash: Crash) -> BaseException:
        """Rebuilds the built-in exception that the other end reported."""
        kind = vars(builtins)[crash.kind]
        error = kind.__new__(kind)
        error.args = (crash.text.partition(": ")[2],)
        return error
