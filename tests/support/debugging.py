"""Input and checks for the suites of debugging."""

import numpy as np

from autograder.testing import as_array, as_parts, expect, require, student


def draws(seed, *shapes):
    """One array for each shape, with one decimal, from -3 to 3."""
    rng = np.random.default_rng(seed)
    return tuple(rng.integers(-30, 31, shape) / 10 for shape in shapes)


def integers(*arrays):
    return tuple(np.round(10 * array).astype(np.int64) for array in arrays)


def ensemble(seed, n, d, count):
    """(X, y, models)."""
    X, y, Ws, bs = draws(seed, (n, d), n, (count, d, 1), count)
    return X, y, list(zip(Ws, bs.tolist()))


def grouped(seed, n, d):
    """(X, groups), with counts in X."""
    rng = np.random.default_rng(seed)
    return rng.integers(0, 50, (n, d)), rng.permutation(n) % 2


def tables(seed, n, m, d):
    """(train, test), where the test rows spread more widely."""
    train, test = draws(seed, (n, d), (m, d))
    return train, 4 * test


def saved(seed, n, d, h, count):
    """(X, y, checkpoints)."""
    X, y, firsts, seconds = draws(seed, (n, d), n, (count, d, h), (count, h))
    return X, y, list(zip(firsts, seconds))


def numbered(labels):
    """(X, y), in which each row holds its own position and its negative."""
    places = np.arange(len(labels), dtype=float)
    return np.column_stack([places, -places]), np.array(labels, dtype=np.int64)


def balanced(labels, rng):
    """Call balance on numbered rows, check the result, and return the positions that it chose."""
    X, y = numbered(labels)
    classes, counts = np.unique(y, return_counts=True)
    size = len(classes) * counts.min()
    rows, got = as_parts(student.balance(X, y, rng), 2)
    rows, got = as_array(rows, (size, 2), "the new X"), as_array(got, (size,), "the new y")
    expect(np.sort(got), np.repeat(classes, counts.min()), what="the new y, once sorted,")
    require({*map(tuple, rows)} <= {*map(tuple, X)}, "only rows that X has")
    places = rows[:, 0].astype(int)
    require(len(set(places)) == size, "no example to be chosen twice")
    require((y[places] == got).all(), "each example to be one of those that were given")
    return places
