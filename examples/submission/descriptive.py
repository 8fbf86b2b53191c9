"""A model-written, part-finished submission with some typical slips."""

import numpy as np


def mean(x):
    if len(x) == 0:
        raise ValueError("no data")
    return sum(x) / len(x)


def median(x):
    if len(x) == 0:
        raise ValueError("no data")
    return sorted(x)[len(x) // 2]


def variance(x, ddof=0):
    if len(x) <= ddof:
        raise ValueError("too little data")
    centre = mean(x)
    return sum((value - centre) ** 2 for value in x) / (len(x) - 1)


def std(x, ddof=0):
    return np.sqrt(variance(x, ddof))


def covariance(x, y, ddof=0):
    if len(x) != len(y):
        raise ValueError("the lengths differ")
    return np.sum((np.asarray(x) - mean(x)) * (np.asarray(y) - mean(y))) / (len(x) - ddof)


def standardize(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def skewness(x):
    # TODO
    raise NotImplementedError


def kurtosis(x):
    # TODO
    raise NotImplementedError


def correlation(x, y):
    # TODO
    raise NotImplementedError


print(mean([]))
