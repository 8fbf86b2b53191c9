"""Input for the suites of curvature and gaussians."""

import numpy as np

from autograder.testing import formula


def draws(seed, *shapes):
    """One array for each shape, with two decimals, from -2 to 2."""
    rng = np.random.default_rng(seed)
    return tuple(rng.uniform(-2, 2, shape).round(2) for shape in shapes)


def definite(seed, size):
    """A symmetric matrix with two decimals, whose eigenvalues are all well above 0."""
    B = np.random.default_rng([seed, 1]).uniform(-1.2, 1.2, (size, size)).round(1)
    return (B @ B.T + np.eye(size) / 2).round(2)


def landscape(seed, size):
    """(grad, hess, start) for a convex function that is not a quadratic."""
    H, (b, start) = definite(seed, size), draws(seed, size, size)
    return formula("H @ x + x**3 - b", H=H, b=b), formula("H + np.diag(3 * x**2)", H=H), start


def slope(seed, size, length):
    """(f, x, g, d), where d leads downhill, though not straight down."""
    H, (x, turn) = definite(seed, size), draws(seed, size, size)
    g = 2 * H @ (x + 2.5)
    return formula("x @ H @ x", H=H), x + 2.5, g, -length * g * (1.1 + turn / 3)


def constrained(seed, size):
    """(H, b, a, c)."""
    b, a, c = draws(seed, size, size, ())
    return definite(seed, size), b, (a + np.copysign(0.3, a)).round(2), float(c)


def regression(seed, rows, columns):
    """(X, y), where y depends mostly on the first column."""
    X, noise = draws(seed, (rows, columns), rows)
    return X, (3 * X[:, 0] + noise).round(2)
