import numpy as np

from autograder.testing import gives, student

VALUES = np.array([2.5, -1.0, 7.0])
P = np.array([0.2, 0.45, 0.35])
Q = np.array([0.6, 0.15, 0.25])
R = np.array([0.1, 0.25, 0.6, 0.05])
SQUARE = np.array([[0.05, 0.2, 0.1], [0.15, 0.02, 0.08], [0.12, 0.03, 0.25]])
HALVES = np.array([0.5, 0.5])
CERTAIN = np.array([1.0, 0.0])
# Sums and products of these are exact, so that only the probes of tolerance depend on it.
EXACT = np.outer([0.5, 0.125, 0.375], [0.25, 0.625, 0.125])
CORNER = np.outer([0, 1, -1], [0, 1, -1])
EVERYWHERE = np.outer([1, -0.5, -0.5], [1, -0.5, -0.5])


def moment_probes(function, on_lists):
    return [
        lambda: function(VALUES, P),
        lambda: function(-2 * VALUES, Q),
        lambda: function(np.array([4.0, 9.5, 1.0, -3.0]), R),
        lambda: gives(on_lists, function, [1.0, 9.0], [0.75, 0.25]),
    ]


PROBES = {
    "is_pmf": [
        lambda: student.is_pmf(np.array([0.125, 0.5, 0.375])),
        lambda: student.is_pmf(np.array([0.25, 0.5, 0.5])),
        lambda: student.is_pmf(np.array([0.25, 0.5])),
        lambda: student.is_pmf(np.array([0.75, -0.25, 0.5])),
        lambda: student.is_pmf(np.array([0.75, 0.0, 0.25])),
        lambda: student.is_pmf(np.array([0.75, 0.25 + 2e-10])),
        lambda: student.is_pmf(np.array([0.75, 0.25 + 5e-9])),
        lambda: student.is_pmf(np.array([0.75, -(2.0**-45), 0.25 + 2.0**-45])),
        lambda: gives(True, student.is_pmf, [0.25, 0.75]),
    ],
    "expectation": moment_probes(student.expectation, 3),
    "pmf_variance": moment_probes(student.pmf_variance, 12),
    "marginals": [
        lambda: student.marginals(SQUARE),
        lambda: student.marginals(R.reshape(2, 2)),
        lambda: student.marginals(EXACT),
        lambda: gives(
            ([0.3, 0.7], [0.35, 0.2, 0.45]),
            student.marginals,
            np.array([[0.1, 0.15, 0.05], [0.25, 0.05, 0.4]]),
        ),
    ],
    "conditional": [
        lambda: student.conditional(SQUARE, 0),
        lambda: student.conditional(SQUARE, 2),
        lambda: student.conditional(R.reshape(2, 2), 1),
        lambda: student.conditional(np.array([[0.2, 0.1, 0], [0.3, 0.4, 0], [0, 0, 0]]), 2),
        lambda: gives([0, 1], student.conditional, np.array([[0.3, 0.0], [0.5, 0.2]]), 1),
        lambda: gives([0, 1], student.conditional, np.array([[0, 0], [0, 1]]), 1),
        lambda: gives([0, 1], student.conditional, np.array([[0.0, 0.0], [0.0, 1.0]]), 1),
    ],
    "are_independent": [
        lambda: student.are_independent(EXACT),
        lambda: student.are_independent(SQUARE),
        lambda: student.are_independent(np.outer([0.25, 0.75], [0.25, 0.75])),
        lambda: student.are_independent(EXACT + CORNER / 128),
        lambda: student.are_independent(EXACT + EVERYWHERE * 2e-11),
        lambda: student.are_independent(EXACT + EVERYWHERE * 6e-9),
        lambda: student.are_independent(EXACT - EVERYWHERE * 1.6e-9),
    ],
    "entropy": [
        lambda: student.entropy(P),
        lambda: student.entropy(Q),
        lambda: student.entropy(R),
        lambda: gives(0.562335145, student.entropy, np.array([0.25, 0.0, 0.75])),
        lambda: gives(0.562335145, student.entropy, [0.25, 0.75]),
    ],
    "kl_divergence": [
        lambda: student.kl_divergence(P, Q),
        lambda: student.kl_divergence(Q, P),
        lambda: student.kl_divergence(R, np.array([0.3, 0.2, 0.1, 0.4])),
        lambda: gives(np.log(2), student.kl_divergence, CERTAIN, HALVES),
        lambda: gives(np.inf, student.kl_divergence, HALVES, CERTAIN),
        lambda: gives(
            0.510825624, student.kl_divergence, np.array([0.5, 0, 0.5]), np.array([0.9, 0, 0.1])
        ),
        lambda: gives(0.510825624, student.kl_divergence, [0.5, 0.5], [0.9, 0.1]),
    ],
}
