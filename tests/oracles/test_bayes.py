"""The Bayes solutions against SciPy, scikit-learn and exact arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB

from solutions import bayes


@pytest.fixture(params=range(2))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.mark.parametrize("rows", [1, 2000])
def test_posteriors(rng, rows):
    prior, counts = np.array([0.25, 0.125, 0.625]), rng.integers(100, 104, (rows, 3))
    joint = [Fraction(p) * math.prod(column) for p, column in zip(prior, counts.T.tolist())]
    exact = [float(term / sum(joint)) for term in joint]
    assert bayes.sequential_posterior(prior, counts / 1024) == approx(exact)
    if rows == 1:
        assert bayes.posterior(prior, counts[0] / 1024) == approx(exact)


def test_screening(rng):
    truth, result = rng.integers(0, 2, (2, 60))
    rates = bayes.sensitivity_specificity(truth, result)
    assert rates == approx(metrics.recall_score(truth, result, labels=[1, 0], average=None))
    precision = metrics.precision_score(truth, result)
    assert bayes.positive_predictive_value(truth.mean(), *rates) == approx(precision)


def test_gaussian_mle(rng):
    x = rng.normal(3, 2, 30)
    assert bayes.gaussian_mle(x) == approx(stats.norm.fit(x))


def test_bernoulli_map(rng):
    x = rng.integers(0, 2, 15)
    peak = optimize.minimize_scalar(
        lambda p: -stats.beta.logpdf(p, 2.5, 6) - stats.bernoulli.logpmf(x, p).sum(), bounds=(0, 1)
    )
    assert bayes.bernoulli_map(x, 2.5, 6) == approx(peak.x, abs=1e-5)


@pytest.mark.parametrize("features", [3, 1000])
def test_naive_bayes(rng, features):
    X, queries = rng.normal(0, 2, (2, 60, features))
    y = rng.integers(0, 3, 60)
    oracle = GaussianNB(var_smoothing=0).fit(X, y)
    model = bayes.fit_naive_bayes(X, y)
    for got, want in zip(model, [oracle.class_prior_, oracle.theta_, oracle.var_], strict=True):
        np.testing.assert_allclose(got, want, atol=1e-12)
    assert bayes.predict_naive_bayes(queries, *model).tolist() == oracle.predict(queries).tolist()
