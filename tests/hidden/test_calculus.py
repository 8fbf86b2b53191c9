import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import agree, expect, formula, numbers, raises, student, varied, vectors
from tests.support.calculus import expect_difference, intervals, steps

CUBIC = formula("x**3 - 4 * x")
BELL = formula("np.exp(-(x - 0.4)**2 / 2) / np.sqrt(2 * np.pi)")
# Each takes a point of any length, and couples all of its coordinates.
FIELD = formula("np.sin(sum((k + 1) * t / 3 for k, t in enumerate(x))) + x[0]**3 * x[-1] / 7")
POINT = np.array([0.7, -1.3, 2.1])

points = vectors(2, 4, low=-3, high=3, dtype=float)


@st.composite
def grids(draw):
    """a, b and n, in eighths, so that every point is exact in floating point."""
    a, width, n = draw(st.integers(-24, 8)), draw(st.integers(1, 5)), draw(st.integers(2, 8))
    return a / 8, (a + n * width) / 8, n


def wave(c):
    return formula("np.sin(2 * x + 1) + c * x**3 + np.exp(x / 2)", c=c)


def mapping(outputs):
    source = "np.array([np.sin(k * x[0] + sum(x) / 2) + k * x[-1]**3 / 7 for k in ks])"
    return formula(source, ks=list(range(1, outputs + 1)))


class TestRateOfChange:
    @varied
    @given(numbers(-2, 2), intervals())
    @example(-1.5, (0.3, 2.1))
    def test_generated(self, c, ends):
        """Generated curves and intervals"""
        agree("rate_of_change", wave(c), *ends)

    def test_any_ends(self):
        """Whole numbers as ends, in either order"""
        f = formula("2**x")
        expect(student.rate_of_change(f=f, a=0, b=3), 7 / 3)
        expect(student.rate_of_change(f, 3, 0), 7 / 3)
        expect(student.rate_of_change(CUBIC, 2, -2), 0)

    @pytest.mark.parametrize("end", [0, 3, -2.0])
    def test_equal_ends(self, end):
        """Equal ends raise ValueError"""
        with raises(ValueError):
            student.rate_of_change(wave(1), end, end)


class TestForwardDifference:
    @varied
    @given(numbers(-2, 2), numbers(-3, 3), steps())
    @example(-1.5, 1.7, 0.3)
    def test_generated(self, c, x, h):
        """Generated curves, points and steps"""
        agree("forward_difference", wave(c), x, h)

    def test_any_step(self):
        """Whole numbers, and steps from the largest to a tiny one"""
        expect(student.forward_difference(f=CUBIC, x=-2, h=1), 3)
        expect(student.forward_difference(formula("1e9 * x**2"), 0, 1e-9), 1)

    def test_default_step(self):
        """The default step"""
        expect(student.forward_difference(formula("3e6 * x**2"), 0), 3)
        got = student.forward_difference(formula("np.sin(x)"), 1)
        expect_difference(got, np.cos(1 + 5e-7), h=1e-6, height=1)


class TestCentralDifference:
    @varied
    @given(numbers(-2, 2), numbers(-3, 3), steps())
    @example(-1.5, 1.7, 0.3)
    def test_generated(self, c, x, h):
        """Generated curves, points and steps"""
        agree("central_difference", wave(c), x, h)

    def test_any_step(self):
        """Whole numbers, and steps from the largest to a tiny one"""
        expect(student.central_difference(f=CUBIC, x=-2, h=1), 9)
        expect(student.central_difference(formula("1e16 * x**3"), 0, 1e-8), 1)

    def test_default_step(self):
        """The default step"""
        expect(student.central_difference(formula("3e10 * x**3"), 0), 3)
        got = student.central_difference(formula("np.sin(x)"), 1)
        expect_difference(got, np.cos(1), h=1e-5, height=1)


class TestSecondDerivative:
    @varied
    @given(numbers(-2, 2), numbers(-3, 3), steps())
    @example(-1.5, 1.7, 0.3)
    def test_generated(self, c, x, h):
        """Generated curves, points and steps"""
        agree("second_derivative", wave(c), x, h)

    def test_any_step(self):
        """Whole numbers, and steps from the largest to a tiny one"""
        expect(student.second_derivative(f=formula("x**4"), x=-2, h=1), 50)
        expect(student.second_derivative(formula("1e12 * x**4"), 0, 1e-6), 2)

    def test_default_step(self):
        """The default step"""
        expect(student.second_derivative(formula("3e8 * x**4"), 0), 6)
        got = student.second_derivative(formula("np.sin(x)"), 1)
        expect_difference(got, -np.sin(1), h=1e-4, height=1, order=2)


class TestChainRule:
    @varied
    @given(numbers(-3, 3), numbers(-3, 3))
    @example(-1.5, 1.7)
    def test_generated(self, c, x):
        """Generated functions and points"""
        g, dg = formula("x**2 + c * x", c=c), formula("2 * x + c", c=c)
        agree("chain_rule", formula("np.cos(x)"), g, dg, x)

    @pytest.mark.parametrize(("x", "slope"), [(-2, -0.8), (0, 0), (3, 0.6)])
    def test_integers(self, x, slope):
        """Whole numbers, where the slope is negative, zero and positive"""
        df, g, dg = formula("1 / x"), formula("x**2 + 1"), formula("2 * x")
        expect(student.chain_rule(df=df, g=g, dg=dg, x=x), slope)


class TestTrapezoid:
    @varied
    @given(numbers(-2, 2), grids())
    @example(1.5, (0.5, 2.5, 4))
    def test_generated(self, c, grid):
        """Generated curves and intervals"""
        agree("trapezoid", wave(c), *grid)

    def test_integers(self):
        """Whole numbers as ends, in either order, a single interval, and area below the axis"""
        expect(student.trapezoid(CUBIC, 2, 0, 4), 3.75)
        expect(student.trapezoid(f=CUBIC, a=-1, b=2, n=1), 4.5)
        expect(student.trapezoid(CUBIC, 0, 2, 4), -3.75)

    def test_inexact_widths(self):
        """Exactly n intervals, also when their width is not exact in floating point"""
        for a, b, n in [(0, 1, 10), (0, 1, 6), (0.1, 0.4, 3), (1, 1.3, 3), (0, 1, 49), (1, 2, 10)]:
            agree("trapezoid", wave(1), a, b, n)


class TestContinuousExpectation:
    @varied
    @given(grids())
    @example((-1.5, 2.5, 4))
    def test_generated(self, grid):
        """Generated intervals, which hold only part of the probability"""
        agree("continuous_expectation", BELL, *grid)

    def test_integers(self):
        """Whole numbers as ends, a single interval, and a negative mean"""
        pdf = formula("-x / 2")
        expect(student.continuous_expectation(pdf=pdf, a=-2, b=0, n=1), -2)
        expect(student.continuous_expectation(pdf, -2, 0, 4), -1.375)

    def test_inexact_widths(self):
        """Exactly n intervals, also when their width is not exact in floating point"""
        for a, b, n in [(0, 1, 10), (0, 1, 6), (0.1, 0.4, 3), (1, 1.3, 3), (0, 1, 49), (1, 2, 10)]:
            agree("continuous_expectation", BELL, a, b, n)


class TestPartialDerivative:
    @varied
    @given(points, st.integers(0, 3), steps())
    @example(POINT, 0, 0.3)
    @example(POINT, 1, 0.7)
    def test_generated(self, x, i, h):
        """Generated points, coordinates and steps"""
        agree("partial_derivative", FIELD, x, i % len(x), h)

    def test_integers(self):
        """Points that are arrays of integers"""
        agree("partial_derivative", FIELD, np.array([2, -1, 3]), 2)
        agree("partial_derivative", f=FIELD, x=np.array([2, 0, 3]), i=1, h=0.5)
        agree("partial_derivative", FIELD, np.array([-2]), 0, 1)

    def test_default_step(self):
        """The default step"""
        f = formula("3e10 * x[1]**3 * x[0]")
        expect(student.partial_derivative(f, np.array([2.0, 0.0]), 1), 6)


class TestGradient:
    @varied
    @given(points, steps())
    @example(POINT, 0.3)
    def test_generated(self, x, h):
        """Generated points and steps"""
        agree("gradient", FIELD, x, h)

    def test_integers(self):
        """Points that are arrays of integers"""
        agree("gradient", FIELD, np.array([2, -1, 3]))
        agree("gradient", f=FIELD, x=np.array([2, 0, 3, -1, 1]), h=0.5)
        agree("gradient", FIELD, np.array([-2, 1]), 1)

    def test_default_step(self):
        """The default step"""
        expect(student.gradient(formula("1e10 * (x[0]**3 - 2 * x[1]**3)"), np.zeros(2)), [1, -2])

    def test_single(self):
        """A single input"""
        agree("gradient", FIELD, np.array([1.2]), 0.7)


class TestJacobian:
    @varied
    @given(vectors(2, 4, low=-3, high=3, dtype=float), st.integers(2, 4), steps())
    @example(POINT, 2, 0.3)
    @example(POINT, 3, 0.7)
    @example(POINT, 4, 0.5)
    def test_generated(self, x, outputs, h):
        """Generated points, steps and numbers of outputs"""
        agree("jacobian", mapping(outputs), x, h)

    def test_integers(self):
        """Points that are arrays of integers"""
        agree("jacobian", mapping(3), np.array([2, -1]))
        agree("jacobian", f=mapping(2), x=np.array([2, 0, 3]), h=0.5)
        product = formula("np.array([x[0] * x[1], x[0]**3])")
        expect(student.jacobian(product, np.array([2, 3]), 0.5), [[3, 2], [12.25, 0]])

    @pytest.mark.parametrize(("outputs", "inputs"), [(1, 3), (3, 1), (1, 1)])
    def test_single(self, outputs, inputs):
        """A single input or output still gives a matrix"""
        agree("jacobian", mapping(outputs), POINT[:inputs], 1)

    def test_default_step(self):
        """The default step"""
        f = formula("1e10 * np.array([x[0]**3 - 2 * x[1]**3, 3 * x[0]**3])")
        expect(student.jacobian(f, np.zeros(2)), [[1, -2], [3, 0]])
