"""Cases that are drawn once, kept on disk, and handed out as fresh copies."""

import copy
import hashlib
import inspect
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import hypothesis
import numpy as np
from msgspec import MsgspecError, Struct, msgpack

from autograder.course import Course, Exercise
from autograder.judge import drawing
from autograder.sandbox.worker.wire import Codec, Unsendable
from autograder.testing.inputs import formula


class Script(Struct, array_like=True, dict=True):
    """The messages of a case's rehearsal on the reference."""

    requests: list[bytes]
    replies: list[bytes]
    # What the formulas gave the reference. Other code mostly asks them the same.
    answers: dict[bytes, bytes]
    encoded_functions: bytes
    encoded_tolerances: bytes

    @cached_property
    def functions(self) -> list[Callable[..., object]]:
        """The formulas that the requests pass, by their numbers."""
        return list(_CODEC.decode(self.encoded_functions))

    @cached_property
    def agreements(self) -> list[tuple[Any, float, Any]]:
        """(value, tol, atol) for each call, if the test does nothing but `agree` on them all."""
        pairs = zip(self.replies, _CODEC.decode(self.encoded_tolerances))
        return [(_CODEC.decode(reply)[2], tol, atol) for reply, (tol, atol) in pairs]


class Case(Struct, array_like=True):
    # Encoded, unless they hold something other than plain data.
    arguments: Any
    script: Script | None = None

    def fresh_arguments(self) -> dict[str, Any]:
        encoded = isinstance(self.arguments, bytes)
        fresh: dict[str, Any] = (_CODEC.decode if encoded else copy.deepcopy)(self.arguments)
        return fresh


def _export(value: object) -> list[Any]:
    if isinstance(value, formula):
        return ["formula", value.expression, value.constants]
    raise Unsendable


_CODEC = Codec(_export, lambda kind, expression, constants: formula(expression, **constants))


def _survives(value: object) -> bool:
    """Whether decoding gives back the same types: a namedtuple, say, would become a tuple."""
    if type(value) in (list, tuple):
        return all(map(_survives, value))  # type: ignore[call-overload]
    if type(value) is dict:
        return all(map(_survives, value.values()))
    if type(value) is np.ndarray:
        return value.dtype.kind in "biufc"
    return value is None or isinstance(value, int | float | str | bytes | np.number | formula)


def script(
    requests: list[bytes],
    replies: list[bytes],
    answers: dict[bytes, bytes],
    functions: list[formula],
    tolerances: list[Any],
) -> Script | None:
    with suppress(Unsendable):
        if all(_survives(function.constants) for function in functions):
            return Script(
                requests, replies, answers, _CODEC.encode(functions), _CODEC.encode(tolerances)
            )
    return None


def without_arguments() -> Case:
    """The one case of a test that is not a property."""
    return Case(_CODEC.encode({}))


def draw(test: Callable[..., None], fixtures: dict[str, Any], seed: int) -> list[Case]:
    """A property's distinct cases, smallest first, without running its body."""
    encoded: dict[bytes, None] = {}
    others: list[object] = []

    def record(body: Callable[..., None], /, *args: object, **kwargs: object) -> None:
        given = inspect.signature(body).bind(*args, **kwargs).arguments if args else kwargs
        case = {name: value for name, value in given.items() if name not in (*fixtures, "self")}
        try:
            if not _survives(case):
                raise Unsendable
            encoded[_CODEC.encode(case)] = None
        except Unsendable:
            others.append(case)

    with drawing.intercepted(test, seed, record):
        test(**fixtures)
    return [Case(arguments) for arguments in (*sorted(encoded, key=len), *others)]


@cache
def _tools() -> bytes:
    engine = Path(__file__).parents[1]
    files = sorted(
        file for part in ("testing", "judge", "sandbox") for file in engine.glob(f"{part}/*.py")
    )
    versions = f"{sys.version_info[:2]} {np.__version__} {hypothesis.__version__}"
    return hashlib.sha256(b"".join([versions.encode(), *map(Path.read_bytes, files)])).digest()


def fingerprint(*parts: bytes) -> str:
    """Changes with the given parts, and with whatever else can change a case or its check."""
    return hashlib.sha256(msgpack.encode([_tools(), *parts])).hexdigest()


def location(course: Course, exercise: Exercise, hidden: bool) -> Path:
    seed = drawing.seed_for(course.seed(hidden), "") % 2**32
    return course.state / "cases" / f"{exercise.id}.{seed:08x}.cases"


def load(path: Path, key: str) -> dict[str, list[Case]] | None:
    with suppress(OSError, MsgspecError):
        stored_key, cases = msgpack.decode(
            path.read_bytes(), type=tuple[str, dict[str, list[Case]]]
        )
        if stored_key == key:
            return cases
    return None


def save(path: Path, key: str, cases: dict[str, list[Case]]) -> None:
    if not all(isinstance(case.arguments, bytes) for drawn in cases.values() for case in drawn):
        return
    draft = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):  # a course that cannot be written to is only slower
        path.parent.parent.mkdir(exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        draft.write_bytes(msgpack.encode([key, cases]))
        draft.replace(path)
