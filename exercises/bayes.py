"""Bayes' rule: from evidence to belief, from data to parameters, and a first classifier.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64, and are never empty. A number may be an int or a
  float. Labels are int64; those that you return may be whole floats.
- A capital letter names a two-dimensional array. X holds one example a row.
- Logarithms are natural.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Degenerate input (constant, singular, tied) comes only as small whole numbers.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/bayes.md

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def posterior(prior: Array, likelihood: Array) -> Array:
    """Return the probability of each of H hypotheses after some evidence is seen, shape (H,).

    prior[h] is P(h), and these add up to 1. likelihood[h] is P(evidence | h), or its density, and
    these need not add up to 1. Both have shape (H,) and may hold zeros.

    Raise ValueError if the evidence has probability 0 overall.

    >>> np.round(posterior(np.array([0.25, 0.75]), np.array([0.9, 0.1])), 4).tolist()
    [0.75, 0.25]
    """
    # TODO
    raise NotImplementedError


def sensitivity_specificity(truth: Array, result: Array) -> tuple[float, float]:
    """Return the pair (sensitivity, specificity) of a medical test.

    truth and result are one-dimensional int64 arrays of 0 and 1, one entry a person. In truth,
    1 means ill and 0 healthy, and both occur. In result, 1 means that the test was positive.

    Sensitivity is the share of the ill who test positive. Specificity is the share of the healthy
    who test negative. Both are from 0 to 1.

    >>> sensitivity_specificity(np.array([1, 1, 0, 0, 0, 0]), np.array([1, 0, 0, 0, 0, 1]))
    (0.5, 0.75)
    """
    # TODO
    raise NotImplementedError


def positive_predictive_value(prevalence: float, sensitivity: float, specificity: float) -> float:
    """Return P(ill | positive): the probability that a person who tests positive is ill.

    prevalence is P(ill), sensitivity is P(positive | ill) and specificity is P(negative | healthy).
    Each is from 0 to 1, ends included, and a positive test is always possible.

    >>> round(positive_predictive_value(0.0005, 1, 0.98), 4)
    0.0244
    """
    # TODO
    raise NotImplementedError


def sequential_posterior(prior: Array, L: Array) -> Array:
    """Return the posterior over H hypotheses after all T observations, shape (H,).

    prior has shape (H,); its entries are positive and add up to 1. L has shape (T, H), and
    L[t, h] > 0 is the likelihood of observation t under hypothesis h. Given the hypothesis, the
    observations are independent.

    Be right for T up to 2,000, where a plain product of the likelihoods underflows to 0.

    >>> L = np.array([[1, 0.02], [1, 0.02]])
    >>> np.round(sequential_posterior(np.array([0.0005, 0.9995]), L), 4).tolist()
    [0.5557, 0.4443]
    """
    # TODO
    raise NotImplementedError


def gaussian_mle(x: Array) -> tuple[float, float]:
    """Return the pair (mu, sigma) of the normal distribution that makes the data most likely.

    x is one-dimensional, with n values that are not all equal. mu is the mean. sigma is a
    standard deviation, not a variance, and divides by n.

    >>> gaussian_mle(np.array([1, 5]))
    (3.0, 2.0)
    """
    # TODO
    raise NotImplementedError


def bernoulli_map(x: Array, alpha: float, beta: float) -> float:
    """Return the most probable value of p, the chance of a 1: the mode of its posterior.

    x is a one-dimensional array of independent trials, each 0 or 1. The prior is
    Beta(alpha, beta), whose density is proportional to p**(alpha - 1) * (1 - p)**(beta - 1).
    alpha and beta are greater than 1, and need not be whole.

    >>> bernoulli_map(np.array([1, 1, 1]), 2, 2)
    0.8
    """
    # TODO
    raise NotImplementedError


def fit_naive_bayes(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """Fit a Gaussian naive Bayes classifier, and return (priors, means, variances).

    X has shape (N, D). y has shape (N,) and holds the labels 0 to K - 1 in any order; each of them
    occurs at least once.

    priors, shape (K,), holds the share of the rows that have each label. means and variances,
    shape (K, D), hold in [k, d] the mean and the variance of feature d among the rows labelled k.
    A variance divides by the number of those rows. Add no smoothing: a variance may be 0.

    >>> X = np.array([[1, 10], [7, 7], [5, 20], [9, 7]])
    >>> priors, means, variances = fit_naive_bayes(X, np.array([0, 1, 0, 1]))
    >>> priors.tolist(), means.tolist(), variances.tolist()
    ([0.5, 0.5], [[3.0, 15.0], [8.0, 7.0]], [[4.0, 25.0], [1.0, 0.0]])
    """
    # TODO
    raise NotImplementedError


def predict_naive_bayes(X: Array, priors: Array, means: Array, variances: Array) -> Array:
    """Return the most probable label, from 0 to K - 1, for each row of X: shape (N,).

    X has shape (N, D), priors (K,), and means and variances (K, D). Class k has the prior
    priors[k], and within it the features are independent and normal: feature d has mean
    means[k, d] and variance variances[k, d]. Priors and variances are positive.

    Ties are not tested. Be right for D up to 1,000, where a plain product of the densities
    underflows to 0.

    >>> means, variances = np.array([[0, 0], [4, 4]]), np.ones((2, 2))
    >>> X = np.array([[3, 5], [1, 0], [4, 1]])
    >>> np.array(predict_naive_bayes(X, np.array([0.5, 0.5]), means, variances)).tolist()
    [1, 0, 1]
    """
    # TODO
    raise NotImplementedError
