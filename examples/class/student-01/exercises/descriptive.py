"""A model-written sample submission."""

import numpy as np


def mean(x):
    if len(x) == 0:
        raise ValueError("no data")
    return sum(x) / len(x)


def median(x):
    n = len(x)
    if n == 0:
        raise ValueError("no data")
    s = sorted(x)
    return (s[(n - 1) // 2] + s[n // 2]) / 2


def variance(x, ddof=0):
    if len(x) - ddof <= 0:
        raise ValueError("too few values")
    m = mean(x)
    return sum((v - m) ** 2 for v in x) / (len(x) - ddof)


def std(x, ddof=0):
    return variance(x, ddof) ** 0.5


def skewness(x):
    if len(set(x)) == 1:
        raise ValueError("x is constant")
    d = np.array(x) - mean(x)
    return mean(d**3) / mean(d**2) ** 1.5


def kurtosis(x):
    if len(set(x)) == 1:
        raise ValueError("x is constant")
    d = np.array(x) - mean(x)
    return mean(d**4) / mean(d**2) ** 2


def covariance(x, y, ddof=0):
    if len(x) != len(y):
        raise ValueError("lengths differ")
    mx, my = mean(x), mean(y)
    return sum((a - mx) * (b - my) for a, b in zip(x, y)) / (len(x) - ddof)


def correlation(x, y):
    if len(set(x)) == 1 or len(set(y)) == 1:
        raise ValueError("constant data")
    return covariance(x, y) / np.sqrt(covariance(x, x) * covariance(y, y))


def standardize(X):
    out = np.zeros(X.shape)
    for j, column in enumerate(X.T):
        if len(set(column)) > 1:
            out[:, j] = (column - np.mean(column)) / np.std(column)
    return out
