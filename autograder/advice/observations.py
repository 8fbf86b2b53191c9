"""Whether two observations show the same behaviour."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.advice.recordings import ROUGH, Observation

_RELATIVE, _ABSOLUTE = 1e-6, 1e-8


def same_value(a: Any, b: Any) -> bool:
    if isinstance(a, int | float) and isinstance(b, int | float):
        both_nan = math.isnan(a) and math.isnan(b)
        return both_nan or math.isclose(a, b, rel_tol=_RELATIVE, abs_tol=_ABSOLUTE)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same_value, a, b))
    if isinstance(a, dict) and isinstance(b, dict) and a.keys() == b.keys():
        if ROUGH in a:
            return _same_roughly(a[ROUGH], b[ROUGH])
        return all(same_value(a[key], b[key]) for key in a)
    return bool(a == b)


def _same_roughly(a: Any, b: Any) -> bool:
    try:
        x, y = np.array(a[0], float), np.array(b[0], float)
        margin = np.array(b[1], float)
        return x.shape == y.shape and bool(np.isclose(x, y, 0, margin, equal_nan=True).all())
    except (TypeError, ValueError, LookupError):
        return False


def same(a: Observation, b: Observation, right: Observation) -> bool:
    """Whether a and b show the same behaviour on one probe.

    Where the solution raises, all that counts is whether each raises what it does.
    """
    if right.raised:
        return (a.raised == right.raised) == (b.raised == right.raised)
    return a.raised == b.raised and same_value(a.value, b.value) and a.effects == b.effects


def same_result(seen: Observation, right: Observation) -> bool:
    """Whether a probe gave what the solution does, whatever side rules it broke."""
    return seen.raised == right.raised and same_value(seen.value, right.value)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        for item in value.get(ROUGH, [])[:1] or value.values():
            yield from leaves(item)
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def raised_or_not_finite(seen: Observation) -> bool:
    """Whether a probe raised, or gave NaN or infinity.

    These go together because one fault raises under `math`, and gives NaN under NumPy.
    """
    return seen.raised is not None or any(
        isinstance(leaf, float) and not math.isfinite(leaf) for leaf in leaves(seen.value)
    )
