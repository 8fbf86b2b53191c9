import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import agree, cases, expect, formula, numbers, raises, student, varied
from tests.support.curvature import constrained, definite, draws, landscape, regression, slope

some, few = settings(max_examples=25), settings(max_examples=12)
TANGLED = formula("np.sin(x[0] * x[-1]) + np.sum(x) ** 3 / 9 + x[0] ** 2")
SQUARE, ONE = formula("x[0] ** 2"), np.array([1.0])


def form(seed, size):
    """A matrix that is not symmetric, and whose least curvature is clearly on one side of 0."""
    H, (B,) = definite(seed, size), draws(seed, (size, size))
    least = np.random.default_rng([seed, 2]).choice([-0.4, -0.1, 0.1, 0.4])
    return (H + (least - np.linalg.eigvalsh(H)[0]) * np.eye(size) + B - B.T).round(2)


def entries(seed, size):
    return 2 * draws(seed, size)[0]


class TestHessian:
    @varied
    @few
    @given(cases(draws, (2, 3)))
    def test_generated(self, case):
        """Generated points"""
        # The tolerance admits the three-point formula on the diagonal, which has its own test.
        agree("hessian", TANGLED, *case, tol=1e-4)

    def test_step(self, seed):
        """Another h, on the diagonal and off it"""
        agree("hessian", TANGLED, *draws(seed, 2), 0.4)

    def test_integers(self):
        """A point of integers"""
        agree("hessian", formula("x[0] ** 3 * x[1] - x[1] ** 2"), np.array([2, -1]))

    def test_one_variable(self):
        """A function of one variable"""
        agree("hessian", formula("x[0] ** 3"), np.array([1.5]))


class TestIsConvex:
    @varied
    @settings(max_examples=40)
    @given(cases(form, (2, 4)))
    def test_generated(self, A):
        """Generated matrices"""
        agree("is_convex", A)

    def test_flat(self):
        """Integer matrices with flat directions"""
        for A in [np.outer([1, 2, 3], [1, 2, 3]), np.zeros((2, 2), int), [[0, 3], [-3, 0]]]:
            expect(student.is_convex(np.array(A, dtype=np.int64)), True)
        expect(student.is_convex(np.array([[0, 0], [0, -1]])), False)

    def test_two_ways_down(self):
        """Positive determinants that do not make a bowl"""
        expect(student.is_convex(np.array([[1, 2, 2], [2, 1, 2], [2, 2, 1]])), False)

    def test_slight(self):
        """One variable, with a slight curvature of either sign"""
        expect(student.is_convex(np.array([[1e-6]])), True)
        expect(student.is_convex(np.array([[-1e-6]])), False)


class TestNewton:
    @varied
    @few
    @given(cases(landscape, (2, 3)), st.integers(1, 3))
    def test_generated(self, case, steps):
        """Generated functions and starts"""
        agree("newton", *case, steps)

    def test_no_steps(self, seed):
        """No steps"""
        agree("newton", *landscape(seed, 2), 0)

    def test_integers(self, seed):
        """A start of integers"""
        agree("newton", *landscape(seed, 2)[:2], np.array([2, -1]), 2)

    def test_saddle(self):
        """A Hessian that is not positive definite"""
        H = np.array([[0.0, 2.0], [2.0, -1.0]])
        agree("newton", formula("H @ x - 1", H=H), formula("H", H=H), np.array([1.5, 2.0]), 1)


class TestBestRate:
    @varied
    @some
    @given(cases(definite, (2, 4)))
    def test_generated(self, H):
        """Generated Hessians"""
        agree("best_rate", H)

    def test_integers(self):
        """Integer matrices, and a single variable"""
        agree("best_rate", np.array([[4, -1, 0], [-1, 3, 2], [0, 2, 6]]))
        agree("best_rate", np.array([[4]]))

    def test_shallow(self):
        """A shallow bowl"""
        agree("best_rate", np.diag([3e-5, 1e-5]))

    @pytest.mark.parametrize("H", [[[1, 1], [1, 1]], [[-2, 0], [0, -3]], [[0]]])
    def test_no_minimum(self, H):
        """A flat direction or a dome raises ValueError"""
        with raises(ValueError):
            student.best_rate(np.array(H))


class TestLineSearch:
    @varied
    @settings(max_examples=20)
    @given(cases(slope, (2, 3), (1, 3)), numbers(0.1, 0.7), numbers(0.3, 0.7))
    def test_generated(self, case, share, shrink):
        """Generated bowls and directions"""
        agree("line_search", *case, share, shrink)

    def test_just_enough(self):
        """Integers, and a fall that is exactly enough"""
        agree("line_search", SQUARE, np.array([2]), np.array([4]), np.array([-4]), 0.5, 0.5)

    def test_many_tries(self):
        """A direction that is far too long"""
        agree("line_search", SQUARE, ONE, 2 * ONE, -3000 * ONE, 0.3, 0.75)

    def test_wall(self):
        """A function that is infinite further on"""
        f = formula("x[0] if x[0] > 0 else math.inf")
        agree("line_search", f, ONE, ONE, -3 * ONE, 0.3, 0.5)

    def test_level(self):
        """A direction along which the slope is 0 raises ValueError"""
        x = np.array([1.0, 1.0])
        with raises(ValueError):
            student.line_search(SQUARE, x, np.array([2.0, 0]), np.array([0, 1.0]), 0.1, 0.5)


class TestConstrainedMinimum:
    @varied
    @some
    @given(cases(constrained, (2, 4)))
    def test_generated(self, case):
        """Generated bowls and constraints"""
        agree("constrained_minimum", *case)

    def test_integers(self):
        """Integer arrays with zeros, and a constant that is not whole"""
        H = np.array([[4, -1, 0], [-1, 3, 2], [0, 2, 6]])
        agree("constrained_minimum", H, np.array([1, 0, -2]), np.array([0, 2, 1]), 0.5)

    def test_idle(self):
        """The free minimum already meets the constraint"""
        agree("constrained_minimum", np.diag([2, 4]), np.array([2, 8]), np.array([1, 1]), 3)

    def test_one_variable(self):
        """A single variable"""
        agree("constrained_minimum", np.array([[2.0]]), np.array([1.0]), np.array([-4.0]), 6)


class TestSoftThreshold:
    @varied
    @some
    @given(cases(entries, (4, 8)), numbers(0.2, 2))
    def test_generated(self, v, t):
        """Generated entries and thresholds"""
        agree("soft_threshold", v, t)

    def test_integers(self):
        """Integer entries, with a threshold that is whole, or not, or 0"""
        for t in (2, 0.5, 0):
            agree("soft_threshold", np.array([3, -2, 0, 2, -5]), t)

    def test_axes(self, seed):
        """Several axes"""
        agree("soft_threshold", entries(seed, (2, 1, 3)), 1.25)


class TestLasso:
    @varied
    @some
    @given(
        cases(regression, (4, 7), (2, 4)), numbers(0.3, 2), numbers(0.03, 0.12), st.integers(2, 8)
    )
    def test_generated(self, case, lam, rate, steps):
        """Generated data, penalties and rates"""
        agree("lasso", *case, lam, rate, steps)

    def test_no_steps(self, seed):
        """No steps, and a penalty that lets no weight move"""
        agree("lasso", *regression(seed, 4, 3), 1, 0.1, 0)
        agree("lasso", *regression(seed, 4, 3), 100, 0.1, 3)

    def test_wide(self):
        """Integers, with more columns than rows, and many steps"""
        X = np.array([[1, -2, 0, 1], [2, 1, 0, -1]])
        agree("lasso", X, np.array([-5, 3]), 1, 0.05, 60)
