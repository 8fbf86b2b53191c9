import numpy as np

from autograder.testing import gives, student

ODD = np.array([6.5, -1.25, 9.0, 2.5, 3.75])
EVEN = np.array([8.0, 1.5, 13.25, 4.25, -2.0, 5.5])
REPEATS = np.array([9.5, 2.25, 7.0, 2.25, 12.0, 2.25, 4.5])
FALLING = np.array([1.0, 7.5, -3.0, 2.25, 6.0])
RISING = np.array([3.5, 2.0, 8.0, 6.25, -1.0, 1.5])
CONSTANT = np.full(4, 2.0)
FAR_FROM_ZERO = 1e8 + np.array([0.1, 1.1, 2.1, 3.1])


def spread_probes(function, of_one_and_five, far_from_zero):
    return [
        lambda: function(ODD),
        lambda: function(EVEN),
        lambda: function(REPEATS),
        lambda: function(ODD, ddof=1),
        lambda: function(EVEN, ddof=2),
        lambda: function(np.array([2.5]), ddof=1),
        lambda: gives(of_one_and_five, function, [1.0, 5.0]),
        lambda: gives(far_from_zero, function, FAR_FROM_ZERO),
    ]


def shape_probes(function):
    return [
        lambda: function(ODD),
        lambda: function(EVEN),
        lambda: function(REPEATS),
        lambda: function(CONSTANT),
    ]


PROBES = {
    "mean": [
        lambda: student.mean(ODD),
        lambda: student.mean(EVEN),
        lambda: student.mean(REPEATS),
        lambda: student.mean(np.array([])),
        lambda: gives(3.25, student.mean, [1.0, 2.0, 6.0, 4.0]),
    ],
    "median": [
        lambda: student.median(ODD),
        lambda: student.median(EVEN),
        lambda: student.median(REPEATS),
        lambda: student.median(np.array([])),
        lambda: gives(3, student.median, [7.0, 1.0, 3.0]),
    ],
    "variance": [
        *spread_probes(student.variance, 4, 1.25),
        lambda: student.variance(np.array([2.5, 4.0]), ddof=3),
    ],
    "std": spread_probes(student.std, 2, 1.118033989),
    "skewness": shape_probes(student.skewness),
    "kurtosis": shape_probes(student.kurtosis),
    "covariance": [
        lambda: student.covariance(ODD, FALLING),
        lambda: student.covariance(EVEN, RISING),
        lambda: student.covariance(ODD, REPEATS[:5], ddof=1),
        lambda: student.covariance(EVEN, RISING, ddof=2),
        lambda: student.covariance(ODD, RISING),
        lambda: student.covariance(ODD, np.array([2.5])),
    ],
    "correlation": [
        lambda: student.correlation(ODD, FALLING),
        lambda: student.correlation(EVEN, RISING),
        lambda: student.correlation(ODD, REPEATS[:5]),
        lambda: student.correlation(CONSTANT, ODD[:4]),
        lambda: student.correlation(ODD[:4], CONSTANT),
    ],
    "standardize": [
        lambda: student.standardize(np.column_stack([ODD, FALLING])),
        lambda: student.standardize(EVEN.reshape(3, 2)),
        lambda: student.standardize(np.column_stack([ODD, FALLING, REPEATS[:5]])[:3]),
        lambda: gives([[-1, 0], [1, 0]], student.standardize, np.array([[1.0, 4.0], [7.0, 4.0]])),
        lambda: gives(
            [[-0.5]] * 4 + [[2]], student.standardize, np.array([[1], [1], [1], [1], [9]])
        ),
        lambda: gives(
            [[-0.5]] * 4 + [[2]], student.standardize, np.array([[1.0], [1], [1], [1], [9]])
        ),
    ],
}
