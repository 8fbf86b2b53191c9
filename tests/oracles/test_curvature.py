"""The curvature solutions against SciPy, scikit-learn and closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, optimize
from sklearn import linear_model

from solutions import curvature
from tests.support.curvature import constrained, definite, draws, regression, slope


def test_the_hessian():
    (x,) = draws(0, 4)
    assert_allclose(curvature.hessian(optimize.rosen, x), optimize.rosen_hess(x), atol=1e-3)


@pytest.mark.parametrize(("b", "convex"), [(0, True), (-5.9, True), (6, True), (6.1, False)])
def test_convexity_follows_the_discriminant(b, convex):
    assert curvature.is_convex(np.array([[1, b], [0, 9]])) == (b**2 <= 4 * 1 * 9) == convex


def test_newtons_method():
    grad, hess, start = lambda x: np.exp(x) - 3, lambda x: np.diag(np.exp(x)), np.array([2.0])
    want = optimize.newton(grad, 2.0, np.exp, maxiter=2, disp=False)
    assert_allclose(curvature.newton(grad, hess, start, 2), want)
    got = curvature.newton(optimize.rosen_der, optimize.rosen_hess, np.array([-1.2, 1]), 8)
    assert_allclose(got, [1, 1])


def test_the_best_rate():
    H = definite(1, 4)
    best = optimize.minimize_scalar(
        lambda rate: linalg.norm(np.eye(4) - rate * H, 2), bounds=(0, 2), options={"xatol": 1e-9}
    )
    assert_allclose(curvature.best_rate(H), [np.linalg.cond(H), best.x, best.fun], atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_the_line_search_on_a_quadratic(seed):
    """A step is good enough up to 2 (1 - share) times the one that reaches the line's minimum."""
    f, x, g, d = slope(seed, 3, 2)
    longest = 2 * (1 - 0.3) * optimize.minimize_scalar(lambda t: f(x + t * d)).x
    want = 0.6 ** np.ceil(np.log(longest) / np.log(0.6))
    assert_allclose(curvature.line_search(f, x, g, d, 0.3, 0.6), want)


def test_the_constrained_minimum_and_its_price():
    H, b, a, c = constrained(2, 3)

    def best(level):
        on_line = {"type": "eq", "fun": lambda x: a @ x - level}
        return optimize.minimize(lambda x: x @ H @ x / 2 - b @ x, b, constraints=on_line, tol=1e-12)

    x, multiplier = curvature.constrained_minimum(H, b, a, c)
    assert_allclose(x, best(c).x, atol=1e-5)
    assert_allclose(multiplier, best(c + 0.5).fun - best(c - 0.5).fun, atol=1e-5)


@pytest.mark.parametrize("v", [-3, -0.4, 0.9, 2.5])
def test_the_soft_threshold(v):
    want = optimize.minimize_scalar(lambda w: (w - v) ** 2 / 2 + 1.2 * abs(w)).x
    assert_allclose(curvature.soft_threshold(np.array([v]), 1.2), want, atol=1e-6)


def test_the_lasso():
    X, y = regression(3, 12, 5)
    # scikit-learn halves the squared error, so its penalty is half of ours.
    want = linear_model.Lasso(0.4, fit_intercept=False, tol=1e-12).fit(X, y).coef_
    assert 0 < np.count_nonzero(want) < 5
    assert_allclose(curvature.lasso(X, y, 0.8, 0.1, 1000), want, atol=1e-8)
