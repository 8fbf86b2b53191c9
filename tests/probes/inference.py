import numpy as np

from autograder.testing import gives, roughly, student
from tests.support.inference import counts, die, forecasts, sample, scored

NINE = np.sqrt([2, 170, 3, 11, 47, 5, 23, 7, 401])
COLUMNS = np.array([[1.0, 9.5], [2.5, 1.0], [4.0, 7.0], [5.0, 2.0], [7.5, 3.5], [9.0, 8.0]])


def ranks(x, level):
    """Where each end of the interval comes among the values of x, or -1 if it is none of them."""
    ends = student.bootstrap_interval(x, level, 2500, np.random.default_rng(0))
    return [next((i for i, v in enumerate(np.sort(x)) if abs(v - end) < 1e-9), -1) for end in ends]


def p_value(a, b, rounds):
    return student.permutation_test(np.array(a), np.array(b), rounds, np.random.default_rng(0))


def calibration(truth, p, bins):
    return student.calibration_error(np.array(truth), np.array(p), bins)


def split(X, y):
    return student.best_split(np.array(X), np.array(y))


PROBES = {
    "standard_error": [
        lambda: student.standard_error(sample(1, 4)),
        lambda: student.standard_error(sample(2, 7)),
        lambda: student.standard_error(sample(3, 5)),
        lambda: student.standard_error(np.array([2.5])),
    ],
    "clt_probability": [
        lambda: student.clt_probability(np.array([1, 2, 6]), np.array([0.5, 0.3, 0.2]), 5, 2.9),
        lambda: student.clt_probability(np.array([-1, 3]), np.array([0.35, 0.65]), 9, 1.2),
        lambda: student.clt_probability(*die(3, 4), 2, 3.5),
    ],
    "bootstrap_interval": [
        lambda: ranks(NINE, 0.8),
        lambda: ranks(NINE, 0.5),
        lambda: ranks(NINE[:5], 0.6),
    ],
    "permutation_test": [
        lambda: roughly(p_value([1.0, 2.0, 4.0], [3.0, 5.0, 6.0], 1500), 0.08),
        lambda: roughly(p_value([3.0, 5.0, 6.0], [1.0, 2.0, 4.0], 1500), 0.08),
        lambda: roughly(p_value([9.0], [0.0, 1.0, 2.5], 1500), 0.08),
        lambda: roughly(p_value([0.0], [1.0], 1500), 0.08),
        lambda: p_value(range(100, 130), range(30), 9),
        lambda: p_value([2.0, 2.0], [2.0, 2.0], 9),
    ],
    "roc_curve": [
        lambda: student.roc_curve(*scored(1, 5)),
        lambda: student.roc_curve(*scored(2, 6)),
        lambda: student.roc_curve(*scored(3, 7)),
        lambda: len(student.roc_curve(*scored(3, 7, 3))[0]),
    ],
    "auc": [
        lambda: student.auc(*scored(1, 9)),
        lambda: student.auc(np.array([1, 0, 0, 1, 0]), np.array([0.1, 0.3, 0.9, 0.7, 0.8])),
        lambda: student.auc(np.array([1, 0, 0, 1, 0]), np.array([0.4, 0.3, 0.6, 0.7, 0.2])),
        lambda: student.auc(np.array([1, 0, 0, 1, 0]), np.array([0.4, 0.4, 0.6, 0.7, 0.2])),
    ],
    "calibration_error": [
        lambda: student.calibration_error(*forecasts(1, 15), 2),
        lambda: student.calibration_error(*forecasts(2, 20), 3),
        lambda: calibration([1, 0, 0, 1, 0], [0.15, 0.3, 0.7, 0.85, 0.9], 2),
        lambda: gives(0.25, calibration, [0, 1], [0.2, 0.7], 4),
        lambda: gives(0.3, calibration, [0, 1, 0], [0.1, 0.8, 1.0], 2),
        lambda: gives(0.1, calibration, [0, 1, 0], [0.1, 0.5, 0.7], 2),
    ],
    "mutual_information": [
        lambda: student.mutual_information(counts(1, 2, 3)),
        lambda: student.mutual_information(counts(2, 3, 3)),
        lambda: student.mutual_information(counts(3, 4, 2)),
        lambda: gives(np.log(2), student.mutual_information, np.array([[3, 0], [0, 3]])),
    ],
    "best_split": [
        lambda: split(COLUMNS, [1, 0, 1, 0, 0, 1]),
        lambda: split(COLUMNS, [0, 0, 1, 1, 1, 1]),
        lambda: split([[4.0], [1.0], [8.0], [2.0], [6.0], [9.0], [3.0]], [1, 0, 1, 0, 0, 1, 0]),
        lambda: gives((0, 1.5, 0), split, [[1.0], [2.0]], [1, 1]),
    ],
}
