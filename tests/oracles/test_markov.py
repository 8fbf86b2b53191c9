"""The markov solutions against SciPy and closed forms."""

import itertools

import numpy as np
from numpy.testing import assert_allclose
from scipy import linalg, optimize, signal, special, stats

from solutions import markov
from tests.support.markov import chain, episode, hidden, preferences, values, web


def slopes(f, x):
    return optimize.approx_fprime(x.ravel(), lambda v: f(v.reshape(x.shape))).reshape(x.shape)


def test_counting_heads_is_binomial():
    P = 0.7 * np.eye(8) + 0.3 * np.roll(np.eye(8), 1, axis=1)
    assert_allclose(markov.n_steps(np.eye(8)[0], P, 6), stats.binom(6, 0.3).pmf(range(8)))


def test_the_stationary_pmf():
    _, P = chain(0, 5)
    (want,) = linalg.null_space(P.T - np.eye(5)).T
    assert_allclose(markov.stationary(P), want / want.sum())


def test_pagerank_as_a_linear_system():
    """The ranks are proportional to the visits of a surfer who stops instead of jumping."""
    links = web(1, 6) * np.arange(6)[:, None] + np.diag([0, 0, 1, 0, 2, 0])
    follow = links / links.sum(axis=1, keepdims=True).clip(1)
    visits = linalg.solve(np.eye(6) - 0.85 * follow.T, np.ones(6))
    assert_allclose(markov.pagerank(links, 0.85), visits / visits.sum())


def test_the_forward_algorithm_sums_over_every_path():
    start, P, E, symbols = case = hidden(2, 3, 4, 5)
    ends = np.zeros(3)
    for path in map(list, itertools.product(range(3), repeat=5)):
        ends[path[-1]] += start[path[0]] * P[path[:-1], path[1:]].prod() * E[path, symbols].prod()
    assert_allclose(np.hstack(markov.forward(*case)), [np.log(ends.sum()), *ends / ends.sum()])


def test_metropolis_finds_a_binomial():
    target = stats.binom(6, 0.4)
    path = markov.metropolis(target.logpmf(range(7)) + 50, 0, 40_000, np.random.default_rng(0))
    assert_allclose([np.mean(path == k) for k in range(7)], target.pmf(range(7)), atol=0.015)


def test_returns_and_the_policy_gradient():
    logits, states, actions, rewards = case = episode(3, 3, 4, 9)
    returns = signal.lfilter([1], [1, -0.8], rewards[::-1])[::-1]
    assert_allclose(markov.discounted_returns(rewards, 0.8), returns)
    want = slopes(lambda Z: (returns - 0.4) @ special.log_softmax(Z, 1)[states, actions], logits)
    assert_allclose(markov.reinforce_gradient(*case, 0.8, 0.4), want, atol=1e-5)


def test_reinforce_is_unbiased_without_a_discount():
    """An episode has two steps, and the first action chooses the second state."""
    logits, R = values(4, 2, 2, 2)
    runs = [(np.array([0, a]), np.array([a, b])) for a in (0, 1) for b in (0, 1)]

    def average(Z, f):
        return sum(special.softmax(Z, 1)[run].prod() * f(run) for run in runs)

    got = average(logits, lambda run: markov.reinforce_gradient(logits, *run, R[run], 1, 0.7))
    assert_allclose(got, slopes(lambda Z: average(Z, lambda run: R[run].sum()), logits), atol=1e-6)


def test_the_dpo_loss():
    policy, reference = preferences(5, 4)

    def loss(logs):
        return -special.log_expit(-0.3 * np.diff(logs - reference)).mean()

    got, gradient = markov.dpo_loss(policy, reference, 0.3)
    assert_allclose(got, loss(policy))
    assert_allclose(gradient, slopes(loss, policy), atol=1e-6)
