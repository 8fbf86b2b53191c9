"""Beliefs and data for the Bayes suites."""

import numpy as np
from hypothesis import strategies as st

from autograder.testing import arrays, vectors


def chances():
    """Probabilities clear of 0 and 1."""
    return st.integers(1, 99).map(lambda percent: percent / 100)


def likelihoods(shape):
    return arrays(shape, low=5, high=100, dtype=int).map(lambda percent: percent / 100)


def priors():
    """Positive probabilities for two to five hypotheses."""
    counts = st.integers(2, 5).flatmap(lambda size: arrays((size,), low=1, high=9, dtype=int))
    return counts.map(lambda count: count / count.sum())


def trials():
    """Arrays of 0 and 1."""
    return st.lists(st.integers(0, 1), min_size=1, max_size=10).map(np.array)


@st.composite
def truths(draw):
    """Arrays of 0 and 1 in which both occur."""
    extra = draw(st.lists(st.integers(0, 1), max_size=8))
    return np.array(draw(st.permutations([0, 1, *extra])))


def samples(dtype=None):
    """Vectors that are far from constant."""
    return vectors(dtype=dtype).map(lambda x: np.insert(x, len(x) // 2, x[0] + 2).round(2))


@st.composite
def labelled(draw, dtype=None, min_columns=1):
    """The pair (X, y), with at least two rows for each label."""
    labels = list(range(draw(st.integers(2, 4))))
    extra = draw(st.lists(st.sampled_from(labels), max_size=4))
    y = np.array(draw(st.permutations(2 * labels + extra)))
    return draw(arrays((len(y), draw(st.integers(min_columns, 3))), dtype=dtype)), y
