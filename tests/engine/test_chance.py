import numpy as np
import pytest
from scipy import stats

from autograder.testing import (
    chance,
    expect_distribution,
    expect_frequencies,
    expect_independent,
    expect_independent_pairs,
)

N = 40_000
BINOMIAL = stats.binom(5, 0.1).pmf(range(6))


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def expect_normal(draws):
    expect_distribution(draws, stats.norm.cdf, -4.8, 4.8)


def test_right_draws_pass(rng):
    normal, binomial = rng.normal(size=N), rng.binomial(5, 0.1, N)
    expect_normal(normal)
    expect_normal(normal.astype(np.float32))
    expect_frequencies(binomial, BINOMIAL)
    expect_frequencies(np.ones(N), [0, 1])
    for draws in (normal, normal[:101], binomial, np.zeros(10)):
        expect_independent(draws)


@pytest.mark.parametrize(
    "near_miss",
    [
        lambda rng: rng.logistic(0, 3**0.5 / np.pi, N),
        lambda rng: rng.triangular(-(6**0.5), 0, 6**0.5, N),
        lambda rng: rng.normal(0.08, 1, N),
        lambda rng: rng.normal(0, 1.06, N),
        lambda rng: rng.normal(size=N).clip(-2.5, 2.5),
        lambda rng: rng.normal(size=N).round(3),
        lambda rng: rng.normal(size=N // 2).repeat(2),
    ],
)
def test_near_normal_draws_fail(near_miss, rng):
    with pytest.raises(AssertionError):
        expect_normal(near_miss(rng))


@pytest.mark.parametrize(
    "near_miss",
    [
        lambda rng: rng.normal(0.5, 0.45**0.5, N).round().clip(0, 5),
        lambda rng: rng.poisson(0.5, N).clip(0, 5),
        lambda rng: np.append(rng.binomial(5, 0.1, N), 6),
        lambda rng: np.append(rng.binomial(5, 0.1, N), 0.5),
    ],
)
def test_near_binomial_draws_fail(near_miss, rng):
    with pytest.raises(AssertionError):
        expect_frequencies(near_miss(rng), BINOMIAL)


@pytest.mark.parametrize("view", [lambda u: u, lambda u: u < 0.9], ids=["uniform", "coin"])
@pytest.mark.parametrize(
    "arrange",
    [
        np.sort,
        lambda u: (np.arange(len(u)) + u) / len(u),
        lambda u: np.concatenate([u, 1 - u]),
        lambda u: np.concatenate([u, 1 - u[::-1]]),
        lambda u: np.column_stack([u, 1 - u]).ravel(),
        lambda u: u.repeat(2),
        lambda u: np.tile(u[:100], 60),
        lambda u: np.cumsum(u / 10) % 1,
    ],
)
def test_dependent_draws_fail(arrange, view):
    with pytest.raises(AssertionError, match="independent draws"):
        expect_independent(view(arrange(np.random.default_rng(0).random(6000))))


def test_shuffled_strata_fail_in_samples_of_two(rng):
    pairs = (rng.random((100, 2)).argsort() + rng.random((100, 2))) / 2
    with pytest.raises(AssertionError, match="link between the two"):
        expect_independent_pairs(pairs)


def test_a_failure_gives_both_counts():
    with pytest.raises(AssertionError, match="about 600 of the 1000 draws equal to 0, .* are 400"):
        expect_frequencies([0] * 400 + [1] * 600, [0.6, 0.4])


def fails(check, *args):
    try:
        check(*args)
    except AssertionError:
        return True
    return False


@pytest.mark.parametrize("p", [0.5, 0.02])
def test_exact_chance_of_a_false_alarm_on_frequencies(p):
    n = 200
    alarms = [k for k in range(n + 1) if fails(expect_frequencies, np.arange(n) < k, [1 - p, p])]
    assert 0 < stats.binom(n, p).pmf(alarms).sum() <= chance.FALSE_ALARM


def test_exact_chance_of_a_false_alarm_on_pairs():
    first = np.arange(120) < 60
    samples = [np.column_stack([first, np.roll(first, 60 - both)]) for both in range(61)]
    alarms = np.flatnonzero([fails(expect_independent_pairs, pairs) for pairs in samples])
    assert 0 < stats.hypergeom(120, 60, 60).pmf(alarms).sum() <= chance.FALSE_ALARM
