"""Data for the descriptive statistics suites."""

import numpy as np
from hypothesis import strategies as st

from autograder.testing import arrays


def spread_out(data):
    """Return a copy in which every column spans at least 1, so that none is nearly constant."""
    data = data.copy()
    data[-1] += 2 * (np.ptp(data, axis=0) < 1)
    return data.round(2)


def samples(min_size=2, dtype=None):
    """Vectors that are far from constant."""
    return st.integers(min_size, 8).flatmap(lambda n: arrays((n,), dtype=dtype)).map(spread_out)


@st.composite
def pairs(draw, min_size=2, dtype=None):
    """Two vectors of one length, both far from constant."""
    shape = (draw(st.integers(min_size, 8)),)
    return tuple(spread_out(draw(arrays(shape, dtype=dtype))) for _ in range(2))


@st.composite
def tables(draw, dtype=None, min_columns=1):
    """Data matrices whose columns are all far from constant."""
    shape = draw(st.integers(2, 6)), draw(st.integers(min_columns, 4))
    return spread_out(draw(arrays(shape, dtype=dtype)))
