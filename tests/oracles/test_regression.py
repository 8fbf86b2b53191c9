"""The regression solutions against NumPy, SciPy and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from solutions import regression


@pytest.mark.parametrize("seed", range(3))
def test_lines(seed):
    x, y = np.random.default_rng(seed).uniform(-3, 3, (2, 20))

    def loss(line):
        return mean_squared_error(y, np.polyval(line, x))

    assert_allclose(regression.mse(y, regression.predict_line(x, 2, -1)), loss([2, -1]))
    slopes = optimize.approx_fprime([2, -1], loss)
    assert_allclose(regression.mse_gradient(x, y, 2, -1), slopes, atol=1e-5)
    best = stats.linregress(x, y)[:2]
    assert_allclose(regression.fit_line(x, y), best)
    assert_allclose(regression.fit_line_descent(x, y, 0.1, 300), best)


def test_descent_on_a_quadratic():
    A, start = np.array([[2, 1], [1, 3]]), np.array([4, -1])
    want = np.linalg.matrix_power(np.eye(2) - 0.1 * A, 7) @ start
    assert_allclose(regression.gradient_descent(lambda p: A @ p, start, 0.1, 7), want)


@pytest.mark.parametrize("size", range(5))
def test_planes_and_curves(size):
    rng = np.random.default_rng(size)
    X, y = rng.uniform(-3, 3, (20, size + 1)), rng.normal(size=20)
    model = LinearRegression().fit(X, y)
    weights, intercept = regression.least_squares(X, y)
    assert_allclose([*weights, intercept], [*model.coef_, model.intercept_])
    assert_allclose(regression.fit_polynomial(X[:, 0], y, size), np.polyfit(X[:, 0], y, size)[::-1])
