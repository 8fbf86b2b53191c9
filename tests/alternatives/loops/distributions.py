"""Model-written correct answers to the distributions exercises, with plain loops."""

import math

import numpy as np


def for_each(formula, x):
    if isinstance(x, np.ndarray):
        return np.array([formula(float(entry)) for entry in x])
    return formula(x)


def bernoulli_pmf(k, p):
    if k == 1:
        return p
    if k == 0:
        return 1 - p
    return 0.0


def binomial_pmf(k, n, p):
    if k < 0 or k > n:
        return 0
    ways = math.factorial(n) // (math.factorial(k) * math.factorial(n - k))
    return ways * float(p) ** k * float(1 - p) ** (n - k)


def uniform_pdf(x, a, b):
    if a >= b:
        raise ValueError("a must be less than b")
    return for_each(lambda t: 1 / (b - a) if a <= t <= b else 0, x)


def normal_pdf(x, mu, sigma):
    if sigma <= 0:
        raise ValueError("sigma must be positive")
    peak = 1 / (sigma * math.sqrt(2 * math.pi))
    return for_each(lambda t: peak * math.exp(-(((t - mu) / sigma) ** 2) / 2), x)


def normal_cdf(x, mu, sigma):
    return for_each(lambda t: (1 + math.erf((t - mu) / (sigma * math.sqrt(2)))) / 2, x)


def logistic_pdf(x, mu, s):
    below = logistic_cdf(x, mu, s)
    return below * (1 - below) / s


def logistic_cdf(x, mu, s):
    def at(t):
        try:
            return 1 / (1 + math.exp(-(t - mu) / s))
        except OverflowError:
            return 0.0

    return for_each(at, x)


def empirical_cdf(samples, x):
    values = list(samples)
    return for_each(lambda t: len([value for value in values if value <= t]) / len(values), x)


def interval_probability(cdf, a, b):
    if a > b:
        raise ValueError("a must not be above b")
    if a == b:
        return 0
    return cdf(b) - cdf(a)
