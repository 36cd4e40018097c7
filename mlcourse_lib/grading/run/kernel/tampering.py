"""Puts back the parts of numpy and the built-ins that a notebook replaces.

A slip such as `np.random.seed = 0` then costs no later exercise, and a plain `assert` still has
the real `np.allclose`.
"""

import importlib
from collections.abc import Collection
from operator import is_

LIBRARIES = (
    "builtins math numpy numpy.linalg numpy.random numpy.testing numpy._core.numeric "
    "numpy._core.fromnumeric mlcourse_lib.checks"
)
# Python and IPython set these themselves.
IGNORED = {"_", "exit", "quit", "get_ipython", "display", "__warningregistry__"}

# Bound here, because `restore` must work while the built-ins are still replaced.
_all, _map, _list, _getattr, _type = all, map, list, getattr, type


class LibrarySnapshot:
    """What each name in the protected libraries should refer to."""

    def __init__(self) -> None:
        modules = [vars(importlib.import_module(name)) for name in LIBRARIES.split()]
        self._saved = [(now, {k: now[k] for k in now.keys() - IGNORED}) for now in modules]

    def accept_changes(self) -> None:
        """Takes the libraries as they are now for the right ones."""
        for now, saved in self._saved:
            saved |= {name: now.get(name) for name in saved}

    def restore(self, instructors_code: str = "", modules: Collection[str] = ()) -> list[str]:
        """Undoes replacements, and returns their names.

        One stays if the instructor's code assigns it, or if one of their `modules` defines it.
        """
        replaced = []
        for now, saved in self._saved:
            if _all(_map(is_, _map(now.get, saved), saved.values())):
                continue
            for name, original in _list(saved.items()):
                if (new := now.get(name)) is original:
                    continue
                module = _getattr(new, "__globals__", {}).get("__name__", _type(new).__module__)
                if f".{name} = " in instructors_code or module in modules:
                    saved[name] = new
                else:
                    now[name] = original
                    replaced.append(f"{saved['__name__']}.{name}")
        return replaced
