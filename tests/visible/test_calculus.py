import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.testing import arrays, expect, formula, numbers, raises, student, vectors
from tests.support.calculus import expect_difference, intervals, steps

PARABOLA = formula("2 * x**2")
SURFACE = formula("2 * x[0]**3 * x[1]")


class TestRateOfChange:
    def test_worked(self):
        """From 1 to 4, 2x^2 rises at an average rate of 10"""
        expect(student.rate_of_change(PARABOLA, 1, 4), 10)

    def test_equal_ends(self):
        """Equal ends raise ValueError"""
        with raises(ValueError):
            student.rate_of_change(PARABOLA, 2.0, 2.0)

    @given(numbers(), intervals())
    def test_line(self, slope, ends):
        """A straight line changes at the rate of its slope"""
        expect(student.rate_of_change(formula("m * x + 1", m=slope), *ends), slope)


class TestForwardDifference:
    @pytest.mark.parametrize(
        ("h", "slope"), [(0.1, 4.2), (0.01, 4.02), (1e-3, 4.002), (1e-4, 4.0002), (1e-5, 4.00002)]
    )
    def test_worked(self, h, slope):
        """For 2x^2 at 1, the estimates close in on 4"""
        expect(student.forward_difference(PARABOLA, 1, h), slope)

    @given(numbers(), steps())
    def test_parabola(self, x, h):
        """For x^2, the estimate is too large by exactly h"""
        expect(student.forward_difference(formula("x**2"), x, h), 2 * x + h)


class TestCentralDifference:
    def test_worked(self):
        """For 2x^2 at 1, even a large step gives 4"""
        expect(student.central_difference(PARABOLA, 1, 0.1), 4)

    @given(numbers(), steps())
    def test_cubic(self, x, h):
        """For x^3, the estimate is too large by exactly h^2"""
        expect(student.central_difference(formula("x**3"), x, h), 3 * x**2 + h**2)


class TestSecondDerivative:
    def test_worked(self):
        """The second derivative of x^3 at 2 is 12"""
        expect(student.second_derivative(formula("x**3"), 2, 0.1), 12)

    def test_default_step(self):
        """With the default step, the second derivative of cos at 0 is -1"""
        got = student.second_derivative(formula("np.cos(x)"), 0)
        expect_difference(got, -1, h=1e-4, height=1, order=2)

    @given(numbers(-3, 3), steps())
    def test_quartic(self, x, h):
        """For x^4, the estimate is too large by exactly 2h^2"""
        expect(student.second_derivative(formula("x**4"), x, h), 12 * x**2 + 2 * h**2)


class TestChainRule:
    def test_worked(self):
        """The slope of (3x + 1)^2 at 2 is 42"""
        expect(student.chain_rule(formula("2 * x"), formula("3 * x + 1"), formula("3"), 2), 42)

    @given(numbers(-3, 3))
    def test_powers(self, x):
        """The cube of x^2 has the slope of x^6"""
        got = student.chain_rule(formula("3 * x**2"), formula("x**2"), formula("2 * x"), x)
        expect(got, 6 * x**5)


class TestTrapezoid:
    def test_worked(self):
        """Two trapezoids under x^2 from 1 to 2 have area 2.375"""
        expect(student.trapezoid(formula("x**2"), 1, 2, 2), 2.375)

    @given(intervals(), st.integers(1, 6))
    def test_line(self, ends, n):
        """The rule is exact for a straight line"""
        a, b = ends
        expect(student.trapezoid(formula("2 * x"), a, b, n), b**2 - a**2)


class TestContinuousExpectation:
    def test_worked(self):
        """For the density 2x on [0, 1], four intervals give 0.6875, near the true 2/3"""
        expect(student.continuous_expectation(formula("2 * x"), 0, 1, 4), 0.6875)

    @given(intervals(), st.integers(1, 6))
    def test_flat(self, ends, n):
        """The mean of a flat density is the middle of its interval"""
        a, b = ends
        flat = formula("0 * x + height", height=1 / (b - a))
        expect(student.continuous_expectation(flat, a, b, n), (a + b) / 2)


class TestPartialDerivative:
    def test_worked(self):
        """At (2, 3), 2x^3 y has slope 72 along x and 16 along y"""
        expect(student.partial_derivative(SURFACE, np.array([2.0, 3.0]), 0), 72)
        expect(student.partial_derivative(SURFACE, np.array([2.0, 3.0]), 1), 16)

    def test_integers(self):
        """The point may be an array of integers"""
        expect(student.partial_derivative(SURFACE, np.array([2, 3]), 0), 72)

    @given(arrays(3, dtype=float), st.integers(0, 2), steps())
    def test_cubes(self, x, i, h):
        """For a sum of cubes, the estimate is too large by exactly h^2"""
        cubes = formula("x[0]**3 + x[1]**3 + x[2]**3")
        expect(student.partial_derivative(cubes, x, i, h), 3 * x[i] ** 2 + h**2)


class TestGradient:
    def test_worked(self):
        """The gradient of 2x^3 y at (2, 3) is (72, 16)"""
        expect(student.gradient(SURFACE, np.array([2.0, 3.0])), [72, 16])

    def test_integers(self):
        """The point may be an array of integers"""
        expect(student.gradient(formula("x[0] * x[1] / 4"), np.array([2, 3])), [0.75, 0.5])

    @given(vectors(max_size=4, dtype=float), steps())
    def test_bowl(self, x, h):
        """The gradient of a sum of squares is 2x, whatever the step"""
        expect(student.gradient(formula("np.sum(np.square(x))"), x, h), 2 * x)

    def test_large_step(self):
        """For a sum of cubes and h = 0.5, each estimate is too large by exactly h^2"""
        cubes = formula("x[0]**3 + x[1]**3")
        expect(student.gradient(cubes, np.array([1.0, -2.0]), 0.5), [3.25, 12.25])


class TestJacobian:
    def test_worked(self):
        """Three outputs of two inputs give three rows and two columns"""
        f = formula("np.array([x[0] * x[1], x[0] + x[1], x[1]**2])")
        expect(student.jacobian(f, np.array([2.0, 3.0])), [[3, 2], [1, 1], [0, 6]])

    def test_large_step(self):
        """For cubes and h = 0.5, each slope of a cube is too large by exactly h^2"""
        cubes = formula("np.array([x[0]**3, x[1]**3])")
        expect(student.jacobian(cubes, np.array([1.0, -2.0]), 0.5), [[3.25, 0], [0, 12.25]])

    @given(arrays((2, 2), dtype=int), arrays(2, dtype=float))
    def test_linear(self, A, x):
        """The Jacobian of multiplying by a matrix is that matrix"""
        expect(student.jacobian(formula("np.dot(A, x)", A=A.tolist()), x), A)
