"""Kinds of learning: supervised, unsupervised, semi-supervised and by reinforcement.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64. A number may be an int or a float. A data matrix has
  one example a row. Labels are int64; those that you return may be whole floats.
- Distances are Euclidean. No test depends on a choice between equal distances.
- Leave the arguments unchanged, except `rng`.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Degenerate input (constant, singular, tied) comes only as small whole numbers.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/learning.md

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def train_test_split(
    X: Array, y: Array, n_test: int, rng: np.random.Generator
) -> tuple[Array, Array, Array, Array]:
    """Return (X_train, X_test, y_train, y_test), with n_test random rows held out for testing.

    X has shape (N, D), y has shape (N,), and 0 <= n_test <= N. Every row goes to exactly one
    part, with its label, and every set of n_test rows is equally likely to be held out. The order
    within a part is up to you. An empty part may be any empty list or array.

    Use any method of `rng`, and no other source of randomness: the same seed must give the same
    split.

    >>> X, y = np.arange(10).reshape(5, 2), np.arange(5)
    >>> [np.shape(part) for part in train_test_split(X, y, 2, np.random.default_rng(0))]
    [(3, 2), (2, 2), (3,), (2,)]
    """
    # TODO
    raise NotImplementedError


def accuracy(truth: Array, predicted: Array) -> float:
    """Return the share of positions, from 0 to 1, at which the two arrays of labels agree.

    Both are 1-D and not empty, and labels are any integers. Raise ValueError if the lengths differ.

    >>> float(accuracy(np.array([0, 1, 2, 2]), np.array([0, 1, 1, 2])))
    0.75
    """
    # TODO
    raise NotImplementedError


def confusion_matrix(truth: Array, predicted: Array, classes: int) -> Array:
    """Return the counts whose entry [i, j] is how many examples of class i were predicted as j.

    `truth` and `predicted` have shape (N,), with N >= 1, and hold labels from 0 to classes - 1.
    The result has shape (classes, classes), even if some class never occurs.

    >>> counts = confusion_matrix(np.array([0, 0, 0, 1]), np.array([0, 1, 1, 1]), 2)
    >>> np.array(counts, dtype=int).tolist()
    [[1, 2], [0, 1]]
    """
    # TODO
    raise NotImplementedError


def knn_predict(X: Array, y: Array, Q: Array, k: int) -> Array:
    """Return, for each row of Q, the commonest label among its k nearest rows of X.

    X has shape (N, D), its labels y have shape (N,), and 1 <= k <= N. Labels are integers from 0
    up, and some may be skipped. Q has shape (M, D), and the result (M,). Each neighbour has one
    vote, and a tied vote goes to the smallest of the tied labels.

    >>> X, y = np.array([[0], [3], [4], [9]]), np.array([0, 1, 1, 0])
    >>> [int(label) for label in knn_predict(X, y, np.array([[1], [8]]), 3)]
    [1, 1]
    """
    # TODO
    raise NotImplementedError


def linear_classify(X: Array, w: Array, b: float) -> Array:
    """Return +1 for each row x of X where the score x . w + b is 0 or more, and -1 elsewhere.

    X has shape (N, D), w has shape (D,), and the result (N,).

    >>> X = np.array([[3, 0], [0, 3], [1, 0]])
    >>> [int(label) for label in linear_classify(X, np.array([1, -1]), -1)]
    [1, -1, 1]
    """
    # TODO
    raise NotImplementedError


def svm_loss(X: Array, y: Array, w: Array, b: float, lam: float) -> tuple[float, Array, float]:
    """Return (loss, dw, db): a support vector machine's loss, and its gradient in w and in b.

        loss = mean over i of max(0, 1 - y[i] * (X[i] . w + b))  +  lam * (w . w)

    X has shape (N, D); y, of shape (N,), holds +1 and -1; and lam >= 0. w and dw have shape (D,),
    and db is a number. The kink, where y[i] * (X[i] . w + b) is exactly 1, is not tested.

    >>> loss, dw, db = svm_loss(np.array([[4], [1]]), np.array([1, -1]), np.array([1]), 0, 0.5)
    >>> float(loss), [float(slope) for slope in dw], float(db)
    (1.5, [1.5], 0.5)
    """
    # TODO
    raise NotImplementedError


def kmeans(X: Array, centers: Array, steps: int) -> tuple[Array, Array]:
    """Return (centers, labels) after exactly `steps` rounds of k-means, where steps >= 0.

    X has shape (N, D), and `centers`, the starting points, (K, D). A round assigns each row of X
    to its nearest center, then moves each center to the mean of its rows. A center with no rows
    stays where it is. The centers keep their order. `labels`, of shape (N,), holds the index of
    each row's nearest center among the FINAL centers.

    >>> centers, labels = kmeans(np.array([[0], [3], [10]]), np.array([[0], [4]]), 1)
    >>> np.array(centers, dtype=float).tolist(), [int(label) for label in labels]
    ([[0.0], [6.5]], [0, 0, 1])
    """
    # TODO
    raise NotImplementedError


def novelty_scores(X: Array, Q: Array, k: int) -> Array:
    """Return, for each row of Q, the mean of its distances to its k nearest rows of X.

    X has shape (N, D), and 1 <= k <= N. Q has shape (M, D), and the result (M,). A row of X that
    equals the row of Q counts like any other, at distance 0.

    >>> X = np.array([[0, 1], [3, 4], [9, 9]])
    >>> np.round(novelty_scores(X, np.array([[0, 0]]), 2), 4).tolist()
    [3.0]
    """
    # TODO
    raise NotImplementedError


def self_train(X: Array, y: Array) -> Array:
    """Return the labels of all rows of X, spreading the known labels one row at a time.

    X has shape (N, D); y and the result have shape (N,). In y, -1 marks an unlabelled row, and
    real labels are integers from 0 up. At least one row is labelled, and perhaps all are.

    Until no row is unlabelled: find the closest pair of an unlabelled and a labelled row, and
    give the first the label of the second. From then on it counts as labelled.

    >>> X = np.array([[0], [2], [5], [9]])
    >>> [int(label) for label in self_train(X, np.array([0, -1, -1, 1]))]
    [0, 0, 0, 1]
    """
    # TODO
    raise NotImplementedError


def value_iteration(P: Array, R: Array, gamma: float) -> tuple[Array, Array]:
    """Return (values, policy): each state's optimal value, and a best action to take there.

    P has shape (S, A, S): P[s, a, s2] is the chance that action a leads from state s to s2. R has
    shape (S, A): R[s, a] is the reward for that action, between -100 and 100. The discount is
    gamma, with 0 <= gamma <= 0.9. The values, of shape (S,), satisfy

        values[s] = max over a of (R[s, a] + gamma * sum over s2 of P[s, a, s2] * values[s2])

    and policy[s], of shape (S,), is any action that reaches the maximum. The values must be within
    the usual tolerance of the exact ones. Take care when you stop: the error that remains can be
    nine times the last change.

    >>> P = np.array([[[1, 0], [0, 1]], [[1, 0], [0, 1]]])  # action a leads to state a
    >>> values, policy = value_iteration(P, np.array([[1, 0], [0, 3]]), 0.5)
    >>> np.round(values, 4).tolist(), [int(action) for action in policy]
    ([3.0, 6.0], [1, 1])
    """
    # TODO
    raise NotImplementedError
