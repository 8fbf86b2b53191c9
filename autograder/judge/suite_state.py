"""What a suite's tests leave behind in its variables, which must not reach the next submission."""

import operator
import random
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

_GENERATORS: tuple[Any, ...] = (np.random.BitGenerator, np.random.RandomState, random.Random)
_CONTAINERS = (dict, list, set, deque)


class SuiteState:
    """A copy of all that some test files hold, and the course's helpers that they use."""

    def __init__(self, files: Iterable[ModuleType], root: Path) -> None:
        self._root = str(root / "tests"), str(root / "conftest.py")
        self._names: set[str] = set()
        self._saved: list[tuple[Any, list[Any]]] = []
        pending: list[Any] = list(files)
        seen: set[int] = set()
        while pending:
            if id(value := pending.pop()) not in seen:
                seen.add(id(value))
                pending += self._save(value)

    def has_changed(self) -> bool:
        return not all(_is_same(holder, contents) for holder, contents in self._saved)

    def restore(self) -> None:
        for holder, contents in self._saved:
            if not _is_same(holder, contents):
                _put_back(holder, contents)

    def _save(self, value: Any) -> list[Any]:
        """Copy a value's own contents, if they can change. Return what else to look at."""
        if isinstance(value, FunctionType):
            return self._own_file(value.__globals__)
        if isinstance(value, ModuleType):
            return self._own_file(vars(value))
        if isinstance(value, tuple):
            return list(value)
        if isinstance(value, np.random.Generator):
            return [value.bit_generator]
        is_own_class = isinstance(value, type) and value.__module__ in self._names
        if is_own_class or isinstance(value, (*_CONTAINERS, *_GENERATORS, np.ndarray)):
            self._saved.append((value, contents := _contents(value)))
            return contents if is_own_class or isinstance(value, _CONTAINERS) else []
        is_record = type(value) is SimpleNamespace or type(value).__module__ in self._names
        return [vars(value)] if is_record and hasattr(value, "__dict__") else []

    def _own_file(self, names: dict[str, Any]) -> list[Any]:
        if not str(names.get("__file__")).startswith(self._root):
            return []
        self._names.add(names["__name__"])
        return [names]


def _names_of(holder: Any) -> list[Any]:
    """List a dict's keys or a class's attributes, without the names that Python keeps there."""
    names = vars(holder) if isinstance(holder, type) else holder
    return [name for name in names if not (isinstance(name, str) and name.startswith("__"))]


def _contents(holder: Any) -> list[Any]:
    if isinstance(holder, dict | type):
        items = vars(holder) if isinstance(holder, type) else holder
        return [part for name in _names_of(holder) for part in (name, items[name])]
    if isinstance(holder, np.ndarray):
        return [holder.copy()]
    if isinstance(holder, np.random.BitGenerator):
        return [holder.state]
    return [holder.__getstate__()] if isinstance(holder, _GENERATORS) else list(holder)


def _is_same(holder: Any, saved: list[Any]) -> bool:
    if isinstance(holder, np.ndarray):
        return bool(holder.tobytes() == saved[0].tobytes())
    now = _contents(holder)
    if isinstance(holder, _GENERATORS):
        return repr(now) == repr(saved)
    return len(now) == len(saved) and all(map(operator.is_, now, saved))


def _put_back(holder: Any, saved: list[Any]) -> None:
    if isinstance(holder, dict | type):
        is_class = isinstance(holder, type)
        remove: Any = delattr if is_class else operator.delitem
        add: Any = setattr if is_class else operator.setitem
        for name in _names_of(holder):
            remove(holder, name)
        for name, value in zip(saved[::2], saved[1::2]):
            add(holder, name, value)
    elif isinstance(holder, np.ndarray):
        holder[...] = saved[0]
    elif isinstance(holder, np.random.BitGenerator):
        holder.state = saved[0]
    elif isinstance(holder, _GENERATORS):
        holder.__setstate__(saved[0])
    else:
        holder.clear()
        (holder.update if isinstance(holder, set) else holder.extend)(saved)
