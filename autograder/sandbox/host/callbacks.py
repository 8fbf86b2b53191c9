"""Answering student code when it calls a function that a test passed to it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.worker.wire import block_shape

_MAX_ELEMENTS = 500_000
_MAX_INTEGER = 10**6
_MAX_RECORD_CHARACTERS = 1000


def call_back(
    functions: Sequence[Callable[..., object]], number: Any, args: Any, kwargs: Any
) -> list[Any]:
    """Call a function. Return [None, its value], or the name and text of the error to raise."""
    try:
        function = functions[number]
        if not isinstance(function, Handle):  # one that runs in a worker needs no protection
            args = map(_tame, args)
            kwargs = {name: _tame(value) for name, value in kwargs.items()}
        return [None, function(*args, **kwargs)]
    except Lost:
        raise
    except Exception as error:
        return as_answer(error)


def as_answer(error: Exception) -> list[Any]:
    kind = next(c.__name__ for c in type(error).__mro__ if c.__module__ == "builtins")
    return [kind, str(error)[:500]]


def _tame(argument: object) -> object:
    """Refuse an argument on which plain arithmetic could use up the judge's time or memory."""
    if type(argument) in (float, np.float64):
        return argument
    if isinstance(argument, (list, tuple, dict, set)):
        if block_shape(argument) is None:
            if len(repr(argument)) > _MAX_RECORD_CHARACTERS:
                raise ValueError("this is too much to pass to the function")
            return _tame_record(argument)
        argument = np.asarray(argument)
    if isinstance(argument, np.ndarray):
        if argument.size > _MAX_ELEMENTS or argument.dtype == object:
            raise ValueError("this is too much to pass to the function")
    elif type(argument) is int and abs(argument) > _MAX_INTEGER:
        return float(argument)
    return argument


def _tame_record(value: Any) -> Any:
    """Keep the containers of something small such as ("ann", 3), which a sort key may be given."""
    if isinstance(value, dict):
        return {key: _tame_record(item) for key, item in value.items()}
    if type(value) in (list, tuple, set):
        return type(value)(map(_tame_record, value))
    return value if isinstance(value, tuple) else _tame(value)
