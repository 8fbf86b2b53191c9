"""Model-written correct answers to the sampling exercises, with whole-array NumPy."""

import numpy as np


def _exponential(shape, rng):
    return -np.log1p(-rng.random(shape))


def sample_bernoulli(p, n, rng):
    if np.clip(p, 0, 1) != p:
        raise ValueError("not a probability")
    return rng.random(n) >= 1 - p


def sample_binomial(trials, p, n, rng):
    pmf = np.ones(1)
    for _ in range(trials):
        pmf = np.convolve(pmf, [1 - p, p])
    cdf = pmf.cumsum()
    return np.digitize(rng.random(n), cdf / cdf[-1])


def sample_categorical(p, n, rng):
    # A race of exponential clocks: clock i rings first with probability p[i].
    support = np.flatnonzero(p)
    return support[(_exponential((n, support.size), rng) / p[support]).argmin(axis=1)]


def sample_uniform(a, b, n, rng):
    return np.interp(rng.random(size=n), [0, 1], [b, a])


def sample_logistic(mu, s, n, rng):
    # The difference of two Gumbel variables is logistic.
    first, second = np.log(_exponential((2, n), rng))
    return mu + s * (first - second)


def sample_normal(mu, sigma, n, rng):
    # Marsaglia's polar method.
    draws = np.empty(0)
    while draws.size < n:
        points = 2 * rng.random((n, 2)) - 1
        squared = (points**2).sum(axis=1)
        inside = (squared > 0) & (squared < 1)
        scale = np.sqrt(-2 * np.log(squared[inside]) / squared[inside])
        draws = np.append(draws, points[inside] * scale[:, None])
    return mu + sigma * draws[:n]


def monte_carlo(f, samples):
    values = np.asarray(f(samples), dtype=float)
    return values.mean(), np.sqrt(values.var() / (values.size - 1))


def estimator_bias(estimator, S, truth):
    return np.fromiter(map(estimator, S), dtype=float).mean() - truth
