"""Small networks for the backprop suites.

Each maker takes a seed and sizes, so Hypothesis can shrink a failure to a small case.
"""

from itertools import pairwise

import numpy as np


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


def any_network(seed, rows, inputs, hidden, classes, dtype=float):
    """(X, y, params)"""
    rng = np.random.default_rng(seed)
    X, [(W1, b1), (W2, b2)] = stack(rng, rows, inputs, hidden, classes, dtype=dtype)
    return X, rng.integers(0, classes, rows), {"W1": W1, "b1": b1, "W2": W2, "b2": b2}
