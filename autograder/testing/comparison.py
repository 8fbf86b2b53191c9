"""Comparing an answer with what is wanted: type, then shape, then values."""

import math
from decimal import Decimal
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from autograder.sandbox.host.handle import Handle
from autograder.sandbox.worker.tables import is_table
from autograder.sandbox.worker.wire import NUMBERS, block_shape
from autograder.testing.show import show

TOLERANCE = 1e-6
# How far rounding may move a large whole number that was worked out in floats.
_FLOAT_ERROR = 1e-13
# A near miss is out by at most this many tolerances, and by at most this share of the answer.
NEAR_TOLERANCES, NEAR_SHARE = 1000, 1e-3


class Differs(Exception):
    """How an answer differs from the one wanted."""

    def __init__(self, text: str, near: bool = False) -> None:
        super().__init__(text)
        self.near = near


def compare(got: object, want: object, tol: float, atol: Any, strict: bool = False) -> str:
    """Say whether the answer is "right", "near" or "wrong"."""
    found = difference(got, want, tol, atol, strict)
    return "right" if found is None else "near" if found.near else "wrong"


def difference(got: object, want: object, tol: float, atol: Any, strict: bool) -> Differs | None:
    try:
        if strict:
            _compare_types(got, want, "")
        _compare(got, want, tol, atol, "")
    except Differs as found:
        return Differs(str(found), found.near)  # without its frames, which hold large copies
    return None


def _differ(part: str, sentence: str, near: bool = False) -> NoReturn:
    text = f"In result{part}: {sentence[0].lower()}{sentence[1:]}" if part else sentence
    raise Differs(text, near)


def _compare_types(got: Any, want: Any, part: str) -> None:
    """Require the same containers, and booleans for booleans. Any number may stand for another."""
    for kind in (bool | np.bool_, list, tuple, np.ndarray):
        if isinstance(got, kind) != isinstance(want, kind):
            _differ(part, f"This is {_type(got)}, not {_type(want)}.")
    if isinstance(want, np.ndarray) and (got.dtype == bool) != (want.dtype == bool):
        _differ(part, f"This array holds {got.dtype}, not {want.dtype}.")
    if isinstance(want, list | tuple):
        for index, pair in enumerate(zip(got, want)):
            _compare_types(*pair, f"{part}[{index}]")
    elif isinstance(want, dict) and isinstance(got, dict):
        for key in filter(got.__contains__, want):
            _compare_types(got[key], want[key], f"{part}[{key!r}]")


def _compare_parts(parts: list[tuple[Any, Any, str]], tol: float, atol: Any) -> None:
    """Compare each (got, want, name). It is a near miss only if no part is further out."""
    near = None
    for got, want, part in parts:
        try:
            _compare(got, want, tol, atol, part)
        except Differs as found:
            if near and not found.near:
                near.near = False
            if not found.near:
                raise near or found from None
            near = near or found
    if near:
        raise near


def _compare_tables(got: Any, want: Any, tol: float, atol: Any, part: str) -> None:
    """Labels must match, and a missing value equals another. An array serves for a Series."""
    if want.ndim == 2 and not (is_table(got) and got.ndim == 2):
        _differ(part, f"This is {_name(got)}, not a DataFrame.")
    if not is_table(got):
        got = np.asarray(got, None if block_shape(got) else object)
    if want.ndim == 2 and list(got.columns) != list(want.columns):
        _differ(part, f"The columns are {show(list(got.columns))}, not {show(list(want.columns))}.")
    check_shape(got.shape, want.shape, part)
    if hasattr(got, "index") and hasattr(want, "index") and not got.index.equals(want.index):
        labels = [show(list(table.index), 8) for table in (got, want)]
        _differ(part, f"The index is {labels[0]}, not {labels[1]}.")
    if want.ndim == 2:
        pairs = zip(got.items(), want.items())
        _compare_parts([(g, w, f"{part}[{name!r}]") for (_, g), (name, w) in pairs], tol, atol)
        return
    from pandas import isna

    got, want = np.asarray(got), np.asarray(want)
    if (uneven := isna(got) != isna(want)).any():
        place = int(uneven.argmax())
        _differ(f"{part}[{place}]", f"{show(got[place])} is not {show(want[place])}.")
    got, want = (np.where(isna(want), 0, values.astype(object)).tolist() for values in (got, want))
    _compare(got, want, tol, atol, part)


def _compare(got: Any, want: Any, tol: float, atol: Any, part: str) -> None:
    if isinstance(want, float) and isinstance(got, float) and atol is None:
        if not abs(float(got) - float(want)) <= tol * max(1.0, abs(want)) < math.inf:
            _compare_numbers(got, np.asarray(want), tol, atol, part)
    elif type(want) is type(got) is int and atol is None and tol <= TOLERANCE:
        if got != want:
            _differ(part, f"{show(got)} is not {show(want)}.")
    elif type(want) is int and abs(want) >= 2**63:  # no array can hold it
        _compare_numbers(
            got,
            np.asarray(float(Decimal(want))),
            tol if tol > TOLERANCE else _FLOAT_ERROR,
            atol,
            part,
        )
    elif (block := _as_block(want)) is not None:
        try:
            _compare_numbers(got, block, tol, atol, part)
        except Differs:
            _compare_nesting(got, want, part)
            raise
    elif is_table(want):
        _compare_tables(got, want, tol, atol, part)
    elif isinstance(want, tuple | list | np.ndarray):
        pairs = enumerate(zip(parts_of(got, len(want), part), want))
        _compare_parts([(g, w, f"{part}[{n}]") for n, (g, w) in pairs], tol, atol)
    elif isinstance(want, dict):
        if not isinstance(got, dict):
            _differ(part, f"This is {_name(got)}, not a dict.")
        if got.keys() != want.keys():
            _differ(part, f"The keys are {show(list(got))}, not {show(list(want))}.")
        _compare_parts([(got[k], want[k], f"{part}[{k!r}]") for k in want], tol, atol)
    elif _type(got) != _type(want):
        _differ(part, f"This is {_name(got)}, not {_name(want)}.")
    elif got != want:
        _differ(part, f"{show(got)} is not {show(want)}.")


def _as_block(value: object) -> NDArray[Any] | None:
    """Make an array of a value that is compared as one: a number, or even rows of numbers."""
    if isinstance(value, tuple) or block_shape(value) is None:
        return None
    block = np.asarray(value)
    return None if block.dtype == object else block


def _compare_nesting(got: Any, want: Any, part: str) -> None:
    """Where neither side is an array, say how they differ in terms of lists, and not of shapes."""
    if any(isinstance(side, np.ndarray) or is_table(side) for side in (got, want)):
        return
    if isinstance(want, list) != isinstance(got, list | tuple):
        _differ(part, f"This is {_name(got)}, not {_name(want)}.")
    if isinstance(want, list):
        for place, pair in enumerate(zip(parts_of(got, len(want), part), want)):
            _compare_nesting(*pair, f"{part}[{place}]")


def _compare_numbers(got: object, want: NDArray[Any], tol: float, atol: Any, part: str) -> None:
    is_flag = not want.ndim and want.dtype == bool
    array = numeric(got, None if is_flag else want.shape, part)
    if array.shape != want.shape:
        check_shape(array.shape, want.shape, part)
    with np.errstate(all="ignore"):
        error = np.abs(array - want)
        if atol is None and error.max(initial=0) <= tol:
            return
        allowed = tol * np.maximum(1.0, np.abs(want)) if atol is None else atol
        if want.dtype.kind in "iu" and atol is None and tol <= TOLERANCE:
            # However large a count is, another whole number is not it, unless floats ran out.
            exact = np.minimum(allowed, np.maximum(0.5, _FLOAT_ERROR * np.abs(want)))
            allowed = np.where(array == array.round(), exact, allowed)
        if (error < allowed).all():
            return
        right = (array == want) | ((error <= allowed) & np.isfinite(want))
        if right.all():
            return
        excess = np.nan_to_num(error / allowed, nan=np.inf, posinf=np.inf)
        margin = np.minimum(NEAR_TOLERANCES * allowed, NEAR_SHARE * np.maximum(1.0, np.abs(want)))
        near = want.dtype.kind == "f" and bool((right | (error <= margin)).all())
    if want.dtype.kind in "iu" and (array == array.round()).all() and abs(array).max() < 2**62:
        array = array.astype(np.int64)
    worst = np.unravel_index(np.argmax(np.where(right, -1, excess)), want.shape)
    if want.ndim:
        position = ", ".join(map(str, worst))
        _differ(
            part,
            f"{right.size - right.sum()} of {right.size} elements differ. The worst is at "
            f"[{position}]: {show(array[worst])}, not {show(want[worst])}.",
            near,
        )
    if np.isnan(array):
        _differ(part, "This is NaN, which equals no number.")
    if is_flag or not np.isfinite(error) or array.dtype == np.int64:
        _differ(part, f"{show(got)} is not {show(want)}.")
    _differ(part, f"It is off by {error:.3g}; up to {float(allowed):.2g} is allowed.", near)


def numeric(got: Any, shape: tuple[int | None, ...] | None, part: str) -> NDArray[np.float64]:
    """The answer as floats; `shape` is only for the message, and None means a flag."""
    if type(got) is np.ndarray and got.dtype == np.float64:
        return got
    got = np.asarray(got) if is_table(got) else got
    if block_shape(got) is None:
        if isinstance(got, list | tuple):
            _differ(part, f"This is {_name(got)} that is uneven or holds more than numbers.")
        wanted = "True or False" if shape is None else describe_shape(shape)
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


def check_shape(got: tuple[int, ...], want: tuple[int | None, ...], part: str) -> None:
    if len(got) != len(want) or any(w is not None and g != w for g, w in zip(got, want)):
        if got and want:
            _differ(part, f"The shape is {got}, not {str(want).replace('None', 'n')}.")
        _differ(part, f"This is {describe_shape(got)}, not {describe_shape(want)}.")


def parts_of(got: object, count: int, part: str) -> tuple[Any, ...]:
    got = np.asarray(got) if is_table(got) else got
    if not isinstance(got, tuple | list | np.ndarray) or getattr(got, "ndim", 1) == 0:
        _differ(part, f"This is {_name(got)}, not {count} results.")
    if len(got) != count:
        _differ(part, f"This has {len(got)} item{'s' * (len(got) != 1)}, not {count}.")
    return tuple(got)


def describe_shape(shape: tuple[int | None, ...]) -> str:
    return f"an array of shape {str(shape).replace('None', 'n')}" if shape else "a single number"


def _name(value: object) -> str:
    if value is None:
        return "None"
    if isinstance(value, bool | np.bool_):
        return _type(value)
    return (
        describe_shape(np.shape(value))
        if isinstance(value, (*NUMBERS, np.ndarray))
        else _type(value)
    )


def _type(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "True or False"
    for kinds, name in ((NUMBERS, "a number"), (np.ndarray, "an array"), (str, "a str")):
        if isinstance(value, kinds):
            return name
    if isinstance(value, tuple | set | frozenset):
        return "a tuple" if isinstance(value, tuple) else "a set"
    return f"a {value._classes[0] if isinstance(value, Handle) else type(value).__name__}"
