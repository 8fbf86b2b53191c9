"""Calculus by arithmetic: slopes, areas and gradients of functions that you can only call.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64. A number may be an int or a float.
- A function that you are given returns a number, unless the exercise says otherwise.
- Each difference is exactly its formula, for any step 0 < h <= 1: with a large h, the right answer
  is not the true derivative. For a k-th derivative the tolerance below also allows for rounding, 16
  * eps * max|f| / h**k, where eps is 2.2e-16.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- "Without" bans library shortcuts, as functions or as methods, from the exercise and the helpers
  that it calls. Calling your own function of a banned name is fine.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/calculus.md

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Function = Callable[[Any], Any]


def rate_of_change(f: Function, a: float, b: float) -> float:
    """Return the average rate of change of f from a to b: (f(b) - f(a)) / (b - a).

    Either of a and b may be the larger. Raise ValueError if they are equal.

    >>> rate_of_change(lambda x: 2 * x**2, 1, 4)
    10.0
    """
    # TODO
    raise NotImplementedError


def forward_difference(f: Function, x: float, h: float = 1e-6) -> float:
    """Estimate the slope of f at the number x as (f(x + h) - f(x)) / h.

    >>> round(forward_difference(lambda x: 2 * x**2, 1, h=0.1), 6)
    4.2
    """
    # TODO
    raise NotImplementedError


def central_difference(f: Function, x: float, h: float = 1e-5) -> float:
    """Estimate the slope of f at the number x as (f(x + h) - f(x - h)) / (2h).

    >>> round(central_difference(lambda x: 2 * x**2, 1, h=0.1), 6)
    4.0
    """
    # TODO
    raise NotImplementedError


def second_derivative(f: Function, x: float, h: float = 1e-4) -> float:
    """Estimate the second derivative of f at the number x.

    Use the three-point central formula, which looks at f at x - h, x and x + h.

    >>> round(second_derivative(lambda x: x**3, 2), 4)
    12.0
    """
    # TODO
    raise NotImplementedError


def chain_rule(df: Function, g: Function, dg: Function, x: float) -> float:
    """Return the derivative of f(g(x)) at the number x.

    df is the derivative of f, and dg is the derivative of g.

    >>> float(chain_rule(lambda u: 2 * u, lambda x: 3 * x + 1, lambda x: 3, 2))
    42.0
    """
    # TODO
    raise NotImplementedError


def trapezoid(f: Function, a: float, b: float, n: int) -> float:
    """Estimate the integral of f from a to b by the trapezoid rule with n equal intervals.

    n >= 1. Area below the axis counts as negative, and if b < a the whole integral changes sign.
    You may call f with a number, or with an array to get its value at each entry.

    Without: trapezoid, trapz.

    >>> float(trapezoid(lambda x: x**2, 0, 2, 2))
    3.0
    """
    # TODO
    raise NotImplementedError


def continuous_expectation(pdf: Function, a: float, b: float, n: int) -> float:
    """Estimate the integral of x * pdf(x) from a to b by the trapezoid rule with n equal intervals.

    This is the mean of the distribution if all its probability lies between a and b. If some
    lies outside, still return just the integral. a < b and n >= 1. You may call pdf with a
    number, or with an array to get its value at each entry.

    Without: trapezoid, trapz (NumPy's; your own trapezoid is welcome).

    >>> round(float(continuous_expectation(lambda x: 2 * x, 0, 1, 1000)), 4)
    0.6667
    """
    # TODO
    raise NotImplementedError


def partial_derivative(f: Function, x: Array, i: int, h: float = 1e-5) -> float:
    """Estimate the slope of f along coordinate i at the point x, by a central difference.

    x is a 1-D array, and f takes such an array. Coordinates count from 0. Coordinate i moves by
    h each way while the others stay put.

    >>> round(float(partial_derivative(lambda x: 2 * x[0] ** 3 * x[1], np.array([1, 2]), 0)), 4)
    12.0
    """
    # TODO
    raise NotImplementedError


def gradient(f: Function, x: Array, h: float = 1e-5) -> Array:
    """Return all the partial derivatives of f at the point x, as central differences with step h.

    x is a 1-D array, and f takes such an array. The result has the shape of x.

    Without: gradient (NumPy's).

    >>> np.round(gradient(lambda x: 2 * x[0] ** 3 * x[1], np.array([1, 2])), 4).tolist()
    [12.0, 2.0]
    """
    # TODO
    raise NotImplementedError


def jacobian(f: Function, x: Array, h: float = 1e-5) -> Array:
    """Return the Jacobian matrix of f at the point x, by central differences with step h.

    x is a 1-D array. f takes such an array and returns a 1-D array, perhaps of another length.
    The result has shape (outputs, inputs), also when either is 1: entry [i, j] is the slope of
    output i along input j.

    Without: gradient (NumPy's; your own gradient is welcome).

    >>> f = lambda x: np.array([x[0] * x[1], x[0] + x[1], x[1] ** 2])
    >>> np.round(jacobian(f, np.array([2, 3])), 4).tolist()
    [[3.0, 2.0], [1.0, 1.0], [0.0, 6.0]]
    """
    # TODO
    raise NotImplementedError
