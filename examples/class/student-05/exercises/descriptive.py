"""A model-written sample submission."""

import numpy as np


def mean(x):
    if len(x) < 1:
        raise ValueError("x is empty")
    total = 0.0
    for value in x:
        total += value
    return total / len(x)


def median(x):
    n = len(x)
    if n == 0:
        raise ValueError("no data")
    return (x[(n - 1) // 2] + x[n // 2]) / 2


def variance(x, ddof=0):
    if len(x) - ddof <= 0:
        raise ValueError("too few values")
    m = mean(x)
    return sum((v - m) ** 2 for v in x) / len(x)


def std(x, ddof=0):
    return np.sqrt(variance(x, ddof=ddof))


def skewness(x):
    if len(set(x)) == 1:
        raise ValueError("x is constant")
    d = np.array(x) - mean(x)
    return mean(d**3) / mean(d**2) ** 1.5


def kurtosis(x):
    # TODO
    raise NotImplementedError


def covariance(x, y, ddof=0):
    if len(x) != len(y):
        raise ValueError("lengths differ")
    mx, my = mean(x), mean(y)
    return sum((a - mx) * (b - my) for a, b in zip(x, y)) / (len(x) - ddof)


def correlation(x, y):
    return np.corrcoef(x, y)[0, 1]


def standardize(X):
    # TODO
    raise NotImplementedError
