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
    # TODO
    raise NotImplementedError


def median(x: Sample) -> float:
    """Return the middle value in order of size or, if n is even, the mean of the middle two.

    The values come in any order and may repeat. Raise ValueError if x is empty.

    Without: median, percentile, quantile.

    >>> median([7, 1, 3])
    3.0
    >>> median([7, 1, 3, 4])
    3.5
    """
    # TODO
    raise NotImplementedError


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
    # TODO
    raise NotImplementedError


def std(x: Sample, ddof: int = 0) -> float:
    """Return the standard deviation: the square root of the variance with this ddof.

    As for the variance, raise ValueError if n <= ddof, and keep 6 correct digits on data such
    as 1e8 plus values with a spread of 1 or more.

    Without: var, std, cov.

    >>> std([1, 5])
    2.0
    """
    # TODO
    raise NotImplementedError


def skewness(x: Sample) -> float:
    """Return m3 / m2**1.5, which is positive when the data has a long tail to the right.

    The central moment mk is the sum of the k-th powers of the deviations from the mean, divided
    by n. x is not empty. Raise ValueError if x is constant (all its values are equal).

    >>> round(skewness([1, 1, 4]), 4)
    0.7071
    """
    # TODO
    raise NotImplementedError


def kurtosis(x: Sample) -> float:
    """Return m4 / m2**2, the weight of the tails. A normal distribution gives 3.

    The central moment mk is the sum of the k-th powers of the deviations from the mean, divided
    by n. x is not empty. Raise ValueError if x is constant (all its values are equal).

    >>> round(kurtosis([1, 1, 4]), 4)
    1.5
    """
    # TODO
    raise NotImplementedError


def covariance(x: Sample, y: Sample, ddof: int = 0) -> float:
    """Return the covariance of the pairs (x[i], y[i]), as one number.

    It is the sum over the pairs of x's deviation from its mean times y's deviation from its
    mean, divided by n - ddof. ddof is a whole number from 0 to n - 1.

    Raise ValueError if x and y differ in length.

    Without: cov.

    >>> covariance([1, 3], [8, 2])
    -3.0
    """
    # TODO
    raise NotImplementedError


def correlation(x: Sample, y: Sample) -> float:
    """Return Pearson's correlation: the covariance over the product of the standard deviations.

    x and y have the same length and are not empty. The answer is one number from -1 to 1.
    Raise ValueError if either of them is constant (all its values are equal).

    Without: corrcoef, cov.

    >>> round(correlation([1, 2, 3], [2, 6, 4]), 4)
    0.5
    """
    # TODO
    raise NotImplementedError


def standardize(X: Array) -> Array:
    """Return a new array in which each column of X is shifted and scaled to mean 0 and std 1.

    X has shape (N, D), one example a row, with N and D at least 1; the answer has the same shape.
    The standard deviation divides by N. A constant column (all values equal) becomes zeros.

    >>> np.array(standardize(np.array([[1, 7, 30], [5, 7, 10]]))).tolist()
    [[-1.0, 0.0, 1.0], [1.0, 0.0, -1.0]]
    """
    # TODO
    raise NotImplementedError
