"""Model-written correct answers to the distributions exercises, with whole-array NumPy."""

import math

import numpy as np


def bernoulli_pmf(k, p):
    return float((k == 1) * p + (k == 0) * (1 - p))


def binomial_pmf(k, n, p):
    table = np.ones(1)
    for _ in range(n):
        table = np.convolve(table, [1 - p, p])
    return table[np.arange(n + 1) == k].sum().item()


def uniform_pdf(x, a, b):
    if not a < b:
        raise ValueError("empty support")
    return np.where(np.clip(x, float(a), float(b)) == x, 1 / (b - a), 0)[()]


def normal_pdf(x, mu, sigma):
    if not sigma > 0:
        raise ValueError("sigma must be positive")
    return np.exp(-0.5 * (np.square((x - mu) / sigma) + np.log(math.tau)) - np.log(sigma))


def normal_cdf(x, mu, sigma):
    return np.vectorize(math.erfc, otypes=[float])((mu - x) / sigma / np.sqrt(2)) / 2


def logistic_pdf(x, mu, s):
    z = (x - mu) / s
    return np.exp(-np.logaddexp(0, z) - np.logaddexp(0, -z)) / s


def logistic_cdf(x, mu, s):
    return 0.5 + 0.5 * np.tanh((x - mu) / (2 * s))


def empirical_cdf(samples, x):
    return np.searchsorted(np.sort(samples), x, side="right") / samples.size


def interval_probability(cdf, a, b):
    if b < a:
        raise ValueError("reversed interval")
    return np.diff([cdf(a), cdf(b)]).item()
