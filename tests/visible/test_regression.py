import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autograder.testing import arrays, expect, formula, numbers, raises, student, vectors
from tests.support.regression import designs, spread_samples

AREAS = np.array([40, 70, 80, 100, 115, 120])
PRICES = np.array([275, 500, 470, 650, 690, 750])
GUESSES = np.array([276, 453, 512, 630, 718.5, 748])


class TestPredictLine:
    def test_worked(self):
        """The prices that the line 5.9x + 40 predicts for six flats"""
        expect(student.predict_line(AREAS, 5.9, 40), GUESSES)

    @given(vectors(), numbers(), numbers())
    def test_numpy(self, x, w, b):
        """A line is a polynomial of degree 1"""
        expect(student.predict_line(x, w, b), np.polyval([w, b], x))


class TestMse:
    def test_worked(self):
        """The line 5.9x + 40 misses the six prices with an mse of 865.04"""
        expect(student.mse(PRICES, GUESSES), 865.0416667)

    def test_shapes(self):
        """Different shapes raise ValueError"""
        with raises(ValueError):
            student.mse(np.array([1, 2, 3]), np.array([1, 2]))

    @given(vectors(), numbers())
    def test_offset(self, y, miss):
        """If every prediction misses by the same amount, the mse is its square"""
        expect(student.mse(y, y + miss), miss**2)


class TestMseGradient:
    def test_worked(self):
        """A line below both points has negative derivatives"""
        expect(student.mse_gradient(np.array([1, 2]), np.array([3, 5]), 1, 0), (-8, -5))

    @given(vectors(), st.integers(-5, 5), st.integers(-5, 5))
    def test_perfect_fit(self, x, w, b):
        """The gradient is zero where the line fits perfectly"""
        expect(student.mse_gradient(x, np.polyval([w, b], x), w, b), (0, 0))


class TestFitLine:
    def test_worked(self):
        """The best line through the six flats has w = 5.6975 and b = 57.2979"""
        expect(student.fit_line(AREAS, PRICES), (5.697547684, 57.29791099))

    def test_constant(self):
        """Constant x raises ValueError"""
        with raises(ValueError):
            student.fit_line(np.array([2, 2, 2]), np.array([1, 2, 3]))

    @given(spread_samples())
    def test_numpy(self, sample):
        """The result is NumPy's"""
        expect(student.fit_line(*sample), tuple(np.polyfit(*sample, 1)))


class TestGradientDescent:
    def test_worked(self):
        """On a bowl, each step at rate 0.25 halves the distance to the bottom"""
        expect(student.gradient_descent(formula("2 * x"), np.array([8.0, -4.0]), 0.25, 2), [2, -1])

    @given(vectors(max_size=3), numbers(0.05, 0.9), st.integers(0, 5))
    def test_shrinks(self, start, rate, steps):
        """Where the gradient is x itself, each step multiplies the point by 1 - rate"""
        got = student.gradient_descent(formula("x"), start, rate, steps)
        expect(got, (1 - rate) ** steps * start)


class TestFitLineDescent:
    def test_worked(self):
        """The first two steps for the points (1, 3) and (2, 5)"""
        x, y = np.array([1, 2]), np.array([3, 5])
        expect(student.fit_line_descent(x, y, 0.1, 1), (1.3, 0.8))
        expect(student.fit_line_descent(x, y, 0.1, 2), (1.71, 1.05))

    @given(arrays(3))
    def test_converges(self, y):
        """Enough steps reach the best line"""
        x = np.array([-1, 0, 2])
        expect(student.fit_line_descent(x, y, 0.3, 40), tuple(np.polyfit(x, y, 1)))


class TestLeastSquares:
    def test_worked(self):
        """Four points on the plane 2u + 3v + 1, and the six flats as one column"""
        X = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
        expect(student.least_squares(X, np.array([1, 3, 4, 6])), ([2, 3], 1))
        expect(student.least_squares(AREAS[:, None], PRICES), ([5.697547684], 57.29791099))

    @given(designs(), arrays(3), numbers())
    def test_exact(self, X, weights, intercept):
        """Data that lies on a plane gives that plane back"""
        weights = weights[: X.shape[1]]
        expect(student.least_squares(X, X @ weights + intercept), (weights, intercept))


class TestFitPolynomial:
    def test_worked(self):
        """Four points on 1 + 2x + 3x^2, and the best line through them"""
        x, y = np.array([-1, 0, 1, 2]), np.array([2, 1, 6, 17])
        expect(student.fit_polynomial(x, y, 2), [1, 2, 3])
        expect(student.fit_polynomial(x, y, 1), [4, 5])

    @given(vectors(2, 5))
    def test_exact(self, coefficients):
        """Points on a polynomial give its coefficients back"""
        x = np.arange(-3, 4)
        y = np.polynomial.polynomial.polyval(x, coefficients)
        expect(student.fit_polynomial(x, y, len(coefficients) - 1), coefficients)
