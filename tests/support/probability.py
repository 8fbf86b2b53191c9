"""Distributions for the probability suites.

Each is whole counts over their total, so an entry is exactly 0 or far from it.
"""

from hypothesis import strategies as st

from autograder.testing import arrays


def shares(counts):
    """Return the counts over their total. If all are 0, the first outcome is certain."""
    counts = counts.copy()
    if not counts.any():
        counts.flat[0] = 1
    return counts / counts.sum()


def distributions(shape, zeros):
    return arrays(shape, low=0 if zeros else 1, high=9, dtype=int).map(shares)


def pmfs(zeros=True):
    return st.integers(2, 6).flatmap(lambda n: distributions((n,), zeros))


def pmf_pairs(zeros=True):
    """Two pmfs over the same outcomes."""
    return st.integers(2, 6).flatmap(
        lambda n: st.tuples(distributions((n,), zeros), distributions((n,), zeros))
    )


def variables(dtype=None):
    """The pair (values, p)."""
    return st.integers(2, 6).flatmap(
        lambda n: st.tuples(arrays((n,), dtype=dtype), distributions((n,), zeros=True))
    )


def joints(zeros=True, min_side=1):
    sides = st.integers(min_side, 4)
    return st.tuples(sides, sides).flatmap(lambda shape: distributions(shape, zeros))
