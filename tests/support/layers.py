"""Input and checks for the suites of layers, attention and language."""

import numpy as np

from autograder.testing import as_array, expect, expect_frequencies, student


def draws(seed, *shapes):
    """One array for each shape, with two decimals, from -2 to 2."""
    rng = np.random.default_rng(seed)
    return tuple(rng.uniform(-2, 2, shape).round(2) for shape in shapes)


def whole(*arrays):
    """Small integers in place of these floats."""
    return tuple(np.round(2 * array).astype(np.int64) for array in arrays)


def shares(seed, *shape):
    """(P, upstream), where P sums to 1 along its last axis."""
    weights, upstream = draws(seed, shape, shape)
    return (weights + 2.5) / (weights + 2.5).sum(axis=-1, keepdims=True), upstream


def factors(seed, n, d, k, left=(), right=()):
    """(A, B, upstream), with these leading axes on A and on B."""
    return draws(seed, (*left, n, d), (*right, d, k), (*np.broadcast_shapes(left, right), n, k))


def bilinear(seed, n, k, i, j):
    """(X, W, Y, upstream)."""
    return draws(seed, (n, i), (k, i, j), (n, j), (n, k))


def signal(seed, *shape):
    """(X, gain, upstream), where no vector of X has a mean near 0, or entries that are alike."""
    X, gain, upstream = draws(seed, shape, shape[-1], shape)
    steps = np.random.default_rng(seed).permutation(shape[-1])
    return (X / 5 + steps + 1).round(2), gain, upstream


def dropped(X, rate, rng):
    """Call dropout on an X without zeros, check the entries that it keeps, and mark the others."""
    got = as_array(student.dropout(X, rate, True, rng), X.shape)
    zeros = got == 0
    kept = X[~zeros]
    expect(got[~zeros] * (1 - rate), kept, what="each kept entry, times its chance of being kept,")
    return zeros


def check_dropout(shape, rate, seed):
    X = np.random.default_rng([seed, 1]).choice([-2.5, -1.0, 0.5, 3.0], shape)
    zeros = dropped(X, rate, np.random.default_rng(seed))
    expect_frequencies(zeros.ravel(), [1 - rate, rate])
    return zeros
