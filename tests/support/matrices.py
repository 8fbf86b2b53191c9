"""Strategies for the matrices suites."""

import numpy as np
from hypothesis import strategies as st

from autograder.testing import arrays

SIGNS = st.sampled_from([1, -1])


@st.composite
def invertible(draw, max_side=4, dtype=None, shuffled=True, min_side=1):
    """Matrices whose diagonal outweighs the rest, so that they are far from singular.

    Unless their rows are shuffled, they need no pivoting.
    """
    n = draw(st.integers(min_side, max_side))
    signs = draw(st.lists(SIGNS, min_size=n, max_size=n))
    A = (draw(arrays((n, n), -3, 3, dtype=dtype)) + (3 * n + 2) * np.diag(signs)).round(2)
    return A[draw(st.permutations(range(n)))] if shuffled else A


@st.composite
def systems(draw, max_side=4, dtype=None, shuffled=True, min_side=1):
    """An invertible matrix and a vector of its size."""
    A = draw(invertible(max_side, dtype, shuffled, min_side))
    return A, draw(arrays(len(A), dtype=dtype))


@st.composite
def independent_columns(draw, max_side=4, dtype=None):
    A = draw(invertible(max_side, dtype))
    return A[:, : draw(st.integers(1, len(A)))].copy()


@st.composite
def factors(draw, dtype=None, min_side=1):
    """Two matrices that can be multiplied."""
    m, k, n = (draw(st.integers(min_side, 4)) for _ in range(3))
    return draw(arrays((m, k), dtype=dtype)), draw(arrays((k, n), dtype=dtype))
