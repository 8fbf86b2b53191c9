"""Strategies for the vectors suites."""

from hypothesis import strategies as st

from autograder.testing import arrays


def directions(size, dtype=None):
    """Vectors that are well clear of zero."""
    return arrays(size, dtype=dtype).map(lambda v: v if abs(v).max() >= 1 else (v + 2).round(2))


def pairs(kind=arrays, dtype=None, min_size=1):
    """Two vectors of one length."""
    return st.integers(min_size, 6).flatmap(
        lambda size: st.tuples(kind(size, dtype=dtype), kind(size, dtype=dtype))
    )


def normals(dtype=None):
    """The a and b of a line, as plain numbers."""
    return directions(2, dtype).map(lambda v: tuple(v.tolist()))
