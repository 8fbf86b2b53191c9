import numpy as np
import pytest
from scipy import stats

from solutions import sampling


@pytest.mark.parametrize(
    ("sampler", "parameters", "oracle"),
    [
        (sampling.sample_uniform, (0.25, 0.8), stats.uniform(0.25, 0.55)),
        (sampling.sample_logistic, (0.5, 0.5), stats.logistic(0.5, 0.5)),
        (sampling.sample_normal, (1, 2), stats.norm(1, 2)),
    ],
)
def test_continuous(sampler, parameters, oracle):
    draws = sampler(*parameters, 100_000, np.random.default_rng(0))
    assert stats.kstest(draws, oracle.cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("sampler", "parameters", "pmf"),
    [
        (sampling.sample_bernoulli, (0.6,), stats.bernoulli(0.6).pmf([0, 1])),
        (sampling.sample_binomial, (8, 0.6), stats.binom(8, 0.6).pmf(range(9))),
        (sampling.sample_categorical, (np.array([0.3, 0.45, 0.25]),), [0.3, 0.45, 0.25]),
    ],
)
def test_discrete(sampler, parameters, pmf):
    counts = np.bincount(sampler(*parameters, 100_000, np.random.default_rng(0)))
    assert stats.chisquare(counts, 100_000 * np.asarray(pmf)).pvalue > 0.001


def test_monte_carlo():
    samples = np.random.default_rng(0).normal(size=50)
    wanted = np.sin(samples).mean(), stats.sem(np.sin(samples))
    assert sampling.monte_carlo(np.sin, samples) == pytest.approx(wanted)


def test_variance_over_n_is_short_by_one_part_in_n():
    S = np.random.default_rng(0).normal(size=(10_000, 4))
    assert sampling.estimator_bias(np.var, S, 1) == pytest.approx(-0.25, abs=0.03)
    assert sampling.estimator_bias(np.mean, S, 0) == pytest.approx(0, abs=0.03)
