"""Comparing an answer with what is wanted: type, then shape, then values."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from autograder.errors import GraderFault
from autograder.testing.code import note_agreement, reference, student
from autograder.testing.show import show

TOLERANCE = 1e-6
_NUMBERS = (int, float, complex, np.number, np.bool_)
_PLAIN_NUMBERS = {float, int, bool, np.float64, np.int64}


class Mismatch(AssertionError):
    """An answer is wrong. `expected` says what was wanted, and `why` how the answer differs."""

    def __init__(self, expected: str, why: str = "") -> None:
        super().__init__(f"Expected {expected}. {why}".strip())
        self.expected = expected
        self.why = why


class _Differs(Exception):
    pass


def require(condition: object, expected: str) -> None:
    """Fail unless the condition holds; `expected` completes "Expected: ..."."""
    if not condition:
        raise Mismatch(expected)


def expect(
    got: object, want: object, tol: float = TOLERANCE, atol: Any = None, what: str = ""
) -> None:
    try:
        _compare(got, want, tol, atol, "")
    except _Differs as difference:
        if what:
            raise Mismatch(
                f"{what} to be {show(want)}", f"It was {show(got)}. {difference}"
            ) from None
        raise Mismatch(show(want), str(difference)) from None


def close(got: object, want: object, tol: float = TOLERANCE, atol: Any = None) -> bool:
    """Whether `expect` would pass."""
    try:
        _compare(got, want, tol, atol, "")
    except _Differs:
        return False
    return True


def agree(
    name: str, /, *args: object, tol: float = TOLERANCE, atol: Any = None, **kwargs: object
) -> None:
    want = getattr(reference, name)(*args, **kwargs)
    expect(getattr(student, name)(*args, **kwargs), want, tol, atol)
    note_agreement(tol, atol)


@contextmanager
def raises(kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kind:
        return
    except (AssertionError, GraderFault, NotImplementedError, SyntaxError):
        raise
    except Exception as error:
        vars(error)["expected"] = f"a {kind.__name__}"
        raise
    raise Mismatch(f"a {kind.__name__}", "Nothing was raised.")


def as_array(got: object, shape: tuple[int | None, ...], what: str = "") -> NDArray[np.float64]:
    try:
        array = _numeric(got, shape, "")
        _check_shape(array.shape, shape, "")
        if not np.isfinite(array).all():
            raise _Differs("It holds NaN or infinity.")
    except _Differs as difference:
        wanted = f"{what} to be {_kind(shape)}" if what else _kind(shape)
        raise Mismatch(wanted, str(difference)) from None
    return array


def as_parts(got: object, count: int) -> tuple[Any, ...]:
    try:
        return _parts(got, count, "")
    except _Differs as difference:
        raise Mismatch(f"a tuple of {count} results", str(difference)) from None


def _differ(part: str, sentence: str) -> NoReturn:
    raise _Differs(f"In result{part}: {sentence[0].lower()}{sentence[1:]}" if part else sentence)


def _compare(got: Any, want: Any, tol: float, atol: Any, part: str) -> None:
    if isinstance(want, float) and isinstance(got, float) and atol is None:
        if abs(float(got) - float(want)) <= tol * max(1.0, abs(want)) < math.inf:
            return
    elif isinstance(want, tuple) or (isinstance(want, list) and block_shape(want) is None):
        for index, pair in enumerate(zip(_parts(got, len(want), part), want)):
            _compare(*pair, tol, atol, f"{part}[{index}]")
        return
    elif isinstance(want, dict):
        if not isinstance(got, dict):
            _differ(part, f"This is {_name(got)}, not a dict.")
        if got.keys() != want.keys():
            _differ(part, f"The keys are {show(list(got))}, not {show(list(want))}.")
        for key in want:
            _compare(got[key], want[key], tol, atol, f"{part}[{key!r}]")
        return
    elif not isinstance(want, (*_NUMBERS, np.ndarray, list)):
        if type(got) is not type(want):
            _differ(part, f"This is {_name(got)}, not {_name(want)}.")
        if got != want:
            _differ(part, f"{show(got)} is not {show(want)}.")
        return
    _compare_numbers(got, np.asarray(want), tol, atol, part)


def _compare_numbers(got: object, want: NDArray[Any], tol: float, atol: Any, part: str) -> None:
    is_flag = not want.ndim and want.dtype == bool
    array = _numeric(got, None if is_flag else want.shape, part)
    if array.shape != want.shape:
        _check_shape(array.shape, want.shape, part)
    with np.errstate(all="ignore"):
        error = np.abs(array - want)
        if atol is None and error.max(initial=0) <= tol:
            return
        allowed = tol * np.maximum(1.0, np.abs(want)) if atol is None else atol
        if (error < allowed).all():
            return
        right = (array == want) | ((error <= allowed) & np.isfinite(want))
        if right.all():
            return
        excess = np.nan_to_num(error / allowed, nan=np.inf, posinf=np.inf)
    worst = np.unravel_index(np.argmax(np.where(right, -1, excess)), want.shape)
    if want.ndim:
        position = ", ".join(map(str, worst))
        _differ(
            part,
            f"{right.size - right.sum()} of {right.size} elements differ. The worst is at "
            f"[{position}]: {show(array[worst])}, not {show(want[worst])}.",
        )
    if np.isnan(array):
        _differ(part, "This is NaN, which equals no number.")
    if is_flag or not np.isfinite(error):
        _differ(part, f"{show(got)} is not {show(want)}.")
    _differ(part, f"It is off by {error:.3g}; up to {float(allowed):.2g} is allowed.")


def block_shape(value: object, depth: int = 0) -> tuple[int, ...] | None:
    """The shape of a value that holds only numbers, in rows of one length; else None."""
    if isinstance(value, np.ndarray):
        return value.shape if value.dtype.kind in "biufc" else None
    if isinstance(value, list | tuple) and depth < 16:
        if _PLAIN_NUMBERS.issuperset(map(type, value)):
            return (len(value),)
        shapes = {block_shape(item, depth + 1) for item in value}
        inner = shapes.pop()
        return None if shapes or inner is None else (len(value), *inner)
    return () if isinstance(value, _NUMBERS) else None


def _numeric(got: Any, shape: tuple[int | None, ...] | None, part: str) -> NDArray[np.float64]:
    """The answer as floats; `shape` is only for the message, and None means a flag."""
    if type(got) is np.ndarray and got.dtype == np.float64:
        return got
    if block_shape(got) is None:
        if isinstance(got, list | tuple):
            _differ(part, f"This is {_name(got)} that is uneven or holds more than numbers.")
        wanted = "True or False" if shape is None else _kind(shape)
        _differ(part, f"This is {_name(got)}, not {wanted}.")
    try:
        array = np.asarray(got)
        if array.dtype.kind == "c":
            if np.any(np.abs(array.imag) > 1e-12 * np.maximum(1.0, np.abs(array.real))):
                _differ(part, "This is complex, not real.")
            array = array.real
        return array.astype(np.float64)
    except (OverflowError, TypeError, ValueError):
        _differ(part, "This is too large for floating-point numbers.")


def _check_shape(got: tuple[int, ...], want: tuple[int | None, ...], part: str) -> None:
    if len(got) != len(want) or any(w is not None and g != w for g, w in zip(got, want)):
        if got and want:
            _differ(part, f"The shape is {got}, not {str(want).replace('None', 'n')}.")
        _differ(part, f"This is {_kind(got)}, not {_kind(want)}.")


def _parts(got: object, count: int, part: str) -> tuple[Any, ...]:
    if not isinstance(got, tuple | list | np.ndarray) or getattr(got, "ndim", 1) == 0:
        _differ(part, f"This is {_name(got)}, not {count} results.")
    if len(got) != count:
        _differ(part, f"This has {len(got)} parts, not {count}.")
    return tuple(got)


def _kind(shape: tuple[int | None, ...]) -> str:
    return f"an array of shape {str(shape).replace('None', 'n')}" if shape else "a single number"


def _name(value: object) -> str:
    if value is None:
        return "None"
    if isinstance(value, (*_NUMBERS, np.ndarray)):
        return _kind(np.shape(value))
    return f"a {getattr(value, '_type_name', type(value).__name__)}"
