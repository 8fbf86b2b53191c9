"""Training: penalties, mini-batches, better steps, and honest measures of the result.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64, and are never empty. A number may be an int or a
  float. X has shape (N, D), with one example a row; y has shape (N,), and w has shape (D,).
- |w|^2 is the sum of the squared weights. The intercept b is never part of it.
- Leave the arguments unchanged, except `rng`.
- `rng` is a numpy.random.Generator, and must be your only source of randomness.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Logarithms are natural.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/training.md

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from autograder.testing import formula, inputs

Array = NDArray[Any]


def _regression(rng: Generator, rows: int) -> tuple[Array, Array, float]:
    """(X, y, lam), where no column of X has a mean near 0."""
    X, y = rng.uniform(-1, 5, (rows, rng.integers(2, 5))), rng.uniform(-3, 9, rows)
    return X.round(2), y.round(2), round(rng.uniform(0.1, 2), 2)


def _descent(rng: Generator, *ranges: tuple[float, float]) -> tuple[Any, ...]:
    """A gradient, a start, a setting from each range, and a number of steps."""
    start = rng.uniform(-4, 4, rng.integers(2, 5)).round(2)
    settings = [round(rng.uniform(low, high), 2) for low, high in ranges]
    return formula("np.sin(x) + np.sum(x) / 4 - 1"), start, *settings, int(rng.integers(3, 9))


@inputs(lambda rng: _regression(rng, rng.integers(5, 10)))
def fit_ridge(X: Array, y: Array, lam: float) -> tuple[Array, float]:
    """Return the (w, b) that minimise mean((X @ w + b - y)^2) + lam * |w|^2.

    lam > 0, so the answer is unique even if columns repeat, or outnumber the rows. Note that the
    first term is a mean over the examples, not a sum.

    >>> w, b = fit_ridge(np.array([[0], [2]]), np.array([1, 5]), 1)
    >>> np.round(w, 4).tolist(), round(float(b), 4)
    ([1.0], 2.0)
    """
    ### BEGIN SOLUTION
    # The best fit passes through the means, so centring takes the intercept out of the problem.
    means = X.mean(axis=0)
    centred = X - means
    penalty = len(X) * lam * np.eye(X.shape[1])
    w = np.linalg.solve(centred.T @ centred + penalty, centred.T @ y)
    return w, float(y.mean() - means @ w)
    ### END SOLUTION


def logistic_loss(X: Array, y: Array, w: Array, b: float, lam: float) -> tuple[float, Array, float]:
    """Return (loss, dw, db): logistic regression's loss, and its derivatives by w and by b.

    y holds 0s and 1s. An example has the score z = x @ w + b, and the model gives class 1 the
    probability p = 1 / (1 + e^-z). The example costs -log(p) if its label is 1, and -log(1 - p)
    if it is 0. The loss is the mean cost plus lam * |w|^2, with lam >= 0. dw has shape (D,).

    It must be right for scores from -1000 to 1000.

    >>> loss, dw, db = logistic_loss(np.array([[1], [3]]), np.array([0, 1]), np.zeros(1), 0, 0)
    >>> round(float(loss), 4), np.round(dw, 4).tolist(), abs(round(float(db), 4))
    (0.6931, [-0.5], 0.0)
    """
    ### BEGIN SOLUTION
    z = X @ w + b
    # logaddexp(0, z) is log(1 + e^z), found without overflow.
    softplus = np.logaddexp(0, z)
    errors = np.exp(z - softplus) - y
    loss = np.mean(softplus - y * z) + lam * (w @ w)
    return float(loss), X.T @ errors / len(X) + 2 * lam * w, float(errors.mean())
    ### END SOLUTION


def fit_logistic(X: Array, y: Array, lam: float, rate: float, steps: int) -> tuple[Array, float]:
    """Return (w, b) after exactly `steps` steps of gradient descent on logistic_loss.

    Start with w and b at zero. Each step uses all the examples, and moves w and b together, by
    `rate` times their derivatives at the old values. y holds 0s and 1s, and steps >= 0.

    >>> w, b = fit_logistic(np.array([[1], [3], [5]]), np.array([0, 1, 1]), 0.1, 0.6, 1)
    >>> np.round(w, 4).tolist(), round(float(b), 4)
    ([0.7], 0.1)
    """
    ### BEGIN SOLUTION
    # No formula gives the minimum, so descend, with a fresh gradient at every step.
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        _, dw, db = logistic_loss(X, y, w, b, lam)
        w, b = w - rate * dw, b - rate * db
    return w, b
    ### END SOLUTION


def minibatches(n: int, size: int, rng: Generator) -> list[Array]:
    """Shuffle the row numbers 0 to n - 1, and return them cut into a list of batches.

    Each batch is a 1-D array of `size` row numbers, except that the last holds whatever is left:
    from 1 to `size` of them. n >= 1 and size >= 1. Each row number occurs exactly once, and all
    the ways of sharing them out are equally likely. The order within a batch does not matter.

    Any method of rng may be used. The same seed must give the same batches, and a second call
    with the same generator must shuffle afresh.

    >>> batches = minibatches(7, 3, np.random.default_rng(0))
    >>> [len(batch) for batch in batches]
    [3, 3, 1]
    >>> sorted(int(row) for batch in batches for row in batch)
    [0, 1, 2, 3, 4, 5, 6]
    """
    ### BEGIN SOLUTION
    # One shuffle uses every row once, and the last slice stops early at the end.
    order = rng.permutation(n)
    return [order[start : start + size] for start in range(0, n, size)]
    ### END SOLUTION


def sgd_epoch(
    X: Array, y: Array, w: Array, b: float, rate: float, batches: list[Array]
) -> tuple[Array, float]:
    """Return the new (w, b) after one step of gradient descent for each batch, in order.

    Each batch is a 1-D integer array of row numbers, as from minibatches; their sizes may differ.
    Its step follows the derivatives of logistic_loss on those rows alone, with lam = 0, and
    starts where the step before it ended. y holds 0s and 1s.

    >>> X, y, batches = np.array([[1], [2]]), np.array([0, 1]), [np.array([1]), np.array([0])]
    >>> w, b = sgd_epoch(X, y, np.zeros(1), 0, 1, batches)
    >>> np.round(w, 4).tolist(), round(float(b), 4)
    ([0.1824], -0.3176)
    """
    ### BEGIN SOLUTION
    # A batch's gradient is right on average, so each batch earns a step of its own.
    for rows in batches:
        _, dw, db = logistic_loss(X[rows], y[rows], w, b, 0)
        w, b = w - rate * dw, b - rate * db
    return w, b
    ### END SOLUTION


@inputs(lambda rng: _descent(rng, (0.05, 0.4), (0.2, 0.9)))
def momentum_descent(
    grad: Callable[[Array], Array], start: Array, rate: float, beta: float, steps: int
) -> Array:
    """Return the point reached from `start` after exactly `steps` steps with momentum.

    `start` is a 1-D array. grad takes such an array and returns the gradient there. A velocity v
    starts at zero. In each step, with g the gradient at the current point,

        v becomes beta * v + g, and then the point moves by -rate * v.

    0 <= beta < 1, and steps >= 0.

    >>> np.round(momentum_descent(lambda x: 2 * x, np.array([1.0]), 0.1, 0.5, 2), 4).tolist()
    [0.54]
    """
    ### BEGIN SOLUTION
    # Gradients that agree build up in the velocity, and those that alternate cancel.
    point, velocity = start.astype(float), np.zeros(len(start))
    for _ in range(steps):
        velocity = beta * velocity + grad(point)
        point = point - rate * velocity
    return point
    ### END SOLUTION


@inputs(lambda rng: _descent(rng, (0.1, 0.5)))
def adam(
    grad: Callable[[Array], Array],
    start: Array,
    rate: float,
    steps: int,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
) -> Array:
    """Return the point reached from `start` after exactly `steps` steps of Adam.

    grad and `start` are as in momentum_descent, and steps >= 0. Two averages, m and v, start at
    zero. In step t = 1, 2, ..., with g the gradient at the current point, and entry by entry:

        m becomes beta1 * m + (1 - beta1) * g
        v becomes beta2 * v + (1 - beta2) * g^2
        m_hat is m / (1 - beta1^t), and v_hat is v / (1 - beta2^t)
        the point moves by -rate * m_hat / (sqrt(v_hat) + eps)

    The next step goes on from m and v, not from m_hat and v_hat.

    >>> np.round(adam(lambda x: 2 * x, np.array([1.0, -50.0]), 0.1, 1), 4).tolist()
    [0.9, -49.9]
    """
    ### BEGIN SOLUTION
    # The averages start at 0, so their weights add up to only 1 - beta**t. Dividing corrects it.
    point = start.astype(float)
    m, v = np.zeros((2, len(start)))
    for t in range(1, steps + 1):
        g = grad(point)
        m = beta1 * m + (1 - beta1) * g
        v = beta2 * v + (1 - beta2) * g**2
        point = point - rate * (m / (1 - beta1**t)) / (np.sqrt(v / (1 - beta2**t)) + eps)
    return point
    ### END SOLUTION


def k_folds(n: int, k: int) -> list[tuple[Array, Array]]:
    """Return k pairs (training, validation) of row numbers, for cross-validation on n rows.

    Cut 0 to n - 1, unshuffled, into k runs of neighbouring numbers, the folds. Their sizes differ
    by at most 1, and the larger ones come first. Pair i has fold i as `validation`, and all the
    other row numbers as `training`. Both are 1-D and in increasing order.

    Raise ValueError unless 2 <= k <= n.

    >>> [[np.array(rows).tolist() for rows in pair] for pair in k_folds(5, 2)]
    [[[3, 4], [0, 1, 2]], [[0, 1, 2], [3, 4]]]
    """
    ### BEGIN SOLUTION
    # array_split gives the spare rows to the first folds, and each fold is held out once.
    if not 2 <= k <= n:
        raise ValueError("k must be from 2 to n")
    rows = np.arange(n)
    return [(np.delete(rows, fold), fold) for fold in np.array_split(rows, k)]
    ### END SOLUTION


@inputs(lambda rng: (*_regression(rng, 12), int(rng.choice([3, 4, 6]))))
def cross_validate(X: Array, y: Array, lam: float, k: int) -> float:
    """Return ridge regression's error on rows that it was not fitted to.

    For each pair of k_folds(N, k), fit_ridge with this lam on the training rows, and take the
    mean squared error of its predictions on the validation rows, with no penalty added. Return
    the mean of these k errors, each counting equally. lam > 0, and 2 <= k <= N.

    >>> X, y = np.array([[0], [2], [4], [6]]), np.array([0, 2, 4, 6])
    >>> round(float(cross_validate(X, y, 1, 2)), 4)
    4.25
    """
    ### BEGIN SOLUTION
    # Each fold is judged by a model that never saw it, and by its error without the penalty.
    errors = []
    for training, validation in k_folds(len(X), k):
        w, b = fit_ridge(X[training], y[training], lam)
        errors.append(np.mean((X[validation] @ w + b - y[validation]) ** 2))
    return float(np.mean(errors))
    ### END SOLUTION


def precision_recall(truth: Array, scores: Array, threshold: float) -> tuple[float, float]:
    """Return (precision, recall) for flagging each example whose score is `threshold` or more.

    `truth` holds 0s and 1s, with at least one 1, and `scores` has the same shape, (N,).
    Precision is the share of the flagged examples whose truth is 1; if none is flagged, it is 1.
    Recall is the share of the examples whose truth is 1 that are flagged.

    >>> truth, scores = np.array([1, 0, 1, 1, 1]), np.array([0.9, 0.8, 0.4, 0.3, 0.1])
    >>> [float(share) for share in precision_recall(truth, scores, 0.5)]
    [0.5, 0.25]
    """
    ### BEGIN SOLUTION
    # Both share the hits: over all that were flagged, and over all that should have been.
    flagged = scores >= threshold
    hits = truth[flagged].sum()
    precision = hits / flagged.sum() if flagged.any() else 1
    return float(precision), float(hits / truth.sum())
    ### END SOLUTION
