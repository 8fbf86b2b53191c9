import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import agree, cases, expect_frequencies, numbers, seeds, varied
from tests.support.markov import (
    chain,
    check_walk,
    episode,
    hidden,
    preferences,
    values,
    walk,
    web,
)

some = settings(max_examples=25)
CYCLE = np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]])


def check_moves(log_weights, start, seed):
    rises = np.diff(log_weights)
    P = (np.diag(np.exp(rises.clip(max=0)), 1) + np.diag(np.exp(-rises.clip(0)), -1)) / 2
    check_walk(log_weights, start, P + np.diag(1 - P.sum(axis=1)), seed)


class TestNSteps:
    @varied
    @some
    @given(cases(chain, (2, 4)), st.integers(1, 4))
    def test_generated(self, case, n):
        """Generated chains"""
        agree("n_steps", *case, n)

    def test_no_steps(self, seed):
        """No steps"""
        agree("n_steps", *chain(seed, 3), 0)

    def test_integers(self, seed):
        """A start of integers, and many steps round a cycle"""
        agree("n_steps", np.array([0, 1, 0]), chain(seed, 3)[1], 2)
        agree("n_steps", np.array([0.5, 0.3, 0.2]), CYCLE, 1000)


class TestStationary:
    @varied
    @some
    @given(cases(chain, (2, 5)))
    def test_generated(self, case):
        """Generated chains"""
        agree("stationary", case[1])

    def test_cycles(self):
        """Chains that go round for ever"""
        agree("stationary", CYCLE)
        agree("stationary", np.array([[0, 0.3, 0.7], [1, 0, 0], [1, 0, 0]]))

    def test_slow(self):
        """A chain that hardly ever moves"""
        agree("stationary", np.array([[0.99999, 0.00001], [0.00003, 0.99997]]))

    def test_left_behind(self):
        """States that are never visited again, and a single state"""
        agree("stationary", np.array([[0.5, 0.5, 0], [0, 1, 0], [0.2, 0.3, 0.5]]))
        agree("stationary", np.array([[1]]))


class TestPagerank:
    @varied
    @some
    @given(cases(web, (4, 6)), numbers(0.55, 0.95))
    def test_generated(self, links, damping):
        """Generated links"""
        agree("pagerank", links, damping)

    def test_dead_ends(self):
        """Pages without links"""
        agree("pagerank", np.array([[0, 1, 1], [0, 0, 0], [0, 1, 0]]), 0.85)
        agree("pagerank", np.zeros((2, 2)), 0.85)

    def test_repeats(self):
        """Several links to one page, and links from a page to itself"""
        agree("pagerank", np.array([[1.0, 3.0, 0.0], [2.0, 0.0, 1.0], [0.0, 0.0, 4.0]]), 0.8)

    @pytest.mark.parametrize("damping", [0, 0.95])
    def test_damping(self, damping):
        """The least damping and the most"""
        agree("pagerank", np.array([[0, 1, 0], [1, 0, 0], [1, 0, 0]]), damping)


class TestForward:
    @varied
    @some
    @given(cases(hidden, (2, 4), (2, 4), (2, 6)))
    def test_generated(self, case):
        """Generated models and symbols"""
        agree("forward", *case)

    def test_long(self, seed):
        """A long sequence"""
        start, P, _, symbols = hidden(seed, 2, 4, 1000)
        agree(
            "forward", start, P, np.array([[0.1, 0.2, 0.3, 0.4], [0.35, 0.3, 0.2, 0.15]]), symbols
        )

    def test_zeros(self):
        """Integer arrays, and probabilities of 0"""
        E = np.array([[0.5, 0.5], [0, 1], [0.75, 0.25]])
        agree("forward", np.array([0, 1, 0]), CYCLE, E, np.array([1, 0, 0, 1, 1]))


class TestMetropolis:
    @varied
    @settings(max_examples=8)
    @given(cases(values, (3, 4)), st.integers(0, 2), seeds())
    def test_generated(self, log_weights, start, rng_seed):
        """Generated weights: the states that follow each state"""
        check_moves(log_weights, start, rng_seed)

    def test_far_out(self, seed):
        """Integer logarithms that are far from 0, and far from each other"""
        check_moves(np.array([4000, 4002, 4001]), 1, seed)
        check_moves(np.array([-5000, -3000, -3001]), 0, seed)

    def test_first_step(self, seed):
        """The first entry is the state after one step"""
        rng = np.random.default_rng(seed)
        firsts = [walk(np.zeros(4), 2, 1, rng)[1] for _ in range(100)]
        expect_frequencies(firsts, [0, 0.5, 0, 0.5])

    def test_nowhere_to_go(self, seed):
        """No steps, and a single state"""
        walk(np.zeros(3), 1, 0, np.random.default_rng(seed))
        walk(np.array([2.5]), 0, 20, np.random.default_rng(seed))


class TestDiscountedReturns:
    @varied
    @some
    @given(cases(values, (2, 8)), numbers(0.1, 0.95))
    def test_generated(self, rewards, gamma):
        """Generated rewards"""
        agree("discounted_returns", rewards, gamma)

    def test_integers(self):
        """Integer rewards, and a single one"""
        agree("discounted_returns", np.array([1, 0, -3, 1]), 0.9)
        agree("discounted_returns", np.array([7]), 0.9)

    @pytest.mark.parametrize("gamma", [0, 1])
    def test_ends(self, gamma, seed):
        """The least gamma and the greatest"""
        agree("discounted_returns", values(seed, 4), gamma)

    def test_long(self, seed):
        """A long episode"""
        agree("discounted_returns", values(seed, 700), 0.25)


class TestReinforceGradient:
    @varied
    @some
    @given(cases(episode, (2, 3), (2, 4), (3, 7)), numbers(0.3, 0.95), numbers(-2, 2))
    def test_generated(self, case, gamma, baseline):
        """Generated policies and episodes"""
        agree("reinforce_gradient", *case, gamma, baseline)

    def test_far_out(self):
        """Integer arrays, with logits that are far from 0"""
        logits = np.array([[1000, 999, -1000], [-1000, -998, -999]])
        states, actions = np.array([0, 1, 0, 0]), np.array([2, 0, 1, 1])
        agree("reinforce_gradient", logits, states, actions, np.array([1, -2, 0, 3]), 1, 0)

    def test_one_step(self, seed):
        """A single step"""
        agree("reinforce_gradient", *episode(seed, 3, 2, 1), 0.5, 3)


class TestDpoLoss:
    @varied
    @some
    @given(cases(preferences, (2, 5)), numbers(0.1, 0.9))
    def test_generated(self, case, beta):
        """Generated pairs"""
        agree("dpo_loss", *case, beta)

    def test_far_out(self):
        """Differences of reward that are far from 0"""
        policy = np.array([[-1.0, -451.0], [-480.0, -5.0], [-2.0, -3.0]])
        agree("dpo_loss", policy, np.full((3, 2), -4.0), 2)

    def test_integers(self):
        """A single pair, of integers"""
        agree("dpo_loss", np.array([[-4, -2]]), np.array([[-3, -2]]), 1)
