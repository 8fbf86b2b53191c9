"""What a suite's tests leave behind in its variables, which must not reach the next submission."""

import gc
import operator
import random
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from functools import _lru_cache_wrapper, partial
from pathlib import Path
from types import (
    BuiltinMethodType,
    CellType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np
import pytest

from autograder.judge import properties

_GENERATORS: tuple[Any, ...] = (np.random.BitGenerator, np.random.RandomState, random.Random)
_CONTAINERS = (dict, list, set, deque)
# These never change, but what they hold may.
_WRAPPERS: tuple[Any, ...] = (tuple, frozenset, partial, property, staticmethod, classmethod)
_WRAPPERS += (MethodType, BuiltinMethodType)


class _Cached:
    """The very objects that a cache of limited size holds now, and how often it has missed."""

    def __init__(self, cache: Any) -> None:
        self._parts = sorted(gc.get_referents(cache), key=id)  # a hit changes their order
        self._misses = cache.cache_info().misses

    def __eq__(self, other: Any) -> bool:
        return self._misses == other._misses and _is_same(self._parts, other._parts)


class SuiteState:
    """A copy of all that some tests can reach in the course's own test files and helpers.

    A library's objects are not looked into. Make it while the course's session is active.
    """

    def __init__(self, items: Iterable[pytest.Function], root: Path) -> None:
        self._root = str(root / "tests"), str(root / "conftest.py")
        self._saved: list[tuple[Any, list[Any]]] = []
        # Each cache of limited size, which can only be emptied, and what it held.
        self._caches: dict[Any, _Cached] = {}
        pending = [start for item in items for start in _starts(item)]
        # The global generators are seeded for each case.
        seen = {id(vars(random)["_inst"]): None, id(vars(np.random.mtrand)["_rand"]): None}
        while pending:
            if id(value := pending.pop()) not in seen:
                seen[id(value)] = value
                pending += self._save(value)

    def has_changed(self) -> bool:
        is_cached = any(_Cached(cache) != saved for cache, saved in self._caches.items())
        return is_cached or not all(_is_same(*saved) for saved in self._saved)

    def restore(self) -> None:
        for cache, saved in self._caches.items():
            if _Cached(cache) != saved:
                cache.cache_clear()
                self._caches[cache] = _Cached(cache)
        for holder, contents in self._saved:
            if not _is_same(holder, contents):
                _put_back(holder, contents)

    def _save(self, value: Any) -> list[Any]:
        """Copy a value's own contents, if they can change. Return what else to look at."""
        inside = []
        if isinstance(value, (*_GENERATORS, np.ndarray)):
            self._saved.append((value, _contents(value)))
        elif isinstance(value, (*_CONTAINERS, CellType)) or self._has_own_fields(value):
            self._saved.append((value, inside := _contents(value)))
        elif isinstance(value, _lru_cache_wrapper) and value.cache_info().maxsize is None:
            inside = gc.get_referents(value)  # which include its plain dict of results
        elif isinstance(value, _lru_cache_wrapper):
            self._caches[value] = _Cached(value)
            if value.cache_info().currsize:  # a test may change a result that is there already
                inside = [part for part in gc.get_referents(value) if not _is_index(part)]
        return inside + self._held_by(value)

    def _held_by(self, value: Any) -> list[Any]:
        if isinstance(value, _WRAPPERS):
            return gc.get_referents(value)
        if isinstance(value, np.random.Generator):
            return [value.bit_generator]
        if isinstance(value, ModuleType):
            return [vars(value)] if self._is_own(vars(value)) else []
        if isinstance(value, FunctionType) and self._is_own(value.__globals__):
            defaults = value.__defaults__, value.__kwdefaults__
            return [value.__globals__, value.__closure__, vars(value), defaults]
        if self._is_own_class(value):
            return list(value.__bases__)
        if type(value) is SimpleNamespace or self._is_own_class(type(value)):
            return [type(value), getattr(value, "__dict__", None)]
        # A library's decorator says what it wraps.
        return [getattr(value, "__dict__", {}).get("__wrapped__")] if callable(value) else []

    def _is_own(self, names: dict[str, Any]) -> bool:
        return str(names.get("__file__")).startswith(self._root)

    def _is_own_class(self, value: Any) -> bool:
        module = isinstance(value, type) and sys.modules.get(value.__module__)
        return bool(module) and self._is_own(vars(module))

    def _has_own_fields(self, value: Any) -> bool:
        has_slots = hasattr(type(value), "__slots__") and self._is_own_class(type(value))
        return has_slots or self._is_own_class(value)


def _starts(item: pytest.Function) -> list[Any]:
    """List what a test starts from: its file, body, instance, parameters and fixtures."""
    body = properties.body_of(item.obj) if properties.is_property(item.obj) else None
    fixtures = [found[-1].func for found in item._fixtureinfo.name2fixturedefs.values()]
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return [item.module, item.obj, body, *parameters, *fixtures]


def _is_index(value: Any) -> bool:
    """Whether it is the dict in which a cache of limited size finds its results."""
    links = value.values() if type(value) is dict else ()
    return any(type(link).__name__ == "_lru_list_elem" for link in links)


def _fields(holder: Any) -> dict[Any, Any]:
    """Give a dict's items or an object's fields, without the names that Python keeps there."""
    if isinstance(holder, dict | type):
        items = (vars(holder) if isinstance(holder, type) else holder).items()
        return {n: v for n, v in items if not (isinstance(n, str) and n[:2] == "__" == n[-2:])}
    fields = {}
    for name in ["cell_contents"] if isinstance(holder, CellType) else _slots(type(holder)):
        with suppress(AttributeError, ValueError):  # it has no value yet
            fields[name] = getattr(holder, name)
    return fields


def _slots(kind: type) -> list[str]:
    return [n for n in dir(kind) if isinstance(getattr(kind, n, None), MemberDescriptorType)]


def _contents(holder: Any) -> list[Any]:
    if isinstance(holder, list | set | deque):
        return list(holder)
    if isinstance(holder, np.ndarray):
        return [holder.copy()]
    if isinstance(holder, np.random.BitGenerator):
        return [holder.state]
    if isinstance(holder, _GENERATORS):
        return [holder.__getstate__()]
    return [part for field in _fields(holder).items() for part in field]


def _is_same(holder: Any, saved: list[Any]) -> bool:
    if isinstance(holder, np.ndarray):
        return bool(holder.tobytes() == saved[0].tobytes())
    now = _contents(holder)
    if isinstance(holder, _GENERATORS):
        return repr(now) == repr(saved)
    return len(now) == len(saved) and all(map(operator.is_, now, saved))


def _put_back(holder: Any, saved: list[Any]) -> None:
    if isinstance(holder, list | set | deque):
        holder.clear()
        (holder.update if isinstance(holder, set) else holder.extend)(saved)
    elif isinstance(holder, np.ndarray):
        holder[...] = saved[0]
    elif isinstance(holder, np.random.BitGenerator):
        holder.state = saved[0]
    elif isinstance(holder, _GENERATORS):
        holder.__setstate__(saved[0])
    else:
        remove: Any = operator.delitem if isinstance(holder, dict) else delattr
        add: Any = operator.setitem if isinstance(holder, dict) else setattr
        for name in _fields(holder):
            remove(holder, name)
        for name, value in zip(saved[::2], saved[1::2]):
            add(holder, name, value)
