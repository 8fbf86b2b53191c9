"""Answering student code when it calls a function that a test passed to it."""

from collections.abc import Callable, Sequence

import numpy as np

from autograder.sandbox.worker.wire import Codec
from autograder.testing.checks import block_shape

_MAX_ELEMENTS = 500_000
_MAX_INTEGER = 10**6


def call_back(codec: Codec, functions: Sequence[Callable[..., object]], question: bytes) -> bytes:
    """The function's value, or the error to raise in the worker."""
    try:
        number, args, kwargs = codec.decode(question)
        keywords = {name: _tame(value) for name, value in kwargs.items()}
        return codec.encode([None, functions[number](*map(_tame, args), **keywords)])
    except Exception as error:
        kind = next(c.__name__ for c in type(error).__mro__ if c.__module__ == "builtins")
        return codec.encode([kind, str(error)[:500]])


def _tame(argument: object) -> object:
    """A callback runs here, so it gets nothing on which plain arithmetic could explode."""
    if type(argument) in (float, np.float64):
        return argument
    if isinstance(argument, (list, tuple, dict, set)):
        if block_shape(argument) is None:
            raise TypeError("this function takes numbers or arrays")
        argument = np.asarray(argument)
    if isinstance(argument, np.ndarray):
        if argument.size > _MAX_ELEMENTS or argument.dtype == object:
            raise ValueError("this is too much to pass to the function")
    elif type(argument) is int and abs(argument) > _MAX_INTEGER:
        return float(argument)
    return argument
