"""Sending which parts of a result are the same object as another part, or as an argument.

A place is a path of keys into `[*arguments, result]`.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from autograder.sandbox.worker.wire import Codec, Unsendable

_MUTABLE, _CONTAINERS = (list, dict, set, np.ndarray), (list, tuple, dict)
_MAX_DEPTH, _MAX_PAIRS = 16, 500


def find(values: list[Any]) -> list[tuple[list[Any], list[Any]]]:
    """Pair each place in the last value that repeats an object with the place that has it first."""
    first: dict[int, list[Any]] = {}
    pairs = []

    def visit(value: Any, place: list[Any]) -> None:
        if type(value) in _MUTABLE and first.setdefault(id(value), place) is not place:
            pairs.append((place, first[id(value)]))
        elif type(value) in _CONTAINERS and len(place) < _MAX_DEPTH:
            for key, item in value.items() if type(value) is dict else enumerate(value):
                if type(item) in (*_MUTABLE, tuple):
                    visit(item, [*place, key])

    visit(values, [])
    return [pair for pair in pairs if pair[0][0] == len(values) - 1][:_MAX_PAIRS]


def restore(values: list[Any], pairs: Any, room: int) -> Any:
    """Return the last value with those places shared. Only equal parts are, so it cannot grow."""
    for (_, *place), first in pairs[:_MAX_PAIRS]:
        parts = [_at(values[-1], place), _at(values, first)]
        with suppress(Unsendable):
            old, new = map(Codec().encode, parts)
            if (room := room - len(old) - len(new)) < 0:
                break
            if old == new and type(parts[0]) in _MUTABLE:
                values[-1] = _with(values[-1], place, parts[1])
    return values[-1]


def _at(value: Any, place: list[Any]) -> Any:
    for key in place:
        value = value[key] if type(value) in _CONTAINERS and len(place) <= _MAX_DEPTH else None
    return value


def _with(value: Any, place: list[Any], part: Any) -> Any:
    if not place:
        return part
    changed = list(value) if type(value) is tuple else value
    changed[place[0]] = _with(value[place[0]], place[1:], part)
    return tuple(changed) if type(value) is tuple else value
