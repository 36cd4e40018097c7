"""Puts back the parts of numpy and the built-ins that a notebook replaces.

A slip such as `np.random.seed = 0` then costs no later exercise, and a plain `assert` still has
the real `np.allclose`.
"""

import importlib
from operator import is_

LIBRARIES = (
    "builtins math numpy numpy.linalg numpy.random numpy.testing numpy._core.numeric "
    "numpy._core.fromnumeric mlcourse_lib.checks"
)
# Python and IPython set these themselves.
FLUID = {"_", "exit", "quit", "get_ipython", "display", "__warningregistry__"}

# Bound here, because `restore` must work while the built-ins are still replaced.
_all, _map, _list = all, map, list


class Originals:
    def __init__(self) -> None:
        modules = [vars(importlib.import_module(name)) for name in LIBRARIES.split()]
        self._saved = [(now, {k: v for k, v in now.items() if k not in FLUID}) for now in modules]

    def restore(self, instructors_code: str = "") -> list[str]:
        """The names that were put back. What the instructor's code assigns to stays."""
        replaced = []
        for now, saved in self._saved:
            if _all(_map(is_, _map(now.get, saved), saved.values())):
                continue
            for name, original in _list(saved.items()):
                if now.get(name) is original:
                    continue
                if f".{name} = " in instructors_code:
                    saved[name] = now.get(name)
                else:
                    now[name] = original
                    replaced.append(f"{saved['__name__']}.{name}")
        return replaced
