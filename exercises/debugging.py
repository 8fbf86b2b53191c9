"""Debugging: each function here runs, returns something plausible, and has one fault. Mend it.

A docstring says what its function should do, and then quotes the report of someone who used it.
Make the fault show on a small input before you change anything. A small change is enough, though
you may rewrite as much as you like. An exercise counts as not started until its code has changed.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64, and are never empty. Labels are int64. A data
  matrix has one example a row.
- Leave the arguments unchanged, except `rng`.
- `rng` is a numpy.random.Generator, and must be your only source of randomness.
- An answer passes within 1e-6 * max(1, |expected|). Warnings and printing cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/debugging.md

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


def ensemble_error(X: Array, y: Array, models: list[tuple[Array, float]]) -> float:
    """Return the root mean squared error of the average forecast of one or more linear models.

    X has shape (N, D), and y (N,). Each model is a pair (W, b), with W of shape (D, 1), and
    forecasts X @ W + b.

    Report: "However well I train the models, the error stays about as large as the spread of y."

    >>> X, y = np.array([[1.0], [2.0]]), np.array([3.0, 5.0])
    >>> float(ensemble_error(X, y, [(np.array([[1.0]]), 0.0), (np.array([[3.0]]), 4.0)]))
    1.0
    """
    forecasts = [X @ W + b for W, b in models]
    average = np.mean(forecasts, axis=0)
    misses = average - y
    return float(np.sqrt(np.mean(misses**2)))


def centre_groups(X: Array, groups: Array) -> Array:
    """Return X with each row less the mean of the rows in its group.

    X and the result have shape (N, D). `groups` has shape (N,), and any integers may name groups.

    Report: "It is fine on our temperatures. On the visitor counts, the groups are not quite
    centred afterwards."

    >>> centre_groups(np.array([[1], [7], [2]]), np.array([5, 3, 5])).tolist()
    [[-0.5], [0.0], [0.5]]
    """
    centred = np.zeros_like(X)
    for group in np.unique(groups):
        members = groups == group
        centre = X[members].sum(axis=0) / members.sum()
        centred[members] = X[members] - centre
    return centred


def rescale(train: Array, test: Array) -> tuple[Array, Array]:
    """Return both tables, after the shift and scale that make each column of `train` span 0 to 1.

    They have shapes (N, D) and (M, D). A column that is constant in `train` is shifted to 0, and
    is not scaled. `test` stands for data that will arrive later, and gets the same shift and scale.

    Report: "We added some rows to the test set, trained again with the same seed, and got
    different weights."

    >>> train, test = rescale(np.array([[2.0], [6.0]]), np.array([[3.0], [10.0]]))
    >>> train.tolist(), test.tolist()
    ([[0.0], [1.0]], [[0.25], [2.0]])
    """
    rows = np.vstack([train, test])
    low, high = rows.min(axis=0), rows.max(axis=0)
    span = np.where(high > low, high - low, 1)
    scaled = (rows - low) / span
    return scaled[: len(train)], scaled[len(train) :]


def balance(X: Array, y: Array, rng: Generator) -> tuple[Array, Array]:
    """Return a smaller data set (X, y), in which every class is as common as the rarest one was.

    X has shape (N, D), and y (N,). Each class's examples are chosen at random, none of them twice,
    and all that are chosen come in a random order. The same seed gives the same result.

    Report: "The classes are even now, but every model that I train on them is no better than
    chance."

    >>> X, y = np.array([[0], [10], [10], [20], [20]]), np.array([0, 1, 1, 2, 2])
    >>> X, y = balance(X, y, np.random.default_rng(1))
    >>> sorted(y.tolist()), (X[:, 0] - 10 * y).tolist()
    ([0, 1, 2], [0, 0, 0])
    """
    labels, counts = np.unique(y, return_counts=True)
    members = [np.flatnonzero(y == label) for label in labels]
    chosen = np.concatenate([rng.choice(m, counts.min(), replace=False) for m in members])
    return rng.permutation(X[chosen]), rng.permutation(y[chosen])


def mix_experts(X: Array, gate: Array, experts: Array) -> Array:
    """Return a forecast for each row of X, as a weighted mean of what E experts say about it.

    X has shape (N, D), `gate` and `experts` (D, E), and the result (N,). The experts' opinions are
    X @ experts. Their weights are in proportion to the exponentials of the scores X @ gate, which
    may be as large as 1,000 either way.

    Report: "It did well in training, with batches of 8 and 8 experts. In service, its forecasts
    are far too large."

    >>> X, experts = np.array([[1.0]]), np.array([[2.0, 6.0]])
    >>> np.round(mix_experts(X, np.zeros((1, 2)), experts), 6).tolist()
    [4.0]
    """
    scores, opinions = X @ gate, X @ experts
    log_totals = np.logaddexp.reduce(scores, axis=0, keepdims=True)
    weights = np.exp(scores - log_totals)
    return np.asarray(np.sum(weights * opinions, axis=1))


def fit_in_pieces(X: Array, y: Array, size: int, rate: float, steps: int) -> Array:
    """Return the weights w after `steps` steps of gradient descent from zeros, with steps >= 0.

    X has shape (N, D), y (N,), and w (D,). The loss is the mean of log(cosh(X @ w - y)), and the
    slope of log(cosh(r)) is tanh(r). Each step subtracts `rate` times the gradient of that loss.
    To save memory, the rows are read `size` at a time, which must not change the result.

    Report: "The loss falls quickly, and then rises and falls for ever. A smaller rate only makes
    the waves slower."

    >>> X, y = np.array([[1.0], [1.0]]), np.array([50.0, 60.0])
    >>> np.round(fit_in_pieces(X, y, 1, 0.5, 3), 6).tolist()
    [1.5]
    """
    w, gradient = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    for _ in range(steps):
        for start in range(0, len(X), size):
            piece = slice(start, start + size)
            gradient += np.tanh(X[piece] @ w - y[piece]) @ X[piece] / len(X)
        w -= rate * gradient
    return w


class _Network:
    """Two dense layers without biases, with a ReLU and dropout between them."""

    def __init__(self, W1: Array, W2: Array, rate: float, rng: Generator) -> None:
        self.W1, self.W2, self.rate, self.rng = W1, W2, rate, rng
        self.training = True

    def __call__(self, X: Array) -> Array:
        hidden = (X @ self.W1).clip(0)
        if self.training:
            hidden = hidden * self.rng.binomial(1, 1 - self.rate, hidden.shape) / (1 - self.rate)
        return np.asarray(hidden @ self.W2)


def validation_errors(
    X: Array, y: Array, checkpoints: list[tuple[Array, Array]], rate: float, rng: Generator
) -> Array:
    """Return the mean absolute error that each saved network would make in service.

    X has shape (N, D), and y (N,). Each of one or more checkpoints is the (W1, W2) of a _Network,
    with shapes (D, H) and (H,). It was trained with dropout at this `rate`, where 0 <= rate < 1.

    Report: "The networks do better in service than this says, and we cannot agree on which is
    the best."

    >>> X, y = np.array([[1.0], [2.0]]), np.array([3.0, 5.0])
    >>> saved = [(np.array([[1.0]]), np.array([3.0]))]
    >>> validation_errors(X, y, saved, 0.5, np.random.default_rng(0)).tolist()
    [0.5]
    """
    errors = []
    for W1, W2 in checkpoints:
        network = _Network(W1, W2, rate, rng)
        network.train = False
        errors.append(np.mean(np.abs(network(X) - y)))
    return np.array(errors)


def forecast_series(x: Array, decay: float) -> Array:
    """Return, for each day of the series x, the forecast that was made for it the evening before.

    x and the result have shape (T,), with T <= 100. A forecast is a weighted mean of all the values
    that are known by then. The latest has weight 1, the one before it `decay`, the next decay^2,
    and so on, where 0.1 <= decay <= 1. When nothing is known yet, the forecast is 0.

    Report: "On past prices it is wonderful, and the lower the decay, the better. We have lost
    money with it every week."

    >>> np.round(forecast_series(np.array([3.0, 6.0, 9.0]), 0.5), 6).tolist()
    [0.0, 3.0, 5.0]
    """
    days = np.arange(len(x))
    ages = days[:, None] - days
    known = ages >= 0
    weights = known * decay ** np.abs(ages)
    totals = weights.sum(axis=1)
    return np.asarray(weights @ x / np.where(totals > 0, totals, 1))
