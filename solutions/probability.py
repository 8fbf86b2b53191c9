"""Discrete probability: one variable, two variables, and information.

A probability mass function (pmf) lists the probability of each outcome. A joint table J lists
them for two variables: J[i, j] is P(X = i, Y = j), and all its entries together add up to 1.

Rules for every exercise here:

- p, q and values are one-dimensional and not empty: a list of numbers, or a NumPy array of float64
  or int64. J is a two-dimensional array of either type, and need not be square.
- Except in is_pmf, you may trust that p, q and J are valid. They may hold zeros.
- Logarithms are natural.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- "Without" bans library shortcuts, as functions or as methods, from the exercise and the helpers
  that it calls. Calling your own function of a banned name is fine.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/probability.md

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vector = Sequence[float] | Array


def is_pmf(p: Vector) -> bool:
    """Return True if no entry of p is negative and their sum is within 1e-9 of 1, else False.

    >>> is_pmf([0.3, 0.45, 0.25])
    True
    >>> is_pmf([0.5, 0.6])
    False
    """
    ### BEGIN SOLUTION
    # Floats are rounded, so the sum need only be very near 1.
    return bool(min(p) >= 0 and abs(sum(p) - 1) <= 1e-9)
    ### END SOLUTION


def expectation(values: Vector, p: Vector) -> float:
    """Return E[X], the sum of each value times its probability.

    X takes values[i] with probability p[i]; the two have the same length.

    Without: average.

    >>> expectation([0, 8], [0.75, 0.25])
    2.0
    """
    ### BEGIN SOLUTION
    # A dot product weights each value by its probability, and adds up.
    return float(np.dot(values, p))
    ### END SOLUTION


def pmf_variance(values: Vector, p: Vector) -> float:
    """Return the variance E[(X - mu)**2], where mu is E[X].

    X takes values[i] with probability p[i]; the two have the same length.

    Without: average, cov.

    >>> pmf_variance([0, 8], [0.75, 0.25])
    12.0
    """
    ### BEGIN SOLUTION
    # The variance is itself an expectation: that of the squared distance from the mean.
    deviations = np.asarray(values) - expectation(values, p)
    return expectation(deviations**2, p)
    ### END SOLUTION


def marginals(J: Array) -> tuple[Array, Array]:
    """Return the pair (p_x, p_y), where p_x[i] is P(X = i) and p_y[j] is P(Y = j).

    If J has shape (R, C), then p_x has shape (R,) and p_y has shape (C,).

    >>> p_x, p_y = marginals(np.array([[0.125, 0.125, 0.0], [0.25, 0.0, 0.5]]))
    >>> p_x.tolist(), p_y.tolist()
    ([0.25, 0.75], [0.375, 0.125, 0.5])
    """
    ### BEGIN SOLUTION
    # Summing along a row removes Y and leaves X; summing down a column leaves Y.
    return J.sum(axis=1), J.sum(axis=0)
    ### END SOLUTION


def conditional(J: Array, j: int) -> Array:
    """Return the pmf of X given that Y = j: its entry i is P(X = i | Y = j).

    If J has shape (R, C), then 0 <= j < C and the answer has shape (R,).
    Raise ValueError if P(Y = j) is 0.

    >>> np.array(conditional(np.array([[0.125, 0.25], [0.375, 0.25]]), 0)).tolist()
    [0.25, 0.75]
    """
    ### BEGIN SOLUTION
    # Knowing Y rules out the other columns, and what is left must add up to 1 again.
    column = J[:, j]
    total = float(column.sum())
    if total == 0:
        raise ValueError("cannot condition on an event of probability 0")
    return column / total
    ### END SOLUTION


def are_independent(J: Array) -> bool:
    """Return True if every J[i, j] is within 1e-9 of P(X = i) * P(Y = j), else False.

    >>> are_independent(np.array([[0.1, 0.3], [0.15, 0.45]]))
    True
    >>> are_independent(np.array([[0.5, 0.0], [0.0, 0.5]]))
    False
    """
    ### BEGIN SOLUTION
    # Independence means that every entry is the product of its two marginals.
    p_x, p_y = marginals(J)
    return bool(np.all(np.abs(J - np.outer(p_x, p_y)) <= 1e-9))
    ### END SOLUTION


def entropy(p: Vector) -> float:
    """Return the entropy of the pmf p: minus the sum of p[i] * log(p[i]).

    The logarithm is natural, and 0 * log(0) counts as 0.

    >>> round(entropy([0.5, 0.0, 0.5]), 4)
    0.6931
    """
    ### BEGIN SOLUTION
    # p log p tends to 0 with p, so an impossible outcome is left out, and log(0) is avoided.
    return float(sum(-p_i * np.log(p_i) for p_i in p if p_i > 0))
    ### END SOLUTION


def kl_divergence(p: Vector, q: Vector) -> float:
    """Return the Kullback-Leibler divergence KL(p || q): the sum of p[i] * log(p[i] / q[i]).

    p and q are pmfs of the same length, and the logarithm is natural. A term with p[i] = 0
    counts as 0, whatever q[i] is. If q[i] = 0 anywhere that p[i] > 0, return infinity (np.inf).

    >>> round(kl_divergence([1.0, 0.0], [0.5, 0.5]), 4)
    0.6931
    >>> kl_divergence([0.5, 0.5], [1.0, 0.0])
    inf
    """
    ### BEGIN SOLUTION
    # What cannot happen adds nothing. What can, though q rules it out, is infinitely surprising.
    pairs = [(p_i, q_i) for p_i, q_i in zip(p, q) if p_i > 0]
    if any(q_i == 0 for _, q_i in pairs):
        return np.inf
    return float(sum(p_i * np.log(p_i / q_i) for p_i, q_i in pairs))
    ### END SOLUTION
