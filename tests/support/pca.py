"""Well-conditioned input for the pca suites, and a comparison that ignores signs.

Each maker takes a seed and sizes, so Hypothesis can shrink a failure to a small case.
"""

from contextlib import contextmanager

import numpy as np

from autograder.errors import Mismatch
from autograder.testing import as_array, expect


def filled(rng, shape, dtype):
    if dtype is int:
        return rng.integers(-9, 10, shape)
    return rng.uniform(-9, 9, shape).round(2)


def well_separated(values):
    """Is each of these descending sizes clear of the next, and the last clear of zero?"""
    return (values[1:] <= 0.8 * values[:-1]).all() and values[-1] > 0.01 * values[0]


def generic(columns):
    """Is every column far from perpendicular to each start that someone might write down?

    A random start is perpendicular with probability 0.
    """
    size = len(columns)
    ramp = np.arange(1, size + 1)
    starts = np.vstack([np.eye(size), np.ones(size), ramp, ramp[::-1], 1 / ramp, (-1) ** ramp])
    if size > 1:
        starts = np.vstack([starts, ramp - 1])
    starts /= np.linalg.norm(starts, axis=1, keepdims=True)
    return np.abs(starts @ columns).min() > 0.02


def symmetric(seed, size, dtype=float, signs="positive"):
    """A generic symmetric matrix. With signs="negative" or "mixed" it is not positive definite.

    "negative": the eigenvalue of largest size is negative. "mixed": the others may be.
    """
    rng = np.random.default_rng(seed)
    while True:
        values = rng.uniform(15, 40) * np.cumprod(rng.uniform(0.4, 0.75, size))
        if signs != "positive":
            values[1:] *= rng.choice([-1, 1], size - 1)
        if signs == "negative":
            values = -values
        Q = np.linalg.qr(rng.normal(size=(size, size))).Q
        upper = np.triu((Q * values) @ Q.T).round(0 if dtype is int else 2)
        A = (upper + np.triu(upper, 1).T).astype(dtype)
        found, columns = np.linalg.eigh(A)
        found = found[np.argsort(-np.abs(found))]
        if (found * values > 0).all() and well_separated(np.abs(found)) and generic(columns):
            return A


def symmetric_and_k(seed, size, k, dtype=float):
    return symmetric(seed, size, dtype), min(k, size)


def data_and_k(seed, columns, spare_rows, k, dtype=float):
    """Data whose covariance matrix is generic, with well separated eigenvalues."""
    rng = np.random.default_rng(seed)
    while True:
        X = filled(rng, (columns + spare_rows, columns), dtype) + filled(rng, columns, int)
        X = X.round(2)
        values, vectors = np.linalg.eigh(np.atleast_2d(np.cov(X.T)))
        if well_separated(values[::-1]) and generic(vectors):
            return X, min(k, columns)


def matrix_and_k(seed, rows, columns, k, dtype=float):
    """A matrix of full rank with generic singular vectors and well separated singular values."""
    rng = np.random.default_rng(seed)
    while True:
        A = filled(rng, (rows, columns), dtype)
        U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
        if well_separated(sigma) and generic(U) and generic(Vt.T):
            return A, min(k, rows, columns)


def frame(seed, rows, columns, k, dtype=float):
    """(X, Z, mean, components): unrelated points and coordinates, and a frame for them."""
    rng = np.random.default_rng(seed)
    k = min(k, columns)
    components = np.linalg.qr(rng.normal(size=(columns, columns))).Q[:k].copy()
    X, Z, mean = (filled(rng, shape, dtype) for shape in [(rows, columns), (rows, k), columns])
    return X, Z, mean, components


@contextmanager
def in_words(expected, why):
    """Word a failure whose wanted value came from the answer, and so is not the right one."""
    try:
        yield
    except Mismatch as found:
        raise Mismatch(expected, why, found.near, found.doubt) from None


def expect_directions(got, want, what, axis=0):
    """Compare unit vectors that lie along `axis`, allowing each either sign."""
    want = np.asarray(want)
    got = as_array(got, want.shape, what=what)
    signs = np.where((got * want).sum(axis=axis, keepdims=True) < 0, -1, 1)
    expect(got, signs * want, what=f"{what} (either sign passes)")
