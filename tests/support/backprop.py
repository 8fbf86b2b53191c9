"""Small networks for the backprop suites.

Each maker takes a seed and sizes, so Hypothesis can shrink a failure to a small case.
"""

from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from autograder.testing import seeds


def cases(maker, *sizes, **options):
    """Strategy: maker(seed, ...) with each size drawn from its (lowest, highest) pair."""
    sizes = [st.integers(low, high) for low, high in sizes]
    return st.builds(maker, seeds(), *sizes, **{k: st.just(v) for k, v in options.items()})


def filled(rng, shape, dtype):
    if dtype is int:
        return rng.integers(-2, 3, shape)
    return rng.uniform(-1.5, 1.5, shape).round(2)


def logits(seed, rows, classes, dtype=float):
    """(Z, y), with logits of modest size."""
    rng = np.random.default_rng(seed)
    return (2 * filled(rng, (rows, classes), dtype)), rng.integers(0, classes, rows)


def layer(seed, rows, inputs, outputs, dtype=float):
    """(X, W, b, upstream)"""
    rng = np.random.default_rng(seed)
    shapes = [(rows, inputs), (inputs, outputs), outputs, (rows, outputs)]
    return tuple(filled(rng, shape, dtype) for shape in shapes)


def stack(seed, rows, *widths, dtype=float):
    """(X, layers), where widths[0] is the width of X."""
    rng = np.random.default_rng(seed)
    layers = [(filled(rng, pair, dtype), filled(rng, pair[1], dtype)) for pair in pairwise(widths)]
    return filled(rng, (rows, widths[0]), dtype), layers


def network(seed, rows, inputs, hidden, classes, dtype=float):
    """(X, y, params), with every input to ReLU clear of 0, and at least one above it."""
    rng = np.random.default_rng(seed)
    while True:
        X, [(W1, b1), (W2, b2)] = stack(rng, rows, inputs, hidden, classes, dtype=dtype)
        z = X @ W1 + b1
        if np.abs(z).min() > 0.01 and z.max() > 0:
            return X, rng.integers(0, classes, rows), {"W1": W1, "b1": b1, "W2": W2, "b2": b2}
