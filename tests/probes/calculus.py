import numpy as np

from autograder.testing import close, formula, gives, student

CURVE = formula("np.exp(x / 2) + x**3 / 5")
FALLING = formula("np.cos(x) - x**2 / 3")
BELL = formula("np.exp(-(x - 1)**2) / np.sqrt(np.pi)")
FIELD = formula("x[0]**3 * x[1] + np.sin(x[1] * x[2]) + x[2]**3 * x[0]")
SWIRL = formula("np.array([x[0]**3 * x[1], np.sin(x[0]) + x[1]**3 * x[0]])")
POINT = np.array([1.3, -0.7, 2.1])
OTHER = np.array([-0.6, 1.9, 0.8])


def difference_probes(function, steep, default):
    return [
        lambda: function(CURVE, 1.3, 0.4),
        lambda: function(CURVE, -2.2, 0.7),
        lambda: function(FALLING, 0.9, 0.3),
        lambda: close(function(formula(steep), 0.0), function(formula(steep), 0.0, default)),
    ]


def counts_its_intervals():
    """Whether the area is right for widths that floating point cannot hold exactly."""
    cases = [(0, 1, 10), (0, 1, 6), (0.1, 0.4, 3), (1, 1.3, 3), (0, 1, 49), (1, 2, 10)]
    return all(
        gives(b**2 - a**2, student.trapezoid, formula("2 * x"), float(a), float(b), n)
        for a, b, n in cases
    )


PROBES = {
    "rate_of_change": [
        lambda: student.rate_of_change(CURVE, 0.7, 2.4),
        lambda: student.rate_of_change(CURVE, -1.9, 0.8),
        lambda: student.rate_of_change(FALLING, 0.4, 1.7),
        lambda: student.rate_of_change(FALLING, 1.2, 3.5),
        lambda: student.rate_of_change(CURVE, 2.6, 0.3),
        lambda: student.rate_of_change(CURVE, 2.0, 2.0),
    ],
    "forward_difference": difference_probes(student.forward_difference, "1e6 * x**2", 1e-6),
    "central_difference": difference_probes(student.central_difference, "1e10 * x**3", 1e-5),
    "second_derivative": difference_probes(student.second_derivative, "1e8 * x**4", 1e-4),
    "chain_rule": [
        lambda: student.chain_rule(FALLING, formula("x**3"), formula("3 * x**2"), 1.3),
        lambda: student.chain_rule(CURVE, formula("np.sin(x)"), formula("np.cos(x)"), 2.2),
        lambda: student.chain_rule(CURVE, formula("x**2 + 1"), formula("2 * x"), -0.7),
    ],
    "trapezoid": [
        lambda: student.trapezoid(CURVE, 0.5, 2.5, 4),
        lambda: student.trapezoid(CURVE, -1.0, 2.75, 5),
        lambda: student.trapezoid(FALLING, -0.25, 2.0, 3),
        lambda: gives(4, student.trapezoid, formula("2 * x"), 0.0, 2.0, 64),
        counts_its_intervals,
        lambda: gives(-4, student.trapezoid, formula("2 * x"), 2.0, 0.0, 4),
    ],
    "continuous_expectation": [
        lambda: student.continuous_expectation(BELL, 0.5, 2.5, 4),
        lambda: student.continuous_expectation(BELL, -1.0, 2.75, 5),
        lambda: student.continuous_expectation(BELL, -0.25, 2.0, 3),
    ],
    "partial_derivative": [
        lambda: student.partial_derivative(FIELD, POINT, 0, 0.4),
        lambda: student.partial_derivative(FIELD, POINT, 1, 0.7),
        lambda: student.partial_derivative(FIELD, OTHER, 2, 0.3),
        lambda: gives(
            12.09, student.partial_derivative, formula("x[1]**3"), np.array([1, 2]), 1, 0.3
        ),
        lambda: gives(
            12.09, student.partial_derivative, formula("x[1]**3"), np.array([1.0, 2.0]), 1, 0.3
        ),
    ],
    "gradient": [
        lambda: student.gradient(FIELD, POINT, 0.4),
        lambda: student.gradient(FIELD, OTHER, 0.7),
        lambda: student.gradient(FIELD, POINT + OTHER, 0.3),
        lambda: gives(
            [0.75, 0.5], student.gradient, formula("x[0] * x[1] / 4"), np.array([2, 3]), 0.3
        ),
        lambda: gives(
            [0.75, 0.5], student.gradient, formula("x[0] * x[1] / 4"), np.array([2.0, 3.0]), 0.3
        ),
    ],
    "jacobian": [
        lambda: student.jacobian(SWIRL, POINT[:2], 0.4),
        lambda: student.jacobian(SWIRL, POINT[1:], 0.7),
        lambda: student.jacobian(SWIRL, OTHER[1:], 0.3),
        lambda: gives(np.eye(2) / 4, student.jacobian, formula("x / 4"), np.array([2, 3]), 0.3),
        lambda: (
            gives(np.eye(2, 3), student.jacobian, formula("x[:2]"), POINT, 0.3)
            and gives(
                np.eye(2)[[0, 1, 1]], student.jacobian, formula("x[[0, 1, 1]]"), POINT[:2], 0.3
            )
        ),
        lambda: gives(np.eye(1, 3), student.jacobian, formula("x[:1]"), POINT, 0.3),
        lambda: gives(np.eye(2) / 4, student.jacobian, formula("x / 4"), np.array([2.0, 3.0]), 0.3),
    ],
}
