"""Input for the attention suites."""

import numpy as np

from tests.support.layers import draws

WEIGHTS = ("Wq", "Wk", "Wv", "Wo", "W1", "W2")


def tokens(seed, n, m, d, e, lead=()):
    """(Q, K, V) for n queries and m keys."""
    return draws(seed, (*lead, n, d), (*lead, m, d), (*lead, m, e))


def some_mask(seed, n, m):
    """A mask of no particular pattern, which hides one key or more from each query, but not all."""
    rng = np.random.default_rng(seed)
    return np.array([rng.permutation(m) <= rng.integers(m - 1) for _ in range(n)])


def summary(seed, m, e):
    """Arguments for stream_step, where the peak may be an old score or a new one."""
    (peak, extra), output, scores, V = draws(seed, 2, e, m, (m, e))
    return round(float(peak) / 2 + 1, 3), round(float(extra) + 3.5, 2), output, scores, V


def cached(seed, n, m, d, e, lead=()):
    """Arguments for attend_cached, with n new tokens and m old ones."""
    return draws(seed, *((*lead, *shape) for shape in [(n, d), (n, d), (n, e), (m, d), (m, e)]))


def block_params(seed, width, hidden):
    shapes = [(width, width)] * 4 + [(width, hidden), (hidden, width)]
    *weights, gain1, gain2 = draws([seed, 1], *shapes, width, width)
    gains = {"gain1": (1 + gain1 / 4).round(2), "gain2": (1 + gain2 / 4).round(2)}
    # Never 0 and never round, so that no ReLU is at its corner.
    return gains | {name: W / 2 + 0.00137 for name, W in zip(WEIGHTS, weights)}


def block_case(seed, length, heads, pairs, hidden, lead=()):
    """(X, params, heads, upstream), where each head has so many pairs of entries."""
    shape = (*lead, length, 2 * pairs * heads)
    X, upstream = draws(seed, shape, shape)
    return X + 0.005, block_params(seed, shape[-1], hidden), heads, upstream
