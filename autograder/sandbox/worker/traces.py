"""Noticing whether student code has left traces that could change a later exercise's result.

A fresh worker for every exercise would take longer than the tests do, so a worker is replaced
only once something in it differs from how it was after loading.
"""

import gc
import operator
import os
import random
import sys
import warnings
from collections.abc import Iterable
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType

import numpy as np

_MAX_OBJECTS = 100_000
# An array is copied to be compared, and the copy counts against the student's memory.
_MAX_ARRAY_BYTES = 2**25
_ATOMS = (str, bytes, int, float, type(None), CodeType, BuiltinFunctionType, np.ufunc)
_LIBRARIES = ("builtins", "math", "random", "numpy", "numpy.linalg", "numpy.random")


class Traces:
    """Records a worker's state after loading, and says whether that has changed since."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        modules = list(modules)
        self._own = {module.__name__ for module in modules}
        # Objects whose direct contents are compared, and values that are compared by a copy.
        self._holders: list[object] = [vars(sys.modules[name]) for name in _LIBRARIES]
        self._values: list[object] = []
        self._complete = self._gather([vars(module) for module in modules])
        self._contents = gc.get_referents(*self._holders)
        self._settings = self._read_settings()

    def found(self) -> bool:
        contents = gc.get_referents(*self._holders)
        return not (
            self._complete
            and len(contents) == len(self._contents)
            and all(map(operator.is_, contents, self._contents))
            and self._read_settings() == self._settings
        )

    def _gather(self, pending: list[object]) -> bool:
        """Find all that the modules hold. Return False if that is too much to watch."""
        seen = set(map(id, self._holders))
        while pending and len(seen) < _MAX_OBJECTS:
            value = pending.pop()
            if isinstance(value, _ATOMS) or id(value) in seen:
                continue
            if isinstance(value, np.ndarray) and value.nbytes > _MAX_ARRAY_BYTES:
                return False
            seen.add(id(value))
            if isinstance(value, ModuleType):
                self._holders.append(vars(value))  # a library's own names, and no deeper
            elif (
                isinstance(value, np.ndarray | np.random.Generator | np.random.RandomState)
                or type(value) is random.Random
            ):
                self._values.append(value)
            elif not self._is_foreign(value):
                if isinstance(value, dict) and "__builtins__" in value:
                    value.setdefault("__warningregistry__", _Unwatched())
                elif isinstance(value, FunctionType):
                    _ = vars(value), value.__annotations__  # Python makes these when first asked
                self._holders.append(value)
                pending += gc.get_referents(value)
        return not pending

    def _is_foreign(self, value: object) -> bool:
        kind = value if isinstance(value, type | FunctionType) else type(value)
        home = str(kind.__module__)
        if kind is value:
            return home not in self._own
        return kind is _Unwatched or home.startswith(
            ("typing", "numpy", "matplotlib", "autograder")
        )

    def _read_settings(self) -> list[object]:
        decimal = sys.modules.get("decimal")
        try:
            return [
                np.geterr(),
                np.get_printoptions(),
                list(warnings.filters),
                sys.getrecursionlimit(),
                decimal and (decimal.getcontext().prec, decimal.getcontext().rounding),
                folder := os.getcwd(),
                [
                    (e.name, e.stat().st_mtime_ns)
                    for e in os.scandir(folder)
                    if e.name != GIVEN_FOLDER
                ],
                *map(_copy, self._values),
            ]
        except OSError:
            return [object()]


# Where the files that a test passes are put.
GIVEN_FOLDER = ".given"


class _Unwatched(dict[object, object]):
    """Python notes here which warnings a module has issued, which changes no result."""


def _copy(value: object) -> object:
    if isinstance(value, np.ndarray):
        return value.shape, hash(value.tobytes())
    if isinstance(value, np.random.Generator):
        return repr(value.bit_generator.state)
    if isinstance(value, np.random.RandomState):
        return [np.asarray(part).tobytes() for part in value.get_state()]
    return value.getstate() if isinstance(value, random.Random) else None
