import numpy as np

from autograder.testing import close, formula, gives, student
from tests.support.training import labelled_data, regression_data

SLOPE = formula("np.cos(x) + x / 2 + np.sum(x) / 5")
STARTS = [np.array([1.7, -0.6]), np.array([-2.3, 0.4, 3.1]), np.array([0.9, 2.6])]
TRUTH = np.array([1, 0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1])
SCORES = np.array([0.91, 0.84, 0.77, 0.66, 0.62, 0.57, 0.44, 0.38, 0.33, 0.21, 0.17, 0.12, 0.05])


def costs(score, label, want):
    """Whether an example with this score has the right loss."""
    arguments = np.array([[score]]), np.array([label]), np.ones(1), 0.0, 0.0
    return gives(want, lambda: student.logistic_loss(*arguments)[0])


def batches(n, size, rng):
    found = student.minibatches(n, size, np.random.default_rng(rng))
    return [sorted(int(row) for row in batch) for batch in found]


def sharing():
    """Name what is wrong with the way that the rows are shared out."""
    first, rows = batches(36, 6, 1), list(range(36))
    drawn = sum(first, [])
    if sorted(drawn) != rows:
        return "counts from 1" if sorted(drawn) == [row + 1 for row in rows] else "repeats rows"
    if first != batches(36, 6, 1):
        return "ignores the seed"
    if drawn == rows:
        return "not shuffled"
    if sum(sorted(first), []) == rows:
        return "neighbours stay together"
    return "ignores the seed" if first == batches(36, 6, 2) else "right"


def epoch(seed, *rows, rate=0.45):
    data = labelled_data(seed, sum(map(len, rows)), 2)
    return student.sgd_epoch(*data, rate, [np.array(batch) for batch in rows])


def same_from_integers(call):
    """Whether call(start) is the same for integers as for the equal floats."""
    return lambda: gives(call(np.array([3.0, -1.0])), call, np.array([3, -1]))


def adam_uses(*settings):
    usual = student.adam(SLOPE, STARTS[0], 0.3, 4)
    return not close(student.adam(SLOPE, STARTS[0], 0.3, 4, *settings), usual)


PROBES = {
    "fit_ridge": [
        lambda: student.fit_ridge(*regression_data(1, 5, 2)),
        lambda: student.fit_ridge(*regression_data(2, 7, 3)),
        lambda: student.fit_ridge(*regression_data(3, 4, 2)),
    ],
    "logistic_loss": [
        lambda: student.logistic_loss(*labelled_data(1, 5, 2), 0.35),
        lambda: student.logistic_loss(*labelled_data(2, 3, 3), 0.8),
        lambda: student.logistic_loss(*labelled_data(3, 6, 2), 0.15),
        lambda: costs(900.0, 0, 900) and costs(-900.0, 1, 900) and costs(900.0, 1, 0),
        lambda: costs(2.0, 0, 2.126928011) and costs(-2.0, 1, 2.126928011),
    ],
    "fit_logistic": [
        lambda: student.fit_logistic(*labelled_data(1, 5, 2)[:2], 0.35, 0.6, 3),
        lambda: student.fit_logistic(*labelled_data(2, 7, 3)[:2], 0.2, 0.45, 4),
        lambda: student.fit_logistic(*labelled_data(3, 3, 2)[:2], 0.15, 0.8, 2),
    ],
    "minibatches": [
        lambda: [len(batch) for batch in batches(11, 4, 0)],
        lambda: [len(batch) for batch in batches(10, 2, 0)],
        lambda: [len(batch) for batch in batches(13, 5, 0)],
        sharing,
    ],
    "sgd_epoch": [
        lambda: epoch(1, [4, 1], [0, 5], [3, 2]),
        lambda: epoch(2, [2, 5, 0], [3, 1, 4], rate=0.7),
        lambda: epoch(3, [3, 0], [1, 2], rate=0.25),
        lambda: epoch(4, [3, 0, 4], [1, 2]),
    ],
    "momentum_descent": [
        lambda: student.momentum_descent(SLOPE, STARTS[0], 0.15, 0.8, 3),
        lambda: student.momentum_descent(SLOPE, STARTS[1], 0.25, 0.6, 4),
        lambda: student.momentum_descent(SLOPE, STARTS[2], 0.1, 0.35, 5),
        same_from_integers(lambda start: student.momentum_descent(SLOPE, start, 0.15, 0.8, 3)),
    ],
    "adam": [
        lambda: student.adam(SLOPE, STARTS[0], 0.3, 3),
        lambda: student.adam(SLOPE, STARTS[1], 0.15, 4),
        lambda: student.adam(SLOPE, STARTS[2], 0.45, 5),
        lambda: student.adam(SLOPE, STARTS[0], 0.3, 3, 0.9, 0.999, 0.4),
        lambda: adam_uses(0.6, 0.7),
        same_from_integers(lambda start: student.adam(SLOPE, start, 0.15, 3)),
    ],
    "k_folds": [
        lambda: student.k_folds(6, 3),
        lambda: student.k_folds(12, 4),
        lambda: student.k_folds(8, 3),
        lambda: student.k_folds(10, 4),
        lambda: gives([([1], [0]), ([0], [1])], student.k_folds, 2, 2),
        lambda: student.k_folds(3, 4),
        lambda: student.k_folds(3, 1),
    ],
    "cross_validate": [
        lambda: student.cross_validate(*regression_data(1, 9, 2), 3),
        lambda: student.cross_validate(*regression_data(2, 8, 2), 4),
        lambda: student.cross_validate(*regression_data(3, 12, 3), 3),
        lambda: student.cross_validate(*regression_data(4, 8, 2), 3),
    ],
    "precision_recall": [
        lambda: student.precision_recall(TRUTH, SCORES, 0.7),
        lambda: student.precision_recall(TRUTH, SCORES, 0.6),
        lambda: student.precision_recall(TRUTH, SCORES, 0.3),
        lambda: student.precision_recall(TRUTH, SCORES, 0.66),
        lambda: gives((1, 0), student.precision_recall, TRUTH, SCORES, 0.95),
    ],
}
