"""The descriptive solutions against NumPy, SciPy, scikit-learn and exact arithmetic."""

import statistics

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.preprocessing import scale

from solutions import descriptive


@pytest.fixture(params=[5, 6, 101])
def X(request):
    return np.random.default_rng(request.param).gamma(2, 3, (request.param, 3))


def test_one_variable(X):
    x = X[:, 0]
    assert descriptive.mean(x) == approx(np.mean(x))
    assert descriptive.median(x) == approx(np.median(x))
    assert descriptive.skewness(x) == approx(stats.skew(x))
    assert descriptive.kurtosis(x) == approx(stats.kurtosis(x, fisher=False))


@pytest.mark.parametrize("ddof", [0, 1, 2])
def test_spread(X, ddof):
    x, y, _ = X.T
    assert descriptive.variance(x, ddof) == approx(np.var(x, ddof=ddof))
    assert descriptive.std(x, ddof) == approx(np.std(x, ddof=ddof))
    assert descriptive.covariance(x, y, ddof) == approx(np.cov(x, y, ddof=ddof)[0, 1])


def test_far_from_zero(X):
    x = (1e8 + X[:, 0]).tolist()
    assert descriptive.variance(x) == approx(statistics.pvariance(x), rel=1e-12)


def test_correlation(X):
    x, y, _ = X.T
    assert descriptive.correlation(x, y) == approx(stats.pearsonr(x, y).statistic)


def test_standardize(X):
    X[:, 1] = 4
    assert descriptive.standardize(X) == approx(scale(X))


def test_constant_data_whose_mean_is_rounded():
    x = np.full(3, 0.1)
    assert not descriptive.standardize(x[:, np.newaxis]).any()
    for function in [descriptive.skewness, descriptive.kurtosis]:
        with pytest.raises(ValueError):
            function(x)
