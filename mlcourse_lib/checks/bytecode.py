"""What a function's compiled code tells about how it was written."""

import dis
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

import numpy as np


def has_loop(function: Callable[..., Any]) -> bool:
    """Whether it has a `for`, a `while` or a comprehension."""
    return any(
        "JUMP_BACKWARD" in step.opname and step.opname != "JUMP_BACKWARD_NO_INTERRUPT"
        for step in _instructions(getattr(function, "__code__", None))
    )


def notebook_arrays(function: Callable[..., Any]) -> list[str]:
    """The notebook's arrays that it reads, where it probably means its own arguments."""
    namespace = getattr(function, "__globals__", {})
    steps = _instructions(getattr(function, "__code__", None))
    names = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    return sorted(name for name in names if isinstance(namespace.get(name), np.ndarray))


def _instructions(code: object) -> Iterator[dis.Instruction]:
    if isinstance(code, CodeType):
        yield from dis.get_instructions(code)
        for constant in code.co_consts:
            yield from _instructions(constant)
