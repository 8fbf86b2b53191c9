"""Curvature: second derivatives, and what they say about finding a minimum.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64, and are never empty. Capital letters are matrices,
  and other arrays have one axis unless the exercise says otherwise. A number may be an int or a
  float.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- All of np.linalg is allowed. Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/curvature.md

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def hessian(f: Callable[[Array], float], x: Array, h: float = 1e-3) -> Array:
    """Return the matrix of f's second derivatives at x, with shape (D, D).

    x has shape (D,), and f takes such an array and returns a number. Entry [i, j] is the central
    difference along axis i of the central difference along axis j, each of which moves by h both
    ways, with 0 < h <= 1. The diagonal follows the same rule, so its points are up to 2h from x.

    >>> np.round(hessian(lambda x: x[0] ** 2 * x[1] + x[1] ** 2, np.array([3.0, 5.0])), 3).tolist()
    [[10.0, 6.0], [6.0, 2.0]]
    """
    ### BEGIN SOLUTION
    nudges = h * np.eye(len(x))
    # A difference of two differences reads the four corners of a square whose side is 2h.
    corners = [
        [f(x + u + v) - f(x + u - v) - f(x - u + v) + f(x - u - v) for v in nudges] for u in nudges
    ]
    return np.asarray(np.array(corners) / (2 * h) ** 2)
    ### END SOLUTION


def is_convex(A: Array) -> bool:
    """Return whether the function f(x) = x @ A @ x is convex.

    A is square, and need not be symmetric. A direction in which f is flat is allowed. To allow for
    rounding, count a curvature within 1e-9 of 0 as flat.

    >>> is_convex(np.array([[2, -1], [-1, 2]])), is_convex(np.array([[1, 2], [2, 1]]))
    (True, False)
    """
    ### BEGIN SOLUTION
    # The Hessian is A + A^T everywhere, and its least eigenvalue is the least curvature.
    return bool(np.linalg.eigvalsh(A + A.T)[0] >= -1e-9)
    ### END SOLUTION


def newton(
    grad: Callable[[Array], Array], hess: Callable[[Array], Array], start: Array, steps: int
) -> Array:
    """Return the point after exactly `steps` steps of Newton's method, where steps >= 0.

    At a point of shape (D,), `grad` returns a function's gradient, and `hess` its Hessian, which is
    invertible. A step goes all the way to where the quadratic with that gradient and Hessian has a
    gradient of zero, whether or not that is a minimum.

    >>> grad, hess = lambda x: 4 * x**3, lambda x: np.diag(12 * x**2)
    >>> np.round(newton(grad, hess, np.array([9.0]), 2), 3).tolist()
    [4.0]
    """
    ### BEGIN SOLUTION
    x = start
    for _ in range(steps):
        # The quadratic's gradient after a move d is g + H d, which is zero if H d = -g.
        x = x - np.linalg.solve(hess(x), grad(x))
    return x
    ### END SOLUTION


def best_rate(H: Array) -> tuple[float, float, float]:
    """Return (condition number, rate, factor) for gradient descent on a quadratic with Hessian H.

    At a fixed rate, a step multiplies the distance to the minimum by at most some factor, wherever
    it starts. Return the rate that makes that factor least, and the factor itself. H is symmetric.
    Raise ValueError if it has an eigenvalue below 1e-9, since there is then no single minimum.

    >>> np.round(best_rate(np.array([[5, 4], [4, 5]])), 4).tolist()
    [9.0, 0.2, 0.8]
    """
    ### BEGIN SOLUTION
    least, greatest = np.linalg.eigvalsh(H)[[0, -1]]
    if least < 1e-9:
        raise ValueError("H is not positive definite")
    # A higher rate helps the flattest direction, and makes the steepest overshoot further. So the
    # best is where they shrink alike: 1 - rate * least = rate * greatest - 1.
    rate = 2 / (least + greatest)
    return float(greatest / least), float(rate), float(1 - rate * least)
    ### END SOLUTION


def line_search(
    f: Callable[[Array], float], x: Array, g: Array, d: Array, share: float, shrink: float
) -> float:
    """Return the first of t = 1, shrink, shrink^2, ... at which x + t * d lowers f by enough.

    g is the gradient of f at x, and d is a direction of any length. Enough is at least `share` of
    the fall that the tangent at x promises for that step. `share` and `shrink` are strictly between
    0 and 1. f returns a number, which may be inf away from x. Raise ValueError unless f slopes
    strictly downwards along d.

    >>> x = np.array([1.0])
    >>> float(line_search(lambda x: x[0] ** 2, x, 2 * x, np.array([-4.0]), 0.1, 0.5))
    0.25
    """
    ### BEGIN SOLUTION
    slope = g @ d
    if slope >= 0:
        raise ValueError("d does not lead downhill")
    # Close to x, f falls almost as its tangent does. The share is below 1, so this loop ends.
    here, t = f(x), 1.0
    while f(x + t * d) > here + share * t * slope:
        t *= shrink
    return t
    ### END SOLUTION


def constrained_minimum(H: Array, b: Array, a: Array, c: float) -> tuple[Array, float]:
    """Return (x, multiplier), where x minimises x @ H @ x / 2 - b @ x subject to a @ x = c.

    H is symmetric and positive definite, and a is not all zeros. The Lagrange multiplier is the
    number for which the goal's gradient at x equals multiplier * a. It may have either sign.

    >>> x, multiplier = constrained_minimum(np.diag([1, 3]), np.zeros(2), np.ones(2), 4)
    >>> np.round(x, 4).tolist(), round(float(multiplier), 4)
    ([3.0, 1.0], 3.0)
    """
    ### BEGIN SOLUTION
    # H x - b = multiplier * a puts x on a line through the free minimum. The constraint then says
    # how far along that line to go.
    free, direction = np.linalg.solve(H, b), np.linalg.solve(H, a)
    multiplier = (c - a @ free) / (a @ direction)
    return free + multiplier * direction, float(multiplier)
    ### END SOLUTION


def soft_threshold(v: Array, t: float) -> Array:
    """Return, for each entry of v, the w that minimises (w - v)^2 / 2 + t * |w|, where t >= 0.

    v has one axis or more, and the result has its shape.

    >>> soft_threshold(np.array([3.0, 0.5, -2.0]), 1).tolist()
    [2.0, 0.0, -1.0]
    """
    ### BEGIN SOLUTION
    # The penalty pulls towards 0 with a force of up to t, so it takes that much of v, or all of it.
    return np.asarray(v - np.clip(v, -t, t))
    ### END SOLUTION


def lasso(X: Array, y: Array, lam: float, rate: float, steps: int) -> Array:
    """Return the weights w after exactly `steps` steps of proximal descent, from w = 0, on

        mean((X @ w - y)^2) + lam * sum(|w|).

    X has shape (N, D), y (N,) and w (D,). There is no intercept, lam >= 0 and steps >= 0. Each step
    is one of gradient descent on the mean squared error alone, at this `rate`, followed by the soft
    threshold that accounts for the penalty over that step.

    >>> lasso(np.array([[1, 0], [0, 1]]), np.array([6, 1]), 2, 0.5, 1).tolist()
    [2.0, 0.0]
    """
    ### BEGIN SOLUTION
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        gradient = 2 * X.T @ (X @ w - y) / len(y)
        # The penalty's slope is lam, so over one step it can move a weight by rate * lam.
        w = soft_threshold(w - rate * gradient, rate * lam)
    return w
    ### END SOLUTION
