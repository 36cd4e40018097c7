"""Follows what a notebook's cells do to its names."""

import builtins
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any


class Names:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._before = dict(namespace)
        self.displaced: dict[str, Any] = {}
        """Functions and modules whose names were taken for data, as by `sum = 0`."""

    def update(self) -> list[str]:
        """The names that were bound since the last call."""
        now, before = self._namespace, self._before
        bound = [name for name in now if name not in before or now[name] is not before[name]]
        for name in [*bound, *(before.keys() - now.keys())]:
            earlier = before.get(name, vars(builtins).get(name))
            if _is_tool(now.get(name)):
                self.displaced.pop(name, None)
            elif _is_tool(earlier):
                self.displaced[name] = earlier
        self._before = dict(now)
        return bound

    def needed_by(self, name: str) -> set[str]:
        """`name`, and the names that its code mentions, followed through the notebook's code."""
        needed, waiting = set(), [name]
        while waiting:
            if (name := waiting.pop()) not in needed:
                needed.add(name)
                value = self.displaced.get(name, self._namespace.get(name))
                for part in vars(value).values() if isinstance(value, type) else [value]:
                    if isinstance(part, FunctionType) and part.__globals__ is self._namespace:
                        waiting.extend(_mentioned(part.__code__))
        return needed


def _is_tool(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _mentioned(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _mentioned(constant)
