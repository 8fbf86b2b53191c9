"""The calculus solutions against SciPy and derivatives worked out by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize, stats

from solutions import calculus

POINTS = np.random.default_rng(0).uniform(-2, 2, (5, 3))


@pytest.mark.parametrize(("x", "y"), POINTS[:, :2])
def test_slopes(x, y):
    mean_slope = integrate.quad(np.cos, x, y)[0] / (y - x)
    assert_allclose(calculus.rate_of_change(np.sin, x, y), mean_slope)
    forward = optimize.approx_fprime([x], lambda p: np.sin(p[0]), 0.1)[0]
    assert_allclose(calculus.forward_difference(np.sin, x, 0.1), forward)
    central = np.gradient(np.sin([x - 0.1, x, x + 0.1]), 0.1)[1]
    assert_allclose(calculus.central_difference(np.sin, x, 0.1), central)
    assert_allclose(calculus.second_derivative(np.sin, x), -np.sin(x), atol=1e-6)
    complex_step = np.exp(np.sin(x + 1e-20j)).imag / 1e-20
    assert_allclose(calculus.chain_rule(np.exp, np.sin, np.cos, x), complex_step)


def test_integrals():
    grid = np.linspace(-1, 2, 8)
    assert_allclose(calculus.trapezoid(np.exp, -1, 2, 7), integrate.trapezoid(np.exp(grid), grid))
    beta = stats.beta(3, 5)
    assert_allclose(calculus.continuous_expectation(beta.pdf, 0, 1, 1000), beta.mean())


@pytest.mark.parametrize("x", POINTS)
def test_several_variables(x):
    slopes = optimize.rosen_der(x)
    assert_allclose(calculus.partial_derivative(optimize.rosen, x, 1), slopes[1], atol=1e-6)
    assert_allclose(calculus.gradient(optimize.rosen, x), slopes, atol=1e-6)
    got = calculus.jacobian(lambda p: optimize.rosen_der(p)[:2], x)
    assert_allclose(got, optimize.rosen_hess(x)[:2], atol=1e-6)
