"""The distribution solutions against SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from solutions import distributions

X = np.concatenate([np.random.default_rng(0).normal(1, 4, 50), [-1499, -2, 1, 3, 1501]])


@pytest.mark.parametrize("p", [0, 0.01, 0.6, 1])
def test_mass_functions(p):
    ks = range(-2, 203)
    assert [distributions.bernoulli_pmf(k, p) for k in ks] == approx(stats.bernoulli.pmf(ks, p))
    for n in [0, 1, 7, 200]:
        assert [distributions.binomial_pmf(k, n, p) for k in ks] == approx(
            stats.binom.pmf(ks, n, p)
        )


@pytest.mark.parametrize(
    ("name", "parameters", "oracle"),
    [
        ("uniform_pdf", (-2, 3), stats.uniform(-2, 5).pdf),
        ("normal_pdf", (1, 1.5), stats.norm(1, 1.5).pdf),
        ("normal_cdf", (1, 1.5), stats.norm(1, 1.5).cdf),
        ("logistic_pdf", (1, 1.5), stats.logistic(1, 1.5).pdf),
        ("logistic_cdf", (1, 1.5), stats.logistic(1, 1.5).cdf),
    ],
)
def test_continuous(name, parameters, oracle):
    function = getattr(distributions, name)
    with np.errstate(over="raise", invalid="raise"):
        assert function(X, *parameters) == approx(oracle(X), rel=1e-12, abs=1e-15)
    assert function(2, *parameters) == approx(oracle(2), rel=1e-12)


def test_empirical_cdf():
    samples = np.random.default_rng(1).integers(-5, 6, 40)
    assert distributions.empirical_cdf(samples, X) == approx(stats.ecdf(samples).cdf.evaluate(X))


def test_interval_probability():
    area = stats.norm.expect(lambda x: 1, lb=-1, ub=2)
    assert distributions.interval_probability(stats.norm.cdf, -1, 2) == approx(area)
