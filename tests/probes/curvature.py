import numpy as np

from autograder.testing import close, formula, gives, student
from tests.support.curvature import constrained, definite, draws, landscape, regression, slope

CURVED = formula("np.cos(x[0] + 2 * x[-1]) + x[0] ** 2 * x[-1] ** 2")
CUBIC, SQUARE, ONE = formula("x[0] ** 2 * x[1]"), formula("x[0] ** 2"), np.array([1.0])


def convex(A):
    return bool(student.is_convex(np.array(A, dtype=float)))


def same_for_integers():
    grad, hess, _ = landscape(1, 2)
    want = student.newton(grad, hess, np.array([2.0, -1.0]), 2)
    return gives(want, student.newton, grad, hess, np.array([2, -1]), 2)


def hessian_of_integers():
    def at(x):
        return student.hessian(CUBIC, np.array(x), 0.25)

    return gives(at([3.0, 5.0]), at, [3, 5])


PROBES = {
    "hessian": [
        lambda: student.hessian(CURVED, *draws(1, 2), 0.3),
        lambda: student.hessian(CURVED, *draws(2, 3), 0.2),
        lambda: student.hessian(CUBIC, np.array([1.5, -0.7]), 0.1),
        hessian_of_integers,
    ],
    "is_convex": [
        lambda: convex([[3, 1], [1, 2]]),
        lambda: convex([[3, -1], [-1, 2]]),
        lambda: convex([[1, 3], [3, 2]]),
        lambda: convex([[-3, 1], [1, -2]]),
        lambda: convex([[1, 5], [0, 2]]),
        lambda: convex([[1, 0], [5, 2]]),
        lambda: convex([[2, 0], [0, 0]]),
        lambda: convex([[1, 3, 3], [3, 1, 3], [3, 3, 1]]),
    ],
    "newton": [
        lambda: student.newton(*landscape(1, 2), 1),
        lambda: student.newton(*landscape(2, 3), 2),
        lambda: student.newton(*landscape(3, 2), 3),
        same_for_integers,
    ],
    "best_rate": [
        lambda: student.best_rate(definite(1, 2)),
        lambda: student.best_rate(definite(2, 3)),
        lambda: student.best_rate(definite(3, 4)),
        lambda: student.best_rate(np.diag([2.0, 0.0])),
    ],
    "line_search": [
        lambda: student.line_search(*slope(1, 2, 2), 0.6, 0.7),
        lambda: student.line_search(*slope(2, 3, 1), 0.3, 0.4),
        lambda: student.line_search(*slope(3, 2, 0.1), 0.8, 0.6),
        lambda: student.line_search(SQUARE, ONE, 2 * ONE, -0.5 * ONE, 0.2, 0.5),
        lambda: close(student.line_search(SQUARE, ONE, 2 * ONE, -ONE, 0.5, 0.5), 1),
    ],
    "constrained_minimum": [
        lambda: student.constrained_minimum(*constrained(1, 2)),
        lambda: student.constrained_minimum(*constrained(2, 3)),
        lambda: student.constrained_minimum(*constrained(3, 4)),
    ],
    "soft_threshold": [
        lambda: student.soft_threshold(np.array([2.5, -0.4, -3.1, 0.9]), 1.2),
        lambda: student.soft_threshold(np.array([-1.7, 0.2, 4.4]), 0.6),
        lambda: student.soft_threshold(np.array([3.0, -2.0]), 0.5),
        lambda: gives([2.5, -1.5], student.soft_threshold, np.array([3, -2]), 0.5),
    ],
    "lasso": [
        lambda: student.lasso(*regression(1, 5, 3), 0.8, 0.1, 1),
        lambda: student.lasso(*regression(2, 6, 2), 1.5, 0.05, 3),
        lambda: student.lasso(*regression(3, 4, 4), 0.6, 0.08, 5),
    ],
}
