"""Strategies for the regression suites."""

import numpy as np
from hypothesis import strategies as st

from autograder.testing import arrays, vectors


@st.composite
def samples(draw, dtype=None, min_size=1):
    """x and y of one length. With x this small, descent is stable at any rate up to 0.05."""
    x = draw(vectors(min_size, low=-3, high=3, dtype=dtype))
    return x, draw(arrays(len(x), dtype=dtype))


@st.composite
def spread_samples(draw, dtype=None):
    """x and y of one length, where x is well clear of constant."""
    x = draw(vectors(max_size=7, dtype=dtype))
    x = np.append(x, x[0] + draw(st.integers(1, 5))).round(2)
    return x, draw(arrays(len(x), dtype=dtype))


@st.composite
def designs(draw, dtype=None, min_columns=1):
    """Data matrices with one row near the origin and one far along each axis: full rank."""
    columns = draw(st.integers(min_columns, 3))
    corners = 10 * np.eye(columns + 1, columns, dtype=int)
    X = (corners + draw(arrays(corners.shape, -1, 1, dtype=dtype))).round(2)
    for _ in range(draw(st.integers(0, 4))):
        X = np.vstack([X, draw(arrays(columns, dtype=dtype))])
    return X
