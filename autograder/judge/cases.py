"""A test's cases: drawn once, kept as plain data, and handed out as fresh copies."""

import copy
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec import Struct

from autograder.judge import properties
from autograder.judge.script import CODEC, Script, keeps_its_types
from autograder.sandbox.worker.wire import Unsendable


class Case(Struct, array_like=True, frozen=True):
    # Encoded, unless they hold something other than plain data.
    arguments: Any
    script: Script | None = None
    # Whether it may draw from the global generators, which must then be seeded.
    is_random: bool = True

    @property
    def is_plain(self) -> bool:
        return isinstance(self.arguments, bytes)

    def fresh_arguments(self) -> dict[str, Any]:
        fresh: dict[str, Any] = (CODEC.decode if self.is_plain else copy.deepcopy)(self.arguments)
        return fresh


def without_arguments() -> Case:
    """Make the one case of a test that is not a property."""
    return Case(CODEC.encode({}))


def draw(test: Callable[..., None], fixtures: dict[str, Any], seed: int) -> list[Case]:
    """Draw a property's distinct cases, smallest first, without running its body."""
    from autograder.judge import drawing

    return drawing.quickly(lambda: _draw(test, fixtures, seed))


def _draw(test: Callable[..., None], fixtures: dict[str, Any], seed: int) -> list[Case]:
    encoded: dict[bytes, None] = {}
    others: list[object] = []

    def record(body: Callable[..., None], /, *args: object, **kwargs: object) -> None:
        given = inspect.signature(body).bind(*args, **kwargs).arguments if args else kwargs
        case = {name: value for name, value in given.items() if name not in (*fixtures, "self")}
        with suppress(Unsendable):
            if keeps_its_types(case):
                encoded[CODEC.encode(case)] = None
                return
        others.append(case)

    with properties.intercepted(test, seed, record):
        test(**fixtures)
    return [Case(arguments) for arguments in (*sorted(encoded, key=len), *others)]
