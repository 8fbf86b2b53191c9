"""Comparing an answer with what is wanted: type, then shape, then values."""

import math
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from autograder.errors import Doubt
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.worker.arrays import as_numpy, library_of
from autograder.sandbox.worker.tables import is_table
from autograder.sandbox.worker.wire import NUMBERS, block_shape
from autograder.testing.order import in_order_of
from autograder.testing.show import show

TOLERANCE = 1e-6
# What takes its place for floats that have too few digits for it.
_SHORT_FLOATS: dict[object, float] = {
    np.dtype("f4"): 1e-4,
    np.dtype("c8"): 1e-4,
    np.dtype("f2"): 1e-2,
}
# A near miss is out by at most this many tolerances, and by at most this share of the answer.
NEAR_TOLERANCES, NEAR_SHARE = 1000, 1e-3
_KINDS: dict[str, Any] = {
    "True or False": bool | np.bool_,
    "a moment": datetime | np.datetime64,
    "a duration": timedelta | np.timedelta64,
    "a number": NUMBERS,
    "an array": np.ndarray,
    "a str": str,
    "a tuple": tuple,
    "a set": set | frozenset,
    "a dtype": np.dtype,
}
_ARRAYS = {"torch": "a tensor", "jax": "a JAX array", "scipy.sparse": "a sparse array"}
# Objects that stay in the worker because they are code, or have not been run, and hold no answer.
_NOT_DATA = ("function", "method", "builtin_function_or_method", "type", "module", "ellipsis")


class Differs(Exception):
    """How an answer differs from the one wanted, at some `part` of it.

    Most differences are only counted, so the sentence may be a function that is not called yet.
    """

    def __init__(
        self,
        sentence: str | Callable[[], str],
        near: bool = False,
        doubt: Doubt | None = None,
        part: str = "",
    ) -> None:
        self.sentence = sentence
        self.near = near
        self.doubt = doubt
        self.part = part

    def __str__(self) -> str:
        text = self.sentence() if callable(self.sentence) else self.sentence
        return f"In result{self.part}: {text[0].lower()}{text[1:]}" if self.part else text


def compare(
    got: object, want: object, tol: float, atol: Any, strict: bool = False, any_order: bool = False
) -> str:
    """Say whether the answer is "right", "near" or "wrong"."""
    try:
        _compare_answer(got, want, tol, atol, strict, any_order)
    except Differs as found:
        _free(found)
        return "near" if found.near else "wrong"
    return "right"


def difference(
    got: object, want: object, tol: float, atol: Any, strict: bool, any_order: bool = False
) -> Differs | None:
    """Say how the answer differs, and whether there is reason to doubt that it is wrong."""
    try:
        _compare_answer(got, want, tol, atol, strict, any_order)
    except Differs as found:
        text, near = str(found), found.near
        _free(found)
    else:
        return None
    may_be_shuffled = not (any_order or _cannot_be_shuffled(got, want, tol, atol))
    if may_be_shuffled and compare(got, want, tol, atol, strict, any_order=True) == "right":
        return Differs(f"{text} Only the order differs.", near, "order")
    return Differs(text, near, "uncrossed" if _holds_unsent_object(got) else None)


def _free(found: Differs) -> None:
    """Let go of the large copies that a difference holds, since it may be in a cycle."""
    found.sentence, found.__traceback__, found.__context__ = "", None, None


def _cannot_be_shuffled(got: Any, want: Any, tol: float, atol: Any) -> bool:
    """Whether no order could make an answer right, as its largest item differs. This is quick."""
    if not (type(got) is type(want) is np.ndarray and got.dtype == want.dtype == float):
        return isinstance(want, NUMBERS)
    mine, right = (float(np.abs(side).max(initial=0)) for side in (got, want))
    return atol is None and abs(mine - right) > tol * max(1, right)


def _compare_answer(
    got: object, want: object, tol: float, atol: Any, strict: bool, any_order: bool
) -> None:
    if any_order:
        widest = None if atol is None else np.max(atol)
        got = in_order_of(got, want, lambda g, w: compare(g, w, tol, widest) == "right")
    if strict:
        _compare_types(got, want, "")
    _compare(as_numpy(got), as_numpy(want), tol, atol, "")


def _holds_unsent_object(value: object) -> bool:
    """Whether an answer has an object that may hold the right data, but could not be sent."""
    if isinstance(value, Handle):
        return not value._has_operators and value._classes[0] not in _NOT_DATA
    if is_table(value) or isinstance(value, np.ndarray):
        array = np.asarray(value)
        return array.dtype == object and any(map(_holds_unsent_object, array.flat))
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list | tuple) or {*map(type, value)} <= {int, float, str}:
        return False
    return any(map(_holds_unsent_object, value))


def _differ(part: str, sentence: str) -> NoReturn:
    raise Differs(sentence, part=part)


def _compare_types(got: Any, want: Any, part: str) -> None:
    """Require the same containers, and booleans for booleans. Any number may stand for another."""
    for kind in (bool | np.bool_, list, tuple, np.ndarray):
        if isinstance(got, kind) != isinstance(want, kind) or library_of(got) != library_of(want):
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
    if not (is_table(got) or isinstance(got, np.ndarray)):
        got = np.asarray(got, None if block_shape(got) else object)
    if want.ndim == 2 and list(got.columns) != list(want.columns):
        _differ(part, f"The columns are {show(list(got.columns))}, not {show(list(want.columns))}.")
    check_shape(got.shape, want.shape, part)
    if hasattr(got, "iloc") and hasattr(want, "iloc") and not got.index.equals(want.index):
        labels = [show(list(table.index), 8) for table in (got, want)]
        _differ(part, f"The index is {labels[0]}, not {labels[1]}.")
    if want.ndim == 2:
        pairs = zip(got.items(), want.items())
        _compare_parts([(g, w, f"{part}[{name!r}]") for (_, g), (name, w) in pairs], tol, atol)
        return
    from pandas import isna

    tol = _tolerance(tol, want.dtype)
    got, want = (np.fromiter(values, object, len(values)) for values in (got, want))
    if (uneven := isna(got) != isna(want)).any():
        place = int(uneven.argmax())
        _differ(f"{part}[{place}]", f"{show(got[place])} is not {show(want[place])}.")
    got, want = (np.where(isna(want), 0, values).tolist() for values in (got, want))
    _compare(got, want, tol, atol, part)


def _compare_sparse(got: Any, want: Any, tol: float, atol: Any, part: str) -> None:
    """Compare with a sparse array that is too large to be made dense, where the two differ."""
    if isinstance(got, np.ndarray) or library_of(got):
        check_shape(got.shape, want.shape, part)
    else:
        _differ(part, f"This is {_name(got)}, not {_name(want)}.")
    got, want = type(want.tocsr())(got), want.tocsr()
    places = (got != want).nonzero()
    if len(places[0]):
        pairs = zip(*(np.asarray(array[places]).ravel() for array in (got, want)), zip(*places))
        _compare_parts([(g, w, f"{part}{list(map(int, at))}") for g, w, at in pairs], tol, atol)


def _compare(got: Any, want: Any, tol: float, atol: Any, part: str) -> None:
    if isinstance(want, float) and isinstance(got, float) and atol is None:
        if not abs(float(got) - float(want)) <= tol * max(1.0, abs(want)) < math.inf:
            _compare_numbers(got, np.asarray(want), tol, atol, part)
    elif type(want) is type(got) is int and atol is None and tol <= TOLERANCE:
        if got != want:
            _differ(part, f"{show(got)} is not {show(want)}.")
    elif type(want) is type(got) is np.ndarray and want.dtype == got.dtype == np.float64:
        _compare_numbers(got, want, tol, atol, part)
    elif (block := _as_block(want)) is not None:
        try:
            _compare_numbers(got, block, tol, atol, part)
        except Differs:
            _compare_nesting(got, want, part)
            raise
        if atol is None and tol <= TOLERANCE:
            _compare_whole_numbers(got, want, block, part)
    elif is_table(want):
        _compare_tables(got, want, tol, atol, part)
    elif library_of(want):
        _compare_sparse(got, want, tol, atol, part)
    elif isinstance(want, np.ndarray) and (want.dtype.kind in "SV" or not want.ndim):
        _compare(got, want.tolist(), tol, atol, part)  # as it would cross
    elif isinstance(want, tuple | list | np.ndarray):
        pairs = enumerate(zip(parts_of(got, len(want), part), want))
        parts = [(g, w, f"{part}[{n}]") for n, (g, w) in pairs]
        if isinstance(want, np.ndarray):  # of dates or objects, with gaps as in a table
            parts = [(g, w, at) for g, w, at in parts if not (_is_gap(g) and _is_gap(w))]
        _compare_parts(parts, tol, atol)
    elif isinstance(want, dict):
        if not isinstance(got, dict):
            _differ(part, f"This is {_name(got)}, not a dict.")
        if got.keys() != want.keys():
            _differ(part, f"The keys are {show(list(got))}, not {show(list(want))}.")
        _compare_parts([(got[k], want[k], f"{part}[{k!r}]") for k in want], tol, atol)
    elif _type(got) != _type(want):
        _differ(part, f"This is {_name(got)}, not {_name(want)}.")
    elif got is not want and got != want and not (_is_gap(got) and _is_gap(want)):
        _differ(part, f"{show(got)} is not {show(want)}.")


def _is_gap(value: Any) -> bool:
    return isinstance(value, float | datetime | np.generic) and bool(value != value)


def _compare_whole_numbers(got: Any, want: Any, block: NDArray[Any], part: str) -> None:
    """Where an integer is wanted, refuse any other whole number, however close it is."""
    if isinstance(want, np.ndarray) and (want.dtype.kind not in "iu" or _is_same(got, want)):
        return
    large = np.abs(block.astype(complex)) >= 0.5 / TOLERANCE  # the tolerance sees to the others
    if large.any():
        exact = (np.array(side, object)[large] for side in (got, want))
        for place, g, w in zip(np.argwhere(large).tolist(), *exact):
            g, w = (np.asarray(side).item() for side in (g, w))
            if isinstance(w, int) and g.real % 1 == 0 and g != w:
                _differ(f"{part}{place or ''}", f"{int(g.real)} is not {w}.")


def _is_same(got: object, want: NDArray[Any]) -> bool:
    return isinstance(got, np.ndarray) and got.dtype == want.dtype and bool((got == want).all())


def _as_block(value: object) -> NDArray[Any] | None:
    """Make an array of a value that is compared as one: a number, or even rows of numbers."""
    if type(value) is int and abs(value) >= 2**63:  # no array of integers can hold it
        return np.asarray(float(Decimal(value)))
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


def _tolerance(tol: float, dtype: object) -> float:
    return _SHORT_FLOATS.get(dtype, tol) if tol == TOLERANCE else tol


def _compare_numbers(got: object, want: NDArray[Any], tol: float, atol: Any, part: str) -> None:
    tol = _tolerance(tol, want.dtype)
    is_flag = not want.ndim and want.dtype == bool
    array = numeric(got, None if is_flag else want.shape, part)
    if array.shape != want.shape:
        check_shape(array.shape, want.shape, part)
    with np.errstate(all="ignore"):
        error = np.abs(array - want)
        if atol is None and np.maximum.reduce(error, None, initial=0) <= tol:
            return
        scale = np.maximum(1.0, np.abs(want))
        allowed = tol * scale if atol is None else np.asarray(atol)
        if _all(error < allowed):
            return
        finite = np.isfinite(want)
        if _all(right := (array == want) | ((error <= allowed) & finite)):
            return
        margin = np.minimum(NEAR_TOLERANCES * allowed, NEAR_SHARE * scale)
        near = want.dtype.kind == "f" and _all(right | ((error <= margin) & finite))
    raise Differs(partial(_describe_numbers, got, array, want, allowed, right), near, part=part)


def _all(flags: Any) -> bool:
    """Whether all are true. On a small array, this is several times as quick as `all`."""
    return bool(np.count_nonzero(flags) == flags.size)


def _describe_numbers(
    got: object, array: NDArray[Any], want: NDArray[Any], allowed: Any, right: NDArray[Any]
) -> str:
    with np.errstate(all="ignore"):
        error = np.abs(array - want)
        excess = np.nan_to_num(error / allowed, nan=np.inf, posinf=np.inf)
    if want.dtype.kind in "iu" and (array == array.round()).all() and abs(array).max() < 2**62:
        array = array.astype(np.int64)
    if want.ndim:
        worst = np.unravel_index(np.argmax(np.where(right, -1, excess)), want.shape)
        return (
            f"{right.size - right.sum()} of {right.size} elements differ. The worst is at "
            f"[{', '.join(map(str, worst))}]: {show(array[worst])}, not {show(want[worst])}."
        )
    if np.isnan(array):
        return "This is NaN, which equals no number."
    if want.dtype == bool or not np.isfinite(error) or array.dtype == np.int64:
        return f"{show(got)} is not {show(want)}."
    return f"It is off by {error:.3g}; up to {float(allowed):.2g} is allowed."


def numeric(got: Any, shape: tuple[int | None, ...] | None, part: str) -> NDArray[np.float64]:
    """Convert an answer to floats. `shape` is only for the message, and None means a flag."""
    if type(got) is np.ndarray and got.dtype == np.float64:
        return got
    got = np.asarray(got) if is_table(got) else as_numpy(got)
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
    got = as_numpy(got) if library_of(got) else got
    if not isinstance(got, tuple | list | np.ndarray) or getattr(got, "ndim", 1) == 0:
        _differ(part, f"This is {_name(got)}, not {count} results.")
    if len(got) != count:
        _differ(part, f"This has {len(got)} item{'' if len(got) == 1 else 's'}, not {count}.")
    return tuple(got)


def describe_shape(shape: tuple[int | None, ...]) -> str:
    return f"an array of shape {str(shape).replace('None', 'n')}" if shape else "a single number"


def _name(value: Any) -> str:
    if value is None:
        return "None"
    kind = _type(value)
    return describe_shape(np.shape(value)) if kind in ("a number", "an array") else kind


def _type(value: object) -> str:
    for name, kinds in _KINDS.items():
        if isinstance(value, kinds):
            return name
    if library := library_of(value):
        return _ARRAYS[library]
    return f"a {value._classes[0] if isinstance(value, Handle) else type(value).__name__}"
