"""Answering student code when it calls a function that a test passed to it."""

import gc
import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np
from msgspec import Struct, msgpack

from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.worker.messages import ANSWERED, REFUSED
from autograder.sandbox.worker.tables import is_table
from autograder.sandbox.worker.wire import Codec, Unsendable

# Arguments with more items than this, or a larger product of items and integers, are tried first.
_FEW_ITEMS, _SMALL_PRODUCT = 1000, 10**6
_TRIAL_SECONDS, _TRIAL_MB, _STUCK_SECONDS = 1, 200, 60
# Whether each function has coped, by its code and the sizes of its arguments.
_affordable: dict[tuple[object, ...], bool] = {}


class WorkerQuestion(Struct, array_like=True, frozen=True, gc=False):
    """A call that a worker cannot make itself."""

    # The case of a batch that it belongs to.
    case: int | None
    # The number of a function that the test passed, or the id of an earlier exercise.
    function: int | str
    # If a second worker answers for that: the number of an object there, to be called instead.
    held: int | None
    arguments: bytes


class JudgeAnswer(Struct, array_like=True, frozen=True, gc=False):
    """The judge's answer to a `WorkerQuestion`: an encoded value, or an error to raise."""

    kind: str
    # The name of a built-in exception to raise. Then `content` is its text, and not a value.
    error: str | None
    content: Any

    def encoded(self) -> bytes:
        return msgpack.encode(self)


class Relay:
    """A function that runs in another worker."""

    def __call__(self, question: WorkerQuestion) -> JudgeAnswer:
        raise NotImplementedError


def call_back(function: Callable[..., object], arguments: bytes, codec: Codec) -> JudgeAnswer:
    """Call one of a test's functions on encoded arguments."""
    try:
        args, kwargs = codec.decode(arguments)
        if isinstance(function, Handle) or _can_afford(function, args, kwargs):
            return JudgeAnswer(ANSWERED, None, codec.encode(function(*args, **kwargs)))
        return JudgeAnswer(ANSWERED, REFUSED, "this is too much to pass to the function")
    except Lost:
        raise
    except Unsendable as error:
        return as_answer(TypeError(error))
    except Exception as error:
        return as_answer(error)


def as_answer(error: Exception) -> JudgeAnswer:
    kind = next(c.__name__ for c in type(error).__mro__ if c.__module__ == "builtins")
    return JudgeAnswer(ANSWERED, kind, str(error)[:500].encode(errors="replace").decode())


def _can_afford(function: Callable[..., object], args: Any, kwargs: Any) -> bool:
    """Whether the judge can afford a call. Large arguments are tried once for each size."""
    sizes = [_size(value) for value in (*args, *kwargs.values())]
    items = sum(count for count, _, _ in sizes)
    largest = max((max(-low, high) for _, low, high in sizes), default=0)
    # Elsewhere there is no sandbox, so the code that is run is the user's own.
    if (items <= _FEW_ITEMS and items * largest <= _SMALL_PRODUCT) or sys.platform != "linux":
        return True
    code = getattr(function, "__code__", None) or repr(function)
    key = (code, *map(type, args), *kwargs, *(n.bit_length() for size in sizes for n in size))
    if key not in _affordable:
        with warnings.catch_warnings(action="ignore"):  # about forking while there are threads
            pid = os.fork()
        if pid == 0:
            _try(function, args, kwargs)
        _affordable[key] = os.waitpid(pid, 0)[1] == 0
    return _affordable[key]


def _size(value: Any) -> tuple[int, int, int]:
    """Count a value's items, and find the lowest and the highest integer in it or 0."""
    if isinstance(value, float):
        return 1, 0, 0
    if isinstance(value, int):
        return 1, min(value, 0), max(value, 0)
    if is_table(value):
        value = np.asarray(value)
    if isinstance(value, np.ndarray | np.integer) and value.dtype.kind in "iu":
        return value.size, int(value.min(initial=0)), int(value.max(initial=0))
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.ravel().tolist()
    if isinstance(value, list | tuple | set | dict) and value:
        counts, lows, highs = zip(*map(_size, value.items() if isinstance(value, dict) else value))
        return sum(counts), min(lows), max(highs)
    if isinstance(value, str | bytes):
        return len(value), 0, 0
    return (value.size if isinstance(value, np.ndarray) else 1), 0, 0


def _try(function: Callable[..., object], args: Any, kwargs: Any) -> NoReturn:
    """Make the call in this copy of the judge, and exit with 0 if time and memory sufficed."""
    status = 1
    try:
        import mmap

        from autograder.sandbox.worker.confine import limit_resources

        gc.disable()  # a finaliser could remove the judge's files
        os.closerange(0, os.sysconf("SC_OPEN_MAX"))
        # Use up the memory that the judge has freed, so that every trial has the same amount.
        with mmap.mmap(-1, _TRIAL_MB * 2**20), suppress(MemoryError):
            limit_resources(0, file_mb=0)
            taken = []
            while True:
                taken.append(np.empty(2**20, np.uint8))
        for name in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(name, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, _TRIAL_SECONDS)
        signal.alarm(_STUCK_SECONDS)
        try:
            function(*args, **kwargs)
            status = 0
        except Exception as error:
            status = int(isinstance(error, MemoryError))
    finally:
        os._exit(status)
