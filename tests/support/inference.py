"""Input and checks for the suites of inference."""

import numpy as np

from autograder.testing import as_array, require, student


def sample(seed, n):
    """n different values, with two decimals, in no order."""
    return np.random.default_rng(seed).choice(np.arange(-300, 900), n, replace=False) / 100


def die(seed, faces):
    """(values, p) for a bent die."""
    weights = np.random.default_rng([seed, 1]).permutation(faces) + 1
    return sample(seed, faces), weights / weights.sum()


def scored(seed, n, levels=None):
    """(truth, scores), with both classes. The scores are all different, or take a few `levels`."""
    rng = np.random.default_rng([seed, 1])
    truth = rng.permutation([0, 1, *rng.integers(2, size=n - 2)]).astype(np.int64)
    return truth, sample(seed, n) if levels is None else rng.choice(sample(seed, levels), n)


def forecasts(seed, n):
    """(truth, p), where no forecast is on the edge of a bin."""
    rng = np.random.default_rng(seed)
    return rng.integers(2, size=n), (10 * rng.integers(100, size=n) + 7) / 1000


def counts(seed, rows, columns):
    """A table without zeros."""
    return np.random.default_rng(seed).integers(1, 6, (rows, columns)) ** 2


def labelled(seed, n, columns, classes):
    """(X, y), where every class occurs and no value of X is repeated."""
    y = np.random.default_rng([seed, 1]).permutation(np.arange(n, dtype=np.int64) % classes)
    return sample(seed, n * columns).reshape(n, columns), y


def chances(share, tries):
    """The least and greatest probability that could give this share of so many tries.

    By Chernoff's bound, the true probability is outside them less than once in 10^10 times.
    """
    grid = np.linspace(0, 1, 2001)
    p, q = grid.clip(1e-12, 1 - 1e-12), np.clip(share, 1e-12, 1 - 1e-12)
    possible = grid[tries * (q * np.log(q / p) + (1 - q) * np.log((1 - q) / (1 - p))) <= 24]
    return possible[0] - grid[1], possible[-1] + grid[1]


def rounds_counted(a, b, rounds, rng):
    """Call permutation_test, and work back from its p-value to its count."""
    count = float(as_array(student.permutation_test(a, b, rounds, rng), ())) * (rounds + 1) - 1
    require(
        abs(count - round(count)) <= 1e-6 * (rounds + 1) and 0 <= round(count) <= rounds,
        f"(count + 1) / {rounds + 1}, for a whole count from 0 to {rounds}",
    )
    return round(count)


def check_p_value(a, b, exact, seed, rounds=1000):
    """`exact` is the share of all possible deals whose gap is at least the observed one."""
    count = rounds_counted(a, b, rounds, np.random.default_rng(seed))
    least, greatest = chances(count / rounds, rounds)
    require(least <= exact <= greatest, f"a p-value near {exact:.3f}: this is too far to be chance")
