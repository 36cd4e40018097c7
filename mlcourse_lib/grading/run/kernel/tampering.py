"""Puts back the parts of numpy, the built-ins and the checker that a notebook replaces."""

import builtins
import importlib
import sys
from types import FunctionType
from typing import Any

CHECKER = "mlcourse_lib.checks"
LIBRARIES = (
    "numpy numpy.linalg numpy.random numpy.testing numpy._core.numeric numpy._core.fromnumeric "
    "numpy._core._methods ast copy inspect json math mlcourse_lib mlcourse_lib.datasets"
)
# Python and IPython set these themselves.
FLUID = {"_", "exit", "quit", "get_ipython", "display", "__warningregistry__", "__slotnames__"}

# Bound here, because `restore` must work while the built-ins are still replaced.
_vars, _setattr, _delattr, _missing = vars, setattr, delattr, object()


class Originals:
    def __init__(self) -> None:
        libraries = [builtins, *map(importlib.import_module, LIBRARIES.split())]
        checker = [module for name, module in sys.modules.items() if name.startswith(CHECKER)]
        classes = [own for module in checker for own in _own(module, module.__name__, type)]
        self._modules = {module.__name__: module for module in libraries + checker}
        self._attributes = [(owner, _lasting(owner)) for owner in libraries + checker + classes]
        self._attributes.append((sys, {n: vars(sys)[n] for n in ("setprofile", "getprofile")}))
        # A new name in a library is harmless, but one in the checker could hide a built-in.
        self._closed = [(owner, {*vars(owner), *FLUID}) for owner in checker + classes]
        self._code = [
            (function, function.__code__)
            for owner in checker + classes
            for function in _own(owner, CHECKER, FunctionType)
        ]

    def restore(self) -> list[str]:
        """Undo every replacement, and return the names that had been replaced."""
        replaced = []
        for name, module in self._modules.items():
            if sys.modules.get(name) is not module:
                sys.modules[name] = module
                replaced.append(name)
        for owner, saved in self._attributes:
            now = _vars(owner)
            for name, original in saved.items():
                if now.get(name, _missing) is not original:
                    _setattr(owner, name, original)
                    replaced.append(f"{owner.__name__}.{name}")
        for owner, known in self._closed:
            for name in _vars(owner).keys() - known:
                _delattr(owner, name)
                replaced.append(f"{owner.__name__}.{name}")
        for function, code in self._code:
            if function.__code__ is not code:
                function.__code__ = code
                replaced.append(function.__qualname__)
        return replaced


def _lasting(owner: object) -> dict[str, Any]:
    return {name: value for name, value in vars(owner).items() if name not in FLUID}


def _own(owner: object, package: str, kind: type) -> list[Any]:
    values = vars(owner).values()
    return [v for v in values if isinstance(v, kind) and v.__module__.startswith(package)]
