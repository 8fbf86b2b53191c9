import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import (
    as_array,
    as_parts,
    cases,
    expect,
    formula,
    numbers,
    raises,
    seeds,
    student,
    vectors,
)
from tests.support.curvature import constrained, definite, draws, regression

some, few = settings(max_examples=15), settings(max_examples=6)
VALLEY = np.array([[5.0, 4.0], [4.0, 5.0]])
SQUARE, ONE = formula("x[0] ** 2"), np.array([1.0])


class TestHessian:
    def test_worked(self):
        """x^2 y + y^2, at (3, 5)"""
        f = formula("x[0] ** 2 * x[1] + x[1] ** 2")
        expect(student.hessian(f, np.array([3.0, 5.0])), [[10, 6], [6, 2]])

    def test_large_step(self):
        """With h = 0.5, x^4 is read at -1, 0 and 1, so its curvature at 0 is measured as 2"""
        expect(student.hessian(formula("x[0] ** 4"), np.zeros(1), 0.5), [[2]])

    @few
    @given(seeds(), st.integers(2, 3))
    def test_quadratic(self, rng_seed, size):
        """x @ H @ x / 2 has the Hessian H everywhere, if H is symmetric"""
        H = definite(rng_seed, size)
        expect(student.hessian(formula("x @ H @ x / 2", H=H), *draws(rng_seed, size)), H)


class TestIsConvex:
    def test_worked(self):
        """A bowl, a saddle whose entries are all positive, and a dome"""
        expect(student.is_convex(VALLEY), True)
        expect(student.is_convex(np.array([[1.0, 2.0], [2.0, 1.0]])), False)
        expect(student.is_convex(-VALLEY), False)

    def test_not_symmetric(self):
        """x^2 + 4xy + y^2 is a saddle, wherever the 4 is written"""
        expect(student.is_convex(np.array([[1.0, 4.0], [0.0, 1.0]])), False)

    @some
    @given(cases(definite, (2, 4)))
    def test_bowls(self, H):
        """A positive definite matrix makes a bowl"""
        expect(student.is_convex(H), True)


class TestNewton:
    def test_worked(self):
        """x^3 / 3 - 2x is lowest at the root of 2: one step from 1, and then two"""
        grad, hess = formula("x**2 - 2"), formula("np.diag(2 * x)")
        expect(student.newton(grad, hess, ONE, 1), [1.5])
        expect(student.newton(grad, hess, ONE, 2), [17 / 12])

    @some
    @given(seeds(), st.integers(2, 3))
    def test_quadratic(self, rng_seed, size):
        """One step reaches a quadratic's minimum from anywhere"""
        H, (best, start) = definite(rng_seed, size), draws(rng_seed, size, size)
        grad = formula("H @ (x - best)", H=H, best=best)
        expect(student.newton(grad, formula("H", H=H), start, 1), best)


class TestBestRate:
    def test_worked(self):
        """Eigenvalues of 1 and 9, and then of 1, 2 and 7"""
        expect(student.best_rate(VALLEY), (9, 0.2, 0.8))
        expect(student.best_rate(np.diag([2.0, 7.0, 1.0])), (7, 0.25, 0.75))

    def test_saddle(self):
        """A saddle raises ValueError"""
        with raises(ValueError):
            student.best_rate(np.array([[1.0, 2.0], [2.0, 1.0]]))

    @some
    @given(numbers(0.1, 9), st.integers(2, 4))
    def test_round(self, curvature, size):
        """In a round bowl, the best rate reaches the bottom in one step"""
        expect(student.best_rate(curvature * np.eye(size)), (1, 1 / curvature, 0))


class TestLineSearch:
    def test_worked(self):
        """x^2 from 1, along -4: a modest demand, a greedy one, and a faster shrink"""
        for share, shrink, t in [(0.1, 0.5, 0.25), (0.8, 0.5, 0.0625), (0.1, 0.2, 0.2)]:
            expect(student.line_search(SQUARE, ONE, 2 * ONE, -4 * ONE, share, shrink), t)

    def test_uphill(self):
        """A direction that leads uphill raises ValueError"""
        with raises(ValueError):
            student.line_search(SQUARE, ONE, 2 * ONE, ONE, 0.1, 0.5)

    @few
    @given(seeds(), numbers(0.05, 0.45))
    def test_newtons_step(self, rng_seed, share):
        """The step to a quadratic's minimum gains half of what was promised, so it is accepted"""
        H, x = definite(rng_seed, 2), draws(rng_seed, 2)[0] + 3
        expect(student.line_search(formula("x @ H @ x", H=H), x, 2 * H @ x, -x, share, 0.5), 1)


class TestConstrainedMinimum:
    def test_worked(self):
        """A bowl whose free minimum is at (1, 1), held to a line that misses it"""
        got = student.constrained_minimum(VALLEY, np.array([9.0, 9.0]), np.array([1.0, 0.0]), 6.0)
        expect(got, ([6, -3], 9))

    @some
    @given(cases(constrained, (2, 4)))
    def test_conditions(self, case):
        """x is on the constraint, and the gradient there is the multiplier times a"""
        H, b, a, c = case
        x, multiplier = as_parts(student.constrained_minimum(*case), 2)
        x, multiplier = as_array(x, a.shape, what="x"), as_array(multiplier, (), "the multiplier")
        expect(a @ x, c, tol=1e-4, what="a @ x")
        expect(multiplier * a, H @ x - b, tol=1e-4, what="the multiplier times a")


class TestSoftThreshold:
    def test_worked(self):
        """Large entries move towards 0, and small ones stop there"""
        got = student.soft_threshold(np.array([4.0, 1.0, -0.5, -2.0, 1.5]), 1.5)
        expect(got, [2.5, 0, 0, -0.5, 0])

    @some
    @given(vectors(dtype=float), numbers(0, 5))
    def test_undoes_a_push(self, w, t):
        """Push each entry away from 0 by t, and the threshold brings it back"""
        expect(student.soft_threshold(w + t * np.sign(w), t), w)


class TestLasso:
    def test_worked(self):
        """One step and two, where the second weight leaves 0 and comes back"""
        X, y = np.array([[2.0, 1.0], [1.0, 1.0], [1.0, -1.0], [0.0, 1.0]]), np.array([6.0, 3, 3, 0])
        expect(student.lasso(X, y, 2, 0.25, 1), [1.75, 0.25])
        expect(student.lasso(X, y, 2, 0.25, 2), [2.125, 0])

    @some
    @given(cases(regression, (3, 6), (2, 3)))
    def test_no_penalty(self, case):
        """With no penalty, the first step is plain gradient descent"""
        X, y = case
        expect(student.lasso(X, y, 0, 0.5, 1), y @ X / len(y))
