"""Model-written correct answers to the descriptive exercises, with plain loops."""

import math

import numpy as np


def is_constant(x):
    return min(x) == max(x)


def mean(x):
    if len(x) == 0:
        raise ValueError("no values")
    total = 0.0
    for value in x:
        total += float(value)
    return total / len(x)


def median(x):
    if len(x) == 0:
        raise ValueError("no values")
    ordered = sorted(x)
    middle = len(x) // 2
    if len(x) % 2 == 1:
        return float(ordered[middle])
    return mean(ordered[middle - 1 : middle + 1])


def variance(x, ddof=0):
    if len(x) <= ddof:
        raise ValueError("too few values")
    return covariance(x, x, ddof)


def std(x, ddof=0):
    return math.sqrt(variance(x, ddof))


def standard_moment(x, k):
    if is_constant(x):
        raise ValueError("the values are all equal")
    centre, spread = mean(x), std(x)
    return mean([((value - centre) / spread) ** k for value in x])


def skewness(x):
    return standard_moment(x, 3)


def kurtosis(x):
    return standard_moment(x, 4)


def covariance(x, y, ddof=0):
    if len(x) != len(y):
        raise ValueError("the lengths differ")
    mean_x, mean_y = mean(x), mean(y)
    total = 0.0
    for i in range(len(x)):
        total += (float(x[i]) - mean_x) * (float(y[i]) - mean_y)
    return total / (len(x) - ddof)


def correlation(x, y):
    if is_constant(x) or is_constant(y):
        raise ValueError("the values are all equal")
    return max(-1, min(1, covariance(x, y) / std(x) / std(y)))


def standardize(X):
    result = np.zeros(X.shape)
    for j in range(X.shape[1]):
        column = [row[j] for row in X]
        if not is_constant(column):
            centre, spread = mean(column), std(column)
            for i in range(len(column)):
                result[i][j] = (column[i] - centre) / spread
    return result
