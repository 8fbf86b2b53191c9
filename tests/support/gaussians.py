"""Input and checks for the suites of gaussians."""

import math

import numpy as np

from autograder.errors import Mismatch
from autograder.testing import as_array, expect_distribution, student
from tests.support.curvature import definite, draws


def gaussian(seed, size):
    """(mean, S)."""
    return *draws(seed + 1, size), definite(seed, size)


def points(seed, rows, size):
    """(X, mean, S)."""
    return *draws(seed, (rows, size)), *gaussian(seed, size)


def observed(seed, count, others):
    """(mean, S, known, values), with `known` in increasing order."""
    known = np.sort(np.random.default_rng(seed).permutation(count + others)[:count])
    return *gaussian(seed, count + others), known.astype(np.int64), *draws(seed, count)


def readings(seed, count, queries):
    """(x, y, queries)."""
    return draws(seed, count, count, queries)


def mixture(seed, rows, size, count):
    """(X, weights, means, covariances), where each mean is close to a row of X."""
    X, offsets = draws(seed, (rows, size), (count, size))
    weights = np.random.default_rng(seed).permutation(count) + 1
    covariances = np.array([definite(seed + k, size) for k in range(count)])
    return X, weights / weights.sum(), (X[:count] + offsets / 4).round(2), covariances


def pair(seed, size):
    """(mu_q, sigma_q, mu_p, sigma_p)."""
    mu_q, sigma_q, mu_p, sigma_p = draws(seed, size, size, size, size)
    return mu_q, (abs(sigma_q) + 0.3).round(2), mu_p, (abs(sigma_p) + 0.3).round(2)


def coded(seed, size, codes, rows):
    """(x, W, mu, sigma, E)."""
    x, W, E = draws(seed + 1, size, (size, codes), (rows, codes))
    return x, W, *pair(seed, codes)[:2], E


def schedule(seed, steps):
    return np.random.default_rng([seed, 1]).uniform(0.05, 0.5, steps).round(2)


def check_draws(mean, S, seed, n=2000):
    """Check each coordinate, and the sum and the difference of the first and the last."""
    X = as_array(student.sample_gaussian(mean, S, n, np.random.default_rng(seed)), (n, len(mean)))
    axes = np.eye(len(mean))
    directions = {f"column {i}": axis for i, axis in enumerate(axes)}
    if last := len(mean) - 1:
        directions[f"column 0 plus column {last}"] = axes[0] + axes[last]
        directions[f"column 0 minus column {last}"] = axes[0] - axes[last]
    for name, v in directions.items():
        try:
            check_normal(X @ v, mean @ v, math.sqrt(v @ S @ v))
        except Mismatch as found:
            raise Mismatch(f"for {name}, {found.expected}") from None
    return X


def check_normal(values, mu, sigma):
    def cdf(x):
        return math.erfc((mu - x) / sigma / math.sqrt(2)) / 2

    expect_distribution(values, cdf, mu - 3 * sigma, mu + 3 * sigma)
