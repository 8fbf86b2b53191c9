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
    ### BEGIN SOLUTION
    if len(x) < 2:
        raise ValueError("a spread needs at least two values")
    # Independent variances add, and dividing the sum by n divides its variance by n^2.
    return math.sqrt(np.var(x, ddof=1) / len(x))
    ### END SOLUTION


def clt_probability(values: Array, p: Array, n: int, limit: float) -> float:
    """Return the central limit theorem's estimate of P(the mean of n draws <= limit).

    Each draw is values[i] with probability p[i], independently of the others. Its variance is
    positive, and n >= 1. Use the normal distribution that has the right expectation and variance,
    with no correction for the gaps between values. math.erf is allowed.

    >>> round(float(clt_probability(np.array([0, 1]), np.array([0.5, 0.5]), 100, 0.55)), 4)
    0.8413
    """
    ### BEGIN SOLUTION
    # Averaging keeps the expectation, and divides the variance by n.
    mu = p @ values
    spread = math.sqrt(p @ (values - mu) ** 2 / n)
    return (1 + math.erf((limit - mu) / spread / math.sqrt(2))) / 2
    ### END SOLUTION


def bootstrap_interval(x: Array, level: float, rounds: int, rng: Generator) -> tuple[float, float]:
    """Return (low, high), the bootstrap's percentile interval for the median of x.

    Make `rounds` independent resamples, where rounds >= 1. Each has len(x) values, drawn from x
    with replacement. The interval holds the share `level` of their medians, with 0 < level < 1,
    and leaves out equal shares below and above. np.median is allowed, and so is np.quantile with
    any of its methods. x is not empty.

    >>> bootstrap_interval(np.array([1, 2, 4, 8, 16]), 0.65, 1000, np.random.default_rng(0))
    (2.0, 8.0)
    """
    ### BEGIN SOLUTION
    # The sample stands in for the population, so a resample stands in for a new sample.
    medians = np.median(rng.choice(x, (rounds, len(x))), axis=1)
    tail = (1 - level) / 2
    low, high = np.quantile(medians, [tail, 1 - tail])
    return float(low), float(high)
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    # If the groups do not matter, the observed deal is just one more of these: hence the + 1.
    deals = rng.permuted(np.tile(np.concatenate([a, b]), (rounds, 1)), axis=1)
    gaps = np.abs(deals[:, : len(a)].mean(axis=1) - deals[:, len(a) :].mean(axis=1))
    count = np.count_nonzero(gaps >= abs(a.mean() - b.mean()) - 1e-9)
    return float((count + 1) / (rounds + 1))
    ### END SOLUTION


def roc_curve(truth: Array, scores: Array) -> tuple[Array, Array]:
    """Return (false positive rates, true positive rates), the points of the ROC curve.

    An example is flagged if its score is at least the threshold. The first point flags nothing.
    Then comes one point for each distinct score as the threshold, from the highest to the lowest.
    Both classes occur in `truth`. Scores may be any finite numbers, and may be tied.

    >>> false, true = roc_curve(np.array([1, 0, 1, 0]), np.array([9, 5, 5, 2]))
    >>> false.tolist(), true.tolist()
    ([0.0, 0.0, 0.5, 1.0], [0.0, 0.5, 1.0, 1.0])
    """
    ### BEGIN SOLUTION
    # No threshold can part equal scores, so they share a point. No score reaches infinity.
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    flagged = scores >= thresholds[:, None]
    return flagged[:, truth == 0].mean(axis=1), flagged[:, truth == 1].mean(axis=1)
    ### END SOLUTION


def auc(truth: Array, scores: Array) -> float:
    """Return the area under the ROC curve, whose points are joined by straight lines.

    The arguments are as for roc_curve, so scores may be tied.

    >>> auc(np.array([1, 0, 1, 0]), np.array([9, 5, 5, 2]))
    0.875
    """
    ### BEGIN SOLUTION
    # Each pair from the two classes is a cell of the square. The curve passes above a pair that
    # is in the right order, and cuts a block of tied pairs in half.
    ones, zeros = scores[truth == 1, None], scores[truth == 0]
    return float(np.mean(ones > zeros) + np.mean(ones == zeros) / 2)
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    places = np.minimum(np.floor(p * bins), bins - 1)
    # A bin's weight cancels the count in its two means, which leaves sums: 0 for an empty bin.
    return float(sum(abs(np.sum((p - truth)[places == i])) for i in range(bins)) / len(p))
    ### END SOLUTION


def mutual_information(C: Array) -> float:
    """Return the mutual information of two variables, from a table of counts.

    C[i, j] is how often the first took value i while the second took value j. Take each count's
    share of the total as its probability. Counts may be 0, even a whole row or column, but not all.

    >>> round(float(mutual_information(np.array([[5, 0], [0, 5]]))), 4)
    0.6931
    >>> round(float(mutual_information(np.array([[1, 3], [1, 3]]))), 4)
    0.0
    """
    ### BEGIN SOLUTION
    J = C / C.sum()
    # It is the KL divergence from the table that independence would give. Where J is positive,
    # so are both its marginals, and the other cells add nothing.
    independent, seen = np.outer(J.sum(axis=1), J.sum(axis=0)), J > 0
    return float(np.sum(J[seen] * np.log(J[seen] / independent[seen])))
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    members = y[:, None] == np.unique(y)
    splits = []
    for column, feature in enumerate(X.T):
        # The answers change only as the threshold passes a value, so one try in each gap is enough.
        values = np.unique(feature)
        for threshold in (values[:-1] + values[1:]) / 2:
            left = feature <= threshold
            counts = np.array([members[left].sum(axis=0), members[~left].sum(axis=0)])
            splits.append((column, float(threshold), mutual_information(counts)))
    if not splits:
        raise ValueError("every column is constant")
    return max(splits, key=lambda split: split[2])
    ### END SOLUTION
