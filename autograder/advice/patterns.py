"""Finding one regular way in which all the results are wrong, such as a factor of 2."""

from collections.abc import Callable
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.advice.observations import raised_or_not_finite, same_value
from autograder.advice.recordings import ROUGH, Observation

Array = NDArray[np.float64]
# What the student and the solution returned on one probe.
Pair = tuple[Any, Any]
_EXTREME = ("OverflowError", "FloatingPointError")


def general_advice(seen: list[Observation], right: list[Observation]) -> str | None:
    """Say how the results on the probes differ from the right ones, if that is regular."""
    valid = [(s, r) for s, r in zip(seen, right) if not r.raised and not raised_or_not_finite(r)]
    pairs = [(s.value, r.value) for s, r in valid if not raised_or_not_finite(s)]
    breakdowns = {s.raised for s, _ in valid if raised_or_not_finite(s)}
    if any(not same_value(got, want) for got, want in pairs):
        return _whole(pairs) or _one_part(pairs)
    if pairs and breakdowns and breakdowns <= {None, *_EXTREME}:
        return (
            "This is right on ordinary input, but on extreme input a step overflows or "
            "divides by zero, which gives infinity or NaN."
        )
    return None


def _whole(pairs: list[Pair], subject: str = "The result") -> str | None:
    # A probe's own verdict, true, false or a word, hides what the answer was.
    results = [got for got, want in pairs if want is not None and not isinstance(got, bool | str)]
    if results and all(got is None for got in results):
        return f"{subject} is None: return the answer, rather than printing or only computing it."
    if _swapped(pairs):
        return "The right values come back in the wrong order; check the order in the docstring."
    # A probe's own true-or-false and rough observations say nothing about the numbers.
    exact = [(g, w) for g, w in pairs if not isinstance(w, bool) and ROUGH not in str(w)]
    arrays = [(_array(got), _array(want)) for got, want in exact]
    numeric = [(got, want) for got, want in arrays if got is not None and want is not None]
    if len(numeric) < len(exact) or all(_close(got, want) for got, want in numeric):
        return None
    if advice := _misshapen(numeric):
        return f"{subject} {advice}"
    if any(got.shape != want.shape for got, want in numeric):
        return None
    got, want = (np.concatenate([pair[side].ravel() for pair in numeric]) for side in (0, 1))
    with np.errstate(all="ignore"):
        advice = _truncated(numeric) or _related(got, want)
    return f"{subject} {advice}" if advice else None


def _one_part(pairs: list[Pair]) -> str | None:
    """Find a pattern in one of several results, the others being right."""
    both = [side for pair in pairs for side in pair]
    if all(isinstance(side, list) and len(side) == len(both[0]) <= 4 for side in both):
        names = dict(enumerate(f"The {n} result" for n in ("first", "second", "third", "fourth")))
        keys: list[Any] = list(range(len(both[0])))
    elif all(isinstance(side, dict) and side.keys() == both[0].keys() for side in both):
        keys = list(pairs[0][1])
        names = {key: f"The entry {key!r}" for key in keys}
    else:
        return None
    wrong = [key for key in keys if not all(same_value(g[key], w[key]) for g, w in pairs)]
    if len(wrong) != 1 or ROUGH in keys:
        return None
    return _whole([(got[wrong[0]], want[wrong[0]]) for got, want in pairs], names[wrong[0]])


def _swapped(pairs: list[Pair]) -> bool:
    both = [side for pair in pairs for side in pair]
    if not all(isinstance(side, list) and 2 <= len(side) == len(both[0]) <= 4 for side in both):
        return False
    return any(
        all(same_value([got[index] for index in order], want) for got, want in pairs)
        for order in permutations(range(len(both[0])))
    )


def _array(value: Any) -> Array | None:
    try:
        return None if value is None else np.array(value, dtype=float)
    except (TypeError, ValueError):
        return None


def _close(got: Array, want: Array) -> bool:
    return got.shape == want.shape and np.allclose(got, want, rtol=1e-6, atol=1e-8)


def _misshapen(pairs: list[tuple[Array, Array]]) -> str | None:
    # With square results alone, doing nothing can look like a transpose.
    is_oblong = any(got.shape != want.shape for got, want in pairs)
    if is_oblong and all(_close(got.T, want) for got, want in pairs):
        return "is transposed: its rows should be its columns."
    if all(_close(got.squeeze(), want.squeeze()) for got, want in pairs):
        return "has the right values, but an axis of length 1 too many or too few."
    if all(got.shape and _close(np.array(got.sum()), want) for got, want in pairs):
        return "holds the separate terms; they still have to be added up."
    if all(got.shape and _close(np.array(got.mean()), want) for got, want in pairs):
        return "holds the separate terms; they still have to be averaged."
    if all(got.ndim and _close(got[::-1], want) for got, want in pairs):
        return "has the right values in reverse order."
    if all(
        got.ndim == 1 == want.ndim and _close(np.sort(got), np.sort(want)) for got, want in pairs
    ):
        return "has the right values, in the wrong order."
    return None


def _truncated(pairs: list[tuple[Array, Array]]) -> str | None:
    wrong = [(got, want) for got, want in pairs if not _close(got, want)]
    if any(got.any() for got, _ in wrong):
        for cut in (np.trunc, np.floor):
            if all(_close(got, cut(want)) for got, want in wrong):
                return "is cut down to whole numbers: look for //, int() or an integer array."
        for digits in range(6):
            if all(_close(got, want.round(digits)) for got, want in wrong):
                return "is rounded; return it in full."
    return None


def _related(got: Array, want: Array) -> str | None:
    """Find one formula that turns every right value into the student's."""
    if len(np.unique(want[want != 0].round(6))) < 2 or np.ptp(got) < 1e-8:
        return None
    relations: dict[str, Callable[[Array], Array]] = {
        "has the wrong sign.": np.negative,
        "has lost its sign: it is the absolute value of the answer.": np.abs,
        "is the square of the answer: a square root is missing.": np.square,
        "is the square root of the answer: one square root too many.": np.sqrt,
        "is upside down: it is 1 divided by the answer.": np.reciprocal,
        "is the complement: 1 minus the answer.": lambda values: 1 - values,
    }
    largest, smallest = np.argmax(np.abs(want)), np.argmin(np.abs(want))
    factor, offset = got[largest] / want[largest], got[smallest] - want[smallest]
    relations[f"is always {factor:.4g} times the answer: check the constants."] = lambda values: (
        factor * values
    )
    relations[f"is always off by {offset:+.4g}: check the constants."] = lambda values: (
        values + offset
    )
    return next((text for text, apply in relations.items() if _close(got, apply(want))), None)
