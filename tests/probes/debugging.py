import numpy as np

from autograder.testing import gives, student
from tests.support.debugging import draws, ensemble, grouped, numbered, saved, tables

LABELS = [0] * 70 + [1] * 50


def after_balancing(seed):
    """Whether the classes are even, whether the examples are whole, and whether they are mixed."""
    X, y = numbered(LABELS)
    rows, labels = map(np.asarray, student.balance(X, y, np.random.default_rng(seed)))
    is_whole = (y[rows[:, 0].astype(int)] == labels).all()
    return len(labels) == 2 * labels.sum() == 100, is_whole, 0 < labels[:50].sum() < 50


def seed_matters():
    first, second = (student.balance(*numbered(LABELS), np.random.default_rng(n)) for n in (1, 2))
    return not np.array_equal(first[0], second[0])


def errors(seed, rate):
    X, y, checkpoints = saved(seed, 4, 2, 5, 2)
    forwards, backwards = (
        student.validation_errors(X[rows], y[rows], checkpoints, rate, np.random.default_rng(seed))
        for rows in ([0, 1, 2, 3], [3, 2, 1, 0])
    )
    # Dropout that is left on looks the same here, however its draws are made or seeded.
    return forwards if np.allclose(forwards, backwards) else "depends on the order"


def pair(start):
    return np.array([[start], [start + 2]]), np.array([0, 0])


def scored(score):
    return np.ones((1, 1)), np.full((1, 2), score), np.array([[1.0, 3.0]])


PROBES = {
    "ensemble_error": [
        lambda n=n: student.ensemble_error(*ensemble(n, n, 2, 2)) for n in (3, 4, 5)
    ],
    "centre_groups": [
        *(lambda n=n: student.centre_groups(*grouped(n, n, 2)) for n in (5, 6, 7)),
        lambda: gives([[-1], [1]], student.centre_groups, *pair(11)),
        lambda: gives([[-1], [1]], student.centre_groups, *pair(10**8 + 1)),
    ],
    "rescale": [
        *(lambda n=n: student.rescale(*tables(n, n, 3, 2)) for n in (3, 4, 5)),
        lambda: gives(([[0], [0]], [[3]]), student.rescale, np.ones((2, 1)), np.array([[4.0]])),
    ],
    "balance": [lambda: after_balancing(1), lambda: after_balancing(2), seed_matters],
    "mix_experts": [
        *(lambda n=n: student.mix_experts(*draws(n, (n, 2), (2, 3), (2, 3))) for n in (2, 3, 4)),
        lambda: gives([2], student.mix_experts, *scored(9.0)),
        lambda: gives([2], student.mix_experts, *scored(900.0)),
    ],
    "fit_in_pieces": [
        lambda n=n: student.fit_in_pieces(*draws(n, (6, 2), 6), 2, 0.25, n) for n in (2, 3, 4)
    ],
    "validation_errors": [lambda: errors(1, 0.5), lambda: errors(2, 0.2), lambda: errors(3, 0.6)],
    "forecast_series": [lambda n=n: student.forecast_series(*draws(n, n), 0.7) for n in (4, 5, 6)],
}
