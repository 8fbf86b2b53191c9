"""Inference: how far to trust an estimate, a difference, a classifier and a split.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64. Capital letters are matrices, and other arrays have
  one axis. `truth` holds int64 labels, each 0 or 1. A number may be an int or a float.
- Leave the arguments unchanged, except `rng`.
- `rng` is a numpy.random.Generator, and must be your only source of randomness. Any of its methods
  may be used. The same seed must give the same result, and a second call must draw afresh.
- An answer passes within 1e-6 * max(1, |expected|), and a random one if chance can explain it.
  Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Logarithms are natural. Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/inference.md

import math
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


def standard_error(x: Array) -> float:
    """Return the standard error of the mean of x, a sample of n independent values.

    Estimate the variance of one value over n - 1. Raise ValueError if n < 2.

    >>> round(float(standard_error(np.array([1, 1, 1, 9]))), 4)
    2.0
    """
    # TODO
    raise NotImplementedError


def clt_probability(values: Array, p: Array, n: int, limit: float) -> float:
    """Return the central limit theorem's estimate of P(the mean of n draws <= limit).

    Each draw is values[i] with probability p[i], independently of the others. Its variance is
    positive, and n >= 1. Use the normal distribution that has the right expectation and variance,
    with no correction for the gaps between values. math.erf is allowed.

    >>> round(float(clt_probability(np.array([0, 1]), np.array([0.5, 0.5]), 100, 0.55)), 4)
    0.8413
    """
    # TODO
    raise NotImplementedError


def bootstrap_interval(x: Array, level: float, rounds: int, rng: Generator) -> tuple[float, float]:
    """Return (low, high), the bootstrap's percentile interval for the median of x.

    Make `rounds` independent resamples, where rounds >= 1. Each has len(x) values, drawn from x
    with replacement. The interval holds the share `level` of their medians, with 0 < level < 1,
    and leaves out equal shares below and above. np.median is allowed, and so is np.quantile with
    any of its methods. x is not empty.

    >>> bootstrap_interval(np.array([1, 2, 4, 8, 16]), 0.65, 1000, np.random.default_rng(0))
    (2.0, 8.0)
    """
    # TODO
    raise NotImplementedError


def permutation_test(a: Array, b: Array, rounds: int, rng: Generator) -> float:
    """Return the two-sided p-value for the gap between the means of two groups.

    The gap is |mean of a - mean of b|. Neither group is empty, and their sizes may differ. In each
    of `rounds` independent rounds, deal all the values at random into two groups of the same sizes
    as a and b. Count the rounds whose gap is at least the observed one. So that rounding breaks no
    tie, a gap that falls short by less than 1e-9 counts too. Return (count + 1) / (rounds + 1).

    >>> rng = np.random.default_rng(0)
    >>> permutation_test(np.arange(30), np.arange(30) + 100, 99, rng)
    0.01
    >>> permutation_test(np.array([1, 4]), np.array([2, 3]), 99, rng)
    1.0
    """
    # TODO
    raise NotImplementedError


def roc_curve(truth: Array, scores: Array) -> tuple[Array, Array]:
    """Return (false positive rates, true positive rates), the points of the ROC curve.

    An example is flagged if its score is at least the threshold. The first point flags nothing.
    Then comes one point for each distinct score as the threshold, from the highest to the lowest.
    Both classes occur in `truth`. Scores may be any finite numbers, and may be tied.

    >>> false, true = roc_curve(np.array([1, 0, 1, 0]), np.array([9, 5, 5, 2]))
    >>> false.tolist(), true.tolist()
    ([0.0, 0.0, 0.5, 1.0], [0.0, 0.5, 1.0, 1.0])
    """
    # TODO
    raise NotImplementedError


def auc(truth: Array, scores: Array) -> float:
    """Return the area under the ROC curve, whose points are joined by straight lines.

    The arguments are as for roc_curve, so scores may be tied.

    >>> auc(np.array([1, 0, 1, 0]), np.array([9, 5, 5, 2]))
    0.875
    """
    # TODO
    raise NotImplementedError


def calibration_error(truth: Array, p: Array, bins: int) -> float:
    """Return the expected calibration error of the forecasts p, each a probability of class 1.

    Cut [0, 1] into `bins` equal bins. A forecast on an edge belongs to the bin above it, but 1
    belongs to the last. A bin's gap is the distance between its mean forecast and its share of
    class 1. Return the mean of the gaps, with each bin weighted by its number of forecasts. A bin
    may be empty, but p is not.

    >>> truth, p = np.array([0, 1, 1, 0]), np.array([0.2, 0.9, 0.9, 0.8])
    >>> round(float(calibration_error(truth, p, 2)), 4)
    0.2
    """
    # TODO
    raise NotImplementedError


def mutual_information(C: Array) -> float:
    """Return the mutual information of two variables, from a table of counts.

    C[i, j] is how often the first took value i while the second took value j. Take each count's
    share of the total as its probability. Counts may be 0, even a whole row or column, but not all.

    >>> round(float(mutual_information(np.array([[5, 0], [0, 5]]))), 4)
    0.6931
    >>> round(float(mutual_information(np.array([[1, 3], [1, 3]]))), 4)
    0.0
    """
    # TODO
    raise NotImplementedError


def best_split(X: Array, y: Array) -> tuple[int, float, float]:
    """Return (column, threshold, gain) for the split of a decision tree that tells most about y.

    X has one example a row, and y holds their labels, which are integers from 0 up. A split asks
    whether X[:, column] <= threshold, where the threshold is halfway between two neighbouring
    distinct values of that column. Its gain is the mutual information of the answer and the label.
    If several splits have the greatest gain, even a gain of 0, any of them passes. Raise ValueError
    if there is no split, because every column is constant.

    >>> X, y = np.array([[1, 10], [3, 20], [2, 40], [4, 50]]), np.array([0, 0, 1, 1])
    >>> column, threshold, gain = best_split(X, y)
    >>> column, threshold, round(float(gain), 4)
    (1, 30.0, 0.6931)
    """
    # TODO
    raise NotImplementedError
