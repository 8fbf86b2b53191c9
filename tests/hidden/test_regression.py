import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import (
    agree,
    arrays,
    expect,
    formula,
    numbers,
    raises,
    student,
    varied,
    vectors,
)
from tests.support.regression import designs, samples, spread_samples

X = np.array([0.4, -2.6, 2.9, -1.1, 1.7, 2.2])
Y = np.array([1.3, 4.8, -3.5, 0.6, 2.4, -1.9])
WHOLE_X = np.array([2, -3, 0, 3, -1, 1, 2])
WHOLE_Y = np.array([5, -2, 1, 4, 3, -1, 7])


class TestPredictLine:
    @varied
    @given(vectors(min_size=2, dtype=float), numbers(), numbers())
    @example(X, -1.5, 0.7)
    def test_generated(self, x, w, b):
        """Generated points and lines"""
        agree("predict_line", x, w, b)

    def test_integers(self):
        """Integer arrays, with whole and fractional parameters"""
        agree("predict_line", x=WHOLE_X, w=2, b=-3)
        agree("predict_line", WHOLE_X, 2, 0.25)
        agree("predict_line", WHOLE_X[:1], 0.3, 0)


class TestMse:
    @varied
    @given(samples(float, min_size=2))
    @example((X, Y))
    def test_generated(self, sample):
        """Generated targets and predictions"""
        agree("mse", *sample)

    def test_integers(self):
        """Integer arrays, a single example and a perfect fit"""
        agree("mse", y=WHOLE_Y, y_hat=WHOLE_X)
        agree("mse", WHOLE_Y[:6], Y)
        expect(student.mse(np.array([2]), np.array([-1])), 9)
        expect(student.mse(WHOLE_Y, WHOLE_Y.copy()), 0)

    def test_shapes(self):
        """Different shapes raise ValueError, even where NumPy would broadcast"""
        for other in (X[:4], X[:1], X[:, None]):
            for pair in [(Y, other), (other, Y)]:
                with raises(ValueError):
                    student.mse(*pair)


class TestMseGradient:
    @varied
    @given(samples(float, min_size=2), numbers(), numbers())
    @example((X, Y), 1.5, -0.7)
    def test_generated(self, sample, w, b):
        """Generated data and lines"""
        agree("mse_gradient", *sample, w, b)

    def test_integers(self):
        """Integer arrays and parameters, and a single example"""
        agree("mse_gradient", x=WHOLE_X, y=WHOLE_Y, w=2, b=-3)
        agree("mse_gradient", WHOLE_X, WHOLE_Y, 1, 0.25)
        agree("mse_gradient", WHOLE_X[:1], WHOLE_Y[:1], 0.3, 0)


class TestFitLine:
    @varied
    @given(spread_samples(float))
    @example((X, Y))
    def test_generated(self, sample):
        """Generated data"""
        agree("fit_line", *sample)

    def test_integers(self):
        """Integer arrays, just two points, and constant y"""
        agree("fit_line", x=WHOLE_X, y=WHOLE_Y)
        expect(student.fit_line(np.array([1, -1]), np.array([2, 5])), (-1.5, 3.5))
        expect(student.fit_line(WHOLE_X, np.full(7, 4)), (0, 4))

    @pytest.mark.parametrize("x", [[3, 3, 3, 3], [0, 0], [-2.0, -2.0], [5]])
    def test_constant(self, x):
        """Constant x raises ValueError"""
        with raises(ValueError):
            student.fit_line(np.array(x), Y[: len(x)])


class TestGradientDescent:
    SLOPE = formula("np.sin(x) + np.sum(x) / 4 - 1")

    @varied
    @given(vectors(2, 4, dtype=float), numbers(0.05, 0.4), st.integers(1, 8))
    @example(X[:3], 0.3, 4)
    def test_generated(self, start, rate, steps):
        """Generated starts, rates and numbers of steps"""
        agree("gradient_descent", self.SLOPE, start, rate, steps)

    def test_integers(self):
        """A start that is an array of integers"""
        agree("gradient_descent", grad=self.SLOPE, start=WHOLE_X[:3], rate=0.25, steps=3)
        agree("gradient_descent", self.SLOPE, WHOLE_X[:1], 1, 2)

    def test_exact_count(self):
        """Exactly the number of steps asked for: none, or many where little happens at first"""
        expect(student.gradient_descent(self.SLOPE, X, 0.1, 0), X)
        expect(student.gradient_descent(formula("-x"), np.array([2.0**-50]), 1, 53), [8])

    def test_overshoots(self):
        """A rate that is too large overshoots further at each step"""
        expect(student.gradient_descent(formula("2 * x"), np.array([1.0]), 1.5, 5), [-32])


class TestFitLineDescent:
    @varied
    @given(samples(float, min_size=2), numbers(0.01, 0.05), st.integers(1, 20))
    @example((X, Y), 0.04, 5)
    def test_generated(self, sample, rate, steps):
        """Generated data, rates and numbers of steps"""
        agree("fit_line_descent", *sample, rate, steps)

    def test_integers(self):
        """Integer arrays"""
        agree("fit_line_descent", x=WHOLE_X, y=WHOLE_Y, rate=0.05, steps=7)

    def test_exact_count(self):
        """Exactly the number of steps asked for: none, or many small ones"""
        expect(student.fit_line_descent(X, Y, 0.1, 0), (0, 0))
        agree("fit_line_descent", X, Y, 5e-8, 200)

    def test_single(self):
        """A single example"""
        agree("fit_line_descent", X[:1], Y[:1], 0.1, 3)


@st.composite
def tables(draw):
    features = draw(designs(float, min_columns=2))
    return features, draw(arrays(len(features), dtype=float))


class TestLeastSquares:
    @varied
    @given(tables())
    @example((np.column_stack([X, np.abs(X)]), Y))
    def test_generated(self, table):
        """Generated data that no plane need fit exactly"""
        agree("least_squares", *table)

    def test_integers(self):
        """Integer arrays, alone and mixed with floats"""
        features = np.column_stack([WHOLE_X, WHOLE_X**2, np.arange(7)])
        agree("least_squares", X=features, y=WHOLE_Y)
        agree("least_squares", features[:6], Y)
        agree("least_squares", np.column_stack([X, Y]), WHOLE_Y[:6])

    def test_shapes(self, seed):
        """One column, many columns, and as few rows as will do"""
        agree("least_squares", X[:, None], Y)
        rng = np.random.default_rng(seed)
        agree("least_squares", rng.normal(1, 2, (30, 5)), rng.normal(size=30))
        expect(student.least_squares(np.eye(3, 2), np.array([1.0, 5.0, 2.0])), ([-1, 3], 2))


@st.composite
def curves(draw):
    degree = draw(st.integers(1, 4))
    n = degree + draw(st.integers(1, 5))
    x = np.linspace(-2.8, 2.8, n) + draw(arrays(n, -1, 1, dtype=float)) / 5
    return x.round(2), draw(arrays(n, dtype=float)), degree


class TestFitPolynomial:
    @varied
    @given(curves())
    @example((X, Y, 2))
    @example((X, Y, 4))
    def test_generated(self, curve):
        """Generated points and degrees"""
        agree("fit_polynomial", *curve)

    @pytest.mark.parametrize("degree", [1, 3, 4])
    def test_integers(self, degree):
        """Integer arrays, with a repeated x"""
        agree("fit_polynomial", x=WHOLE_X, y=WHOLE_Y, degree=degree)

    def test_flat(self):
        """Degrees lower and higher than the data needs"""
        expect(student.fit_polynomial(X, Y, 0), [Y.mean()])
        expect(student.fit_polynomial(X, 2 * X, 3), [0, 2, 0, 0])
