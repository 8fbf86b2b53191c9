"""Strategies for small, readable input."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

Array = NDArray[Any]


def _hundredths(low: float, high: float) -> st.SearchStrategy[int]:
    return st.integers(math.ceil(round(low * 100, 6)), math.floor(round(high * 100, 6)))


def numbers(low: float = -10, high: float = 10) -> st.SearchStrategy[float]:
    return _hundredths(low, high).map(lambda hundredths: hundredths / 100)


def arrays(
    shape: int | tuple[int, ...], low: float = -10, high: float = 10, dtype: type | None = None
) -> st.SearchStrategy[Array]:
    return _arrays((shape,) if isinstance(shape, int) else tuple(shape), low, high, dtype)


@cache
def _arrays(
    shape: tuple[int, ...], low: float, high: float, dtype: type | None
) -> st.SearchStrategy[Array]:
    if dtype is None:
        kinds = (float, int) if math.ceil(low) <= high else (float,)
        return st.one_of([_arrays(shape, low, high, kind) for kind in kinds])
    whole = np.issubdtype(dtype, np.integer)
    element = st.integers(math.ceil(low), math.floor(high)) if whole else _hundredths(low, high)
    size = math.prod(shape)

    def array(values: list[int]) -> Array:
        drawn = np.array(values, dtype=np.int64).reshape(shape)
        return drawn if whole else drawn / 100

    return st.lists(element, min_size=size, max_size=size).map(array)


def vectors(
    min_size: int = 1,
    max_size: int = 8,
    low: float = -10,
    high: float = 10,
    dtype: type | None = None,
) -> st.SearchStrategy[Array]:
    return st.integers(min_size, max_size).flatmap(lambda size: arrays(size, low, high, dtype))


def matrices(
    min_side: int = 1,
    max_side: int = 5,
    low: float = -10,
    high: float = 10,
    dtype: type | None = None,
) -> st.SearchStrategy[Array]:
    side = st.integers(min_side, max_side)
    return st.tuples(side, side).flatmap(lambda shape: arrays(shape, low, high, dtype))


def seeds() -> st.SearchStrategy[int]:
    return st.integers(0, 2**32 - 1)


def cases(
    maker: Callable[..., Any], *sizes: tuple[int, int], **options: object
) -> "st.SearchStrategy[Any]":
    """Draw `maker(seed, size, ..., **options)`, with each size from its (lowest, highest) pair."""
    drawn = [st.integers(low, high) for low, high in sizes]
    return st.builds(maker, seeds(), *drawn, **{k: st.just(v) for k, v in options.items()})
