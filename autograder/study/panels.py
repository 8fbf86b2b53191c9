"""The student's functions as a picture calls them: answers are checked, and faults named."""

import traceback
from collections.abc import Callable, Mapping
from copy import deepcopy
from types import FrameType
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from autograder.sandbox.worker.loader import describe_error
from autograder.timeout import TimeLimit, TooSlow

# An array's shape, the shapes of a tuple's or a dict's parts, or None for anything at all.
Shape = tuple[int, ...] | list["Shape"] | dict[str, "Shape"] | None


class Unusable(Exception):
    """Says what is wrong with a function's answer, in words that follow its name."""


class Student:
    """`student.f(*args, shape=())` calls the student's f, and returns floats of that shape."""

    def __init__(self, namespace: Mapping[str, Any], limit: TimeLimit) -> None:
        self._namespace = namespace
        self._limit = limit
        self._latest = ""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def call(*args: Any, shape: Shape = (), **kwargs: Any) -> Any:
            self._latest = name
            if not callable(function := self._namespace.get(name)):
                raise NotImplementedError
            self._limit.renew()
            answer = function(*map(_copied, args), **kwargs)
            self._latest = name  # an argument may have called another in between
            if any(isinstance(ax, Axes) and not ax.has_data() for ax in args):
                raise Unusable("drew nothing on the ax that it was given")
            return _checked(answer, shape)

        return call


def explain(student: Student, error: BaseException) -> str:
    """Say why a panel could not be drawn, naming the function that is to blame."""
    name, line = student._latest, ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if _belongs_to(student._namespace, frame):
            name, line = frame.f_code.co_qualname.partition(".<")[0], f" on line {number}"
    if not name:
        return f"The picture's own code failed: {describe_error(error)}"
    if isinstance(error, NotImplementedError):
        return f"{name} is not written yet."
    if isinstance(error, TooSlow):
        return f"{name} did not finish in {student._limit.seconds:g} seconds."
    if isinstance(error, Unusable):
        return f"{student._latest} {error}."
    if line:
        return f"{name} failed{line} with {describe_error(error)}"
    return f"{name} could not be used: {describe_error(error)}"


def _belongs_to(namespace: Mapping[str, Any], frame: FrameType) -> bool:
    package = str(namespace.get("__name__")).partition(".")[0]
    module = str(frame.f_globals.get("__name__"))
    return frame.f_globals is namespace or module.startswith(package + ".")


def _copied(argument: object) -> object:
    """Copy data, so that a function that changes its arguments spoils nothing else."""
    return deepcopy(argument) if isinstance(argument, np.ndarray | list | dict) else argument


def _checked(answer: Any, shape: Shape) -> Any:
    if shape is None:
        return answer
    if answer is None:
        raise Unusable("returned None")
    if isinstance(shape, dict):
        if not (isinstance(answer, Mapping) and shape.keys() <= answer.keys()):
            raise Unusable(f"did not return a dict with the keys {', '.join(shape)}")
        return {key: _checked(answer[key], part) for key, part in shape.items()}
    if isinstance(shape, list):
        parts = answer.tolist() if isinstance(answer, np.ndarray) else answer
        if not (isinstance(parts, tuple | list) and len(parts) == len(shape)):
            raise Unusable(f"did not return {len(shape)} results")
        return tuple(map(_checked, parts, shape))
    try:
        array = np.array(answer, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise Unusable(f"returned a {type(answer).__name__}, not {_in_words(shape)}") from None
    if array.shape != shape:
        raise Unusable(f"returned {_in_words(array.shape)}, not {_in_words(shape)}")
    if not np.isfinite(array).all():
        raise Unusable("returned NaN or infinity")
    return array[()]


def _in_words(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a number"
