"""What a function's compiled code tells about how it was written."""

import dis
import inspect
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
    """List the notebook's arrays that it reads, probably in place of its own arguments."""
    namespace = getattr(function, "__globals__", {})
    names = _global_names(function)
    return sorted(name for name in names if isinstance(namespace.get(name), np.ndarray))


def dependencies(name: str, namespace: dict[str, Any]) -> dict[str, object]:
    """Take a snapshot of a function, and of the notebook's functions and values that it uses.

    Two snapshots are equal if nothing has changed, even if the same cells were run again.
    """
    found: dict[str, object] = {}
    waiting = [name]
    while waiting:
        value = namespace.get(used := waiting.pop())
        if used in found:
            continue
        members = vars(value).values() if isinstance(value, type) else [_unwrapped(value)]
        own = [member for member in members if getattr(member, "__globals__", None) is namespace]
        if own:
            found[used] = [(member.__code__, repr(member.__defaults__)) for member in own]
            waiting += [other for member in own for other in _global_names(member)]
        else:
            # A list or a dict may be a cache, which the function itself fills.
            is_constant = isinstance(value, int | float | str | tuple | np.ndarray)
            found[used] = repr(value) if is_constant else type(value).__name__
    return found


def _unwrapped(value: Any) -> Any:
    return inspect.unwrap(value) if callable(value) else value


def _global_names(function: Callable[..., Any]) -> set[str]:
    """The global names that a function reads."""
    steps = _instructions(getattr(function, "__code__", None))
    return {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}


def _instructions(code: object) -> Iterator[dis.Instruction]:
    """Yield the instructions of a code object, and of those nested in it."""
    if isinstance(code, CodeType):
        yield from dis.get_instructions(code)
        for constant in code.co_consts:
            yield from _instructions(constant)
