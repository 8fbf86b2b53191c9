"""Regression: fitting lines, planes and curves, in closed form and by gradient descent.

Rules for every exercise here:

- x and y are 1-D NumPy arrays with one entry for each example, and X is a 2-D one with one row for
  each example. Arrays are float64 or int64, and never empty. A number may be an int or a float.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Degenerate input (constant, singular, tied) comes only as small whole numbers.
- "Without" bans library shortcuts, as functions or as methods, from the exercise and the helpers
  that it calls. Calling your own function of a banned name is fine.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/regression.md

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def predict_line(x: Array, w: float, b: float) -> Array:
    """Return the height of the line with slope w and intercept b at each entry of x.

    >>> np.array(predict_line(np.array([0, 1, 2]), 2.5, 1)).tolist()
    [1.0, 3.5, 6.0]
    """
    ### BEGIN SOLUTION
    # The arithmetic goes entry by entry, so one formula predicts for every x.
    return w * x + b
    ### END SOLUTION


def mse(y: Array, y_hat: Array) -> float:
    """Return the mean of the squared differences between y and the predictions y_hat.

    There is no factor of 1/2. Raise ValueError if the shapes differ, even if NumPy could
    broadcast them, as it does (n,) and (n, 1).

    >>> float(mse(np.array([1, 2]), np.array([2, 5])))
    5.0
    """
    ### BEGIN SOLUTION
    # Shapes (n,) and (n, 1) would broadcast to a whole table of errors, so they are checked.
    if y.shape != y_hat.shape:
        raise ValueError("y and y_hat must have the same shape")
    return float(np.mean((y_hat - y) ** 2))
    ### END SOLUTION


def mse_gradient(x: Array, y: Array, w: float, b: float) -> tuple[float, float]:
    """Return (dw, db): the derivatives of mse(y, predict_line(x, w, b)) by w and by b.

    >>> [float(d) for d in mse_gradient(np.array([1, 2]), np.array([3, 5]), 1, 0)]
    [-8.0, -5.0]
    """
    ### BEGIN SOLUTION
    # A square's slope is twice the error, which moves with w at the rate x, and with b at 1.
    errors = predict_line(x, w, b) - y
    return float(2 * np.mean(errors * x)), float(2 * np.mean(errors))
    ### END SOLUTION


def fit_line(x: Array, y: Array) -> tuple[float, float]:
    """Return (w, b): the slope and intercept of the line with the least mse, in closed form.

    Raise ValueError if all the entries of x are equal.

    Without: polyfit, polynomial, lstsq.

    >>> [round(float(p), 6) for p in fit_line(np.array([0, 1, 2]), np.array([1, 2, 6]))]
    [2.5, 0.5]
    """
    ### BEGIN SOLUTION
    # Both slopes of the loss are 0 when w is cov / var and the line passes through the means.
    if x.min() == x.max():
        raise ValueError("x must not be constant")
    dx, dy = x - x.mean(), y - y.mean()
    w = np.sum(dx * dy) / np.sum(dx**2)
    return float(w), float(y.mean() - w * x.mean())
    ### END SOLUTION


def gradient_descent(
    grad: Callable[[Array], Array], start: Array, rate: float, steps: int
) -> Array:
    """Return the point reached from `start` after exactly `steps` steps of gradient descent.

    `start` is a 1-D array. grad takes such an array and returns the gradient there, in the same
    shape. Each step moves against the gradient at the current point, by `rate` times that
    gradient. rate > 0 and steps >= 0. Never stop early.

    >>> np.array(gradient_descent(lambda x: 2 * x, np.array([8, -4]), 0.25, 2)).tolist()
    [2.0, -1.0]
    """
    ### BEGIN SOLUTION
    # The gradient points uphill, so each step goes the other way.
    point = start.astype(float)
    for _ in range(steps):
        point = point - rate * grad(point)
    return point
    ### END SOLUTION


def fit_line_descent(x: Array, y: Array, rate: float, steps: int) -> tuple[float, float]:
    """Return (w, b) after exactly `steps` steps of gradient descent on the line's mse.

    Start from w = 0 and b = 0. Each step uses all the examples, and updates w and b together,
    from the gradient at their old values. rate > 0 and steps >= 0.

    >>> [float(p) for p in fit_line_descent(np.array([1, 2]), np.array([3, 5]), 0.125, 1)]
    [1.625, 1.0]
    """
    ### BEGIN SOLUTION
    # With w and b in one array, both move together, by slopes taken at the same point.
    w, b = gradient_descent(lambda p: np.array(mse_gradient(x, y, *p)), np.zeros(2), rate, steps)
    return float(w), float(b)
    ### END SOLUTION


def least_squares(X: Array, y: Array) -> tuple[Array, float]:
    """Return the (weights, intercept) for which X @ weights + intercept has the least mse from y.

    X has shape (N, D), y has shape (N,), weights has shape (D,), and the intercept is a number.
    X has no column of ones; with one added its columns are independent, so the answer is unique.

    Without: lstsq, pinv, polyfit.

    >>> X = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
    >>> weights, intercept = least_squares(X, np.array([1, 3, 4, 6]))
    >>> weights.round(6).tolist(), round(float(intercept), 6)
    ([2.0, 3.0], 1.0)
    """
    ### BEGIN SOLUTION
    # The best plane passes through the means, so centring removes the intercept.
    means = X.mean(axis=0)
    # The normal equations work too, but QR loses half as many digits.
    Q, R = np.linalg.qr(X - means)
    weights = np.linalg.solve(R, Q.T @ (y - y.mean()))
    return weights, float(y.mean() - means @ weights)
    ### END SOLUTION


def fit_polynomial(x: Array, y: Array, degree: int) -> Array:
    """Return the coefficients of the polynomial of this degree with the least mse.

    The result has shape (degree + 1,), constant term first: [c0, c1, c2] means
    c0 + c1 * x + c2 * x**2. The degree is from 0 to 4. x is well spread between -3 and 3, and
    holds at least degree + 1 different values.

    Without: polyfit, polynomial.

    >>> np.round(fit_polynomial(np.array([-1, 0, 1, 2]), np.array([2, 1, 6, 17]), 2), 6).tolist()
    [1.0, 2.0, 3.0]
    """
    ### BEGIN SOLUTION
    # A polynomial is linear in its coefficients, so this is least squares on the powers of x.
    powers = np.vander(x, degree + 1, increasing=True)
    coefficients: Array = np.linalg.lstsq(powers, y)[0]
    return coefficients
    ### END SOLUTION
