"""Descriptive statistics: the centre, spread and shape of data.

Rules for every exercise here:

- x and y are one-dimensional: a list of numbers, or a NumPy array of float64 or int64. n is the
  number of values. X is a two-dimensional array of either type.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Degenerate input (constant, singular, tied) comes only as small whole numbers.
- "Without" bans library shortcuts, as functions or as methods, from the exercise and the helpers
  that it calls. Calling your own function of a banned name is fine.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/descriptive.md

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Sample = Sequence[float] | Array


def mean(x: Sample) -> float:
    """Return the arithmetic mean: the sum of the values, divided by n.

    Raise ValueError if x is empty.

    Without: mean, average, nanmean.

    >>> mean([1, 2, 6])
    3.0
    """
    ### BEGIN SOLUTION
    # The total, shared equally, is the point about which the deviations add up to zero.
    if len(x) == 0:
        raise ValueError("the mean needs at least one value")
    return float(np.sum(x) / len(x))
    ### END SOLUTION


def median(x: Sample) -> float:
    """Return the middle value in order of size or, if n is even, the mean of the middle two.

    The values come in any order and may repeat. Raise ValueError if x is empty.

    Without: median, percentile, quantile.

    >>> median([7, 1, 3])
    3.0
    >>> median([7, 1, 3, 4])
    3.5
    """
    ### BEGIN SOLUTION
    # In order, an odd count has one middle value, and an even count has one on each side.
    if len(x) == 0:
        raise ValueError("the median needs at least one value")
    ordered = np.sort(x)
    middle = len(x) // 2
    if len(x) % 2 == 1:
        return float(ordered[middle])
    return float((ordered[middle - 1] + ordered[middle]) / 2)
    ### END SOLUTION


def variance(x: Sample, ddof: int = 0) -> float:
    """Return the sum of squared deviations from the mean, divided by n - ddof.

    ddof is a whole number, 0 or more. Raise ValueError if n <= ddof.

    The answer must keep 6 correct digits on data far from zero, such as 1e8 plus values with
    a spread of 1 or more.

    Without: var, std, cov.

    >>> variance([1, 5])
    4.0
    >>> variance([1, 5], ddof=1)
    8.0
    """
    ### BEGIN SOLUTION
    if len(x) <= ddof:
        raise ValueError("the variance needs more than ddof values")
    # Subtract before squaring: mean(x**2) - mean(x)**2 loses every digit far from zero.
    deviations = np.asarray(x) - mean(x)
    return float(np.sum(deviations**2) / (len(x) - ddof))
    ### END SOLUTION


def std(x: Sample, ddof: int = 0) -> float:
    """Return the standard deviation: the square root of the variance with this ddof.

    As for the variance, raise ValueError if n <= ddof, and keep 6 correct digits on data such
    as 1e8 plus values with a spread of 1 or more.

    Without: var, std, cov.

    >>> std([1, 5])
    2.0
    """
    ### BEGIN SOLUTION
    # The variance is in squared units, and its root is back in those of the data.
    return float(np.sqrt(variance(x, ddof)))
    ### END SOLUTION


def skewness(x: Sample) -> float:
    """Return m3 / m2**1.5, which is positive when the data has a long tail to the right.

    The central moment mk is the sum of the k-th powers of the deviations from the mean, divided
    by n. x is not empty. Raise ValueError if x is constant (all its values are equal).

    >>> round(skewness([1, 1, 4]), 4)
    0.7071
    """
    ### BEGIN SOLUTION
    # Standardizing first removes the units, and cubes keep the side that each value is on.
    if min(x) == max(x):
        raise ValueError("constant data has no skewness")
    z = (np.asarray(x) - mean(x)) / std(x)
    return mean(z**3)
    ### END SOLUTION


def kurtosis(x: Sample) -> float:
    """Return m4 / m2**2, the weight of the tails. A normal distribution gives 3.

    The central moment mk is the sum of the k-th powers of the deviations from the mean, divided
    by n. x is not empty. Raise ValueError if x is constant (all its values are equal).

    >>> round(kurtosis([1, 1, 4]), 4)
    1.5
    """
    ### BEGIN SOLUTION
    # Standardizing first removes the units, and fourth powers are ruled by the tails.
    if min(x) == max(x):
        raise ValueError("constant data has no kurtosis")
    z = (np.asarray(x) - mean(x)) / std(x)
    return mean(z**4)
    ### END SOLUTION


def covariance(x: Sample, y: Sample, ddof: int = 0) -> float:
    """Return the covariance of the pairs (x[i], y[i]), as one number.

    It is the sum over the pairs of x's deviation from its mean times y's deviation from its
    mean, divided by n - ddof. ddof is a whole number from 0 to n - 1.

    Raise ValueError if x and y differ in length.

    Without: cov.

    >>> covariance([1, 3], [8, 2])
    -3.0
    """
    ### BEGIN SOLUTION
    # A product is positive when both values are on the same side of their means.
    if len(x) != len(y):
        raise ValueError("x and y must have the same length")
    products = (np.asarray(x) - mean(x)) * (np.asarray(y) - mean(y))
    return float(np.sum(products) / (len(x) - ddof))
    ### END SOLUTION


def correlation(x: Sample, y: Sample) -> float:
    """Return Pearson's correlation: the covariance over the product of the standard deviations.

    x and y have the same length and are not empty. The answer is one number from -1 to 1.
    Raise ValueError if either of them is constant (all its values are equal).

    Without: corrcoef, cov.

    >>> round(correlation([1, 2, 3], [2, 6, 4]), 4)
    0.5
    """
    ### BEGIN SOLUTION
    # The top and the bottom divide by the same count, so the choice of ddof cancels.
    if min(x) == max(x) or min(y) == max(y):
        raise ValueError("constant data has no correlation")
    return covariance(x, y) / (std(x) * std(y))
    ### END SOLUTION


def standardize(X: Array) -> Array:
    """Return a new array in which each column of X is shifted and scaled to mean 0 and std 1.

    X has shape (N, D), one example a row, with N and D at least 1; the answer has the same shape.
    The standard deviation divides by N. A constant column (all values equal) becomes zeros.

    >>> np.array(standardize(np.array([[1, 7, 30], [5, 7, 10]]))).tolist()
    [[-1.0, 0.0, 1.0], [1.0, 0.0, -1.0]]
    """
    ### BEGIN SOLUTION
    # Rounding can give a constant column a tiny std, so compare the values themselves.
    varies = X.min(axis=0) != X.max(axis=0)
    columns = X[:, varies]
    Z = np.zeros(X.shape)
    Z[:, varies] = (columns - columns.mean(axis=0)) / columns.std(axis=0)
    return Z
    ### END SOLUTION
