"""Named distributions: their mass functions, densities and cumulative distribution functions.

A pmf gives P(K = k). A density (pdf) gives probability per unit length. A cumulative
distribution function (cdf) gives P(X <= x).

Rules for every exercise here:

- x is one number or a one-dimensional NumPy array of float64 or int64, and the answer has the shape
  of x: a number for a number, an array for an array.
- k and n are single integers. Every other parameter is a single int or float, unless its exercise
  says otherwise.
- Leave the arguments unchanged.
- Unless an exercise says otherwise, an answer passes within 1e-6 * max(1, |expected|). Warnings
  cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/distributions.md

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Points = float | Array


def bernoulli_pmf(k: int, p: float) -> float:
    """Return P(K = k) for one trial that gives 1 with probability p, and 0 otherwise.

    0 <= p <= 1. k may be any integer: the answer is 0 unless k is 0 or 1.

    >>> bernoulli_pmf(1, 0.25), bernoulli_pmf(0, 0.25), bernoulli_pmf(2, 0.25)
    (0.25, 0.75, 0.0)
    """
    # TODO
    raise NotImplementedError


def binomial_pmf(k: int, n: int, p: float) -> float:
    """Return the probability of exactly k successes in n independent trials.

    Each trial succeeds with probability p. Be right for 0 <= n <= 200 and for 0 <= p <= 1,
    including p = 0 and p = 1. k may be any integer: the answer is 0 unless 0 <= k <= n.

    >>> binomial_pmf(2, 4, 0.5)
    0.375
    """
    # TODO
    raise NotImplementedError


def uniform_pdf(x: Points, a: float, b: float) -> Points:
    """Return the uniform density at x: 1 / (b - a) from a to b, both ends included, else 0.

    Raise ValueError if a >= b.

    >>> np.array(uniform_pdf(np.array([0, 1, 3, 5, 6]), 1, 5)).tolist()
    [0.0, 0.25, 0.25, 0.25, 0.0]
    """
    # TODO
    raise NotImplementedError


def normal_pdf(x: Points, mu: float, sigma: float) -> Points:
    """Return the density at x of the normal distribution with mean mu and std sigma.

    With z = (x - mu) / sigma, it is exp(-z**2 / 2) / (sigma * sqrt(2 * pi)).
    sigma is the standard deviation, not the variance. Raise ValueError if sigma <= 0.

    >>> round(float(normal_pdf(1, 1, 2)), 4)
    0.1995
    """
    # TODO
    raise NotImplementedError


def normal_cdf(x: Points, mu: float, sigma: float) -> Points:
    """Return P(X <= x) for the normal distribution with mean mu and standard deviation sigma.

    sigma > 0. The absolute error must be below 1e-9. You may use math.erf: erf(t) is
    2 / sqrt(pi) times the integral of exp(-u**2) from 0 to t.

    >>> np.round(normal_cdf(np.array([1, 3]), 1, 2), 4).tolist()
    [0.5, 0.8413]
    """
    # TODO
    raise NotImplementedError


def logistic_pdf(x: Points, mu: float, s: float) -> Points:
    """Return the logistic density at x: the derivative, with respect to x, of 1 / (1 + exp(-z)).

    Here z = (x - mu) / s and s > 0. Be right for every z from -1000 to 1000.

    >>> np.array(logistic_pdf(np.array([-1999, 1, 2001]), 1, 2)).tolist()
    [0.0, 0.125, 0.0]
    """
    # TODO
    raise NotImplementedError


def logistic_cdf(x: Points, mu: float, s: float) -> Points:
    """Return P(X <= x) for the logistic distribution: 1 / (1 + exp(-z)).

    Here z = (x - mu) / s and s > 0. Be right for every z from -1000 to 1000.

    >>> np.array(logistic_cdf(np.array([-1999, 1, 2001]), 1, 2)).tolist()
    [0.0, 0.5, 1.0]
    """
    # TODO
    raise NotImplementedError


def empirical_cdf(samples: Array, x: Points) -> Points:
    """Return the share of the samples that are less than or equal to x, from 0 to 1.

    samples is a one-dimensional array of float64 or int64. It is not empty, and its values come
    in any order and may repeat. If x is an array, give one share for each of its entries.

    >>> np.array(empirical_cdf(np.array([3, 1, 3, 8]), np.array([0, 3, 9]))).tolist()
    [0.0, 0.75, 1.0]
    """
    # TODO
    raise NotImplementedError


def interval_probability(cdf: Callable[[float], float], a: float, b: float) -> float:
    """Return P(a < X <= b) for a variable X whose cumulative distribution function is cdf.

    cdf is a function: given one number x, it returns P(X <= x). Raise ValueError if a > b.
    Equal ends are allowed.

    >>> interval_probability(lambda x: min(max(x / 8, 0), 1), 1, 3)
    0.25
    """
    # TODO
    raise NotImplementedError
