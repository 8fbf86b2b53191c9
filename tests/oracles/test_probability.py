"""The probability solutions against SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.stats import contingency

from solutions import probability


@pytest.fixture(params=range(3))
def J(request):
    return np.random.default_rng(request.param).dirichlet(np.ones(12)).reshape(3, 4)


def test_is_pmf(J):
    assert probability.is_pmf(J.ravel())
    assert not probability.is_pmf(J[0])


def test_moments(J):
    values = np.arange(12) ** 2 - 30
    variable = stats.rv_discrete(values=(values, J.ravel()))
    assert probability.expectation(values, J.ravel()) == approx(variable.mean())
    assert probability.pmf_variance(values, J.ravel()) == approx(variable.var())


def test_marginals(J):
    for got, want in zip(probability.marginals(J), contingency.margins(J), strict=True):
        assert got == approx(want.ravel())


def test_conditionals_rebuild_the_table(J):
    columns = np.column_stack([probability.conditional(J, j) for j in range(4)])
    assert columns * contingency.margins(J)[1] == approx(J)


def test_independence(J):
    assert probability.are_independent(contingency.expected_freq(J))
    assert not probability.are_independent(J)


def test_information(J):
    J[0, 1] = 0
    p, q, _ = J / J.sum(axis=1, keepdims=True)
    assert probability.entropy(p) == approx(stats.entropy(p))
    assert probability.kl_divergence(p, q) == approx(stats.entropy(p, q))
    assert probability.kl_divergence(q, p) == stats.entropy(q, p) == np.inf
