import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import as_array, cases, expect, numbers, require, seeds, student
from tests.support.markov import chain, check_walk, episode, hidden, preferences, walk

some = settings(max_examples=15)
WEATHER, UMBRELLAS = np.array([[0.9, 0.1], [0.5, 0.5]]), np.array([[0.8, 0.2], [0.4, 0.6]])


class TestNSteps:
    def test_worked(self):
        """The weather, one day and three days after rain"""
        expect(student.n_steps(np.array([0.0, 1.0]), WEATHER, 1), [0.5, 0.5])
        expect(student.n_steps(np.array([0.0, 1.0]), WEATHER, 3), [0.78, 0.22])

    @some
    @given(cases(chain, (3, 4)), st.integers(1, 6))
    def test_cycle(self, case, n):
        """A chain that always moves to the next state shifts the pmf round"""
        start, _ = case
        P = np.roll(np.eye(len(start)), 1, axis=1)
        expect(student.n_steps(start, P, n), np.roll(start, n))


class TestStationary:
    def test_worked(self):
        """The weather, and a walk along three states that bounces off the ends"""
        expect(student.stationary(WEATHER), [5 / 6, 1 / 6])
        bouncing = np.array([[0, 1, 0], [0.5, 0, 0.5], [0, 1, 0]])
        expect(student.stationary(bouncing), [0.25, 0.5, 0.25])

    @some
    @given(cases(chain, (2, 4)))
    def test_unchanged(self, case):
        """It sums to 1, and a step leaves it as it is"""
        _, P = case
        got = as_array(student.stationary(P), (len(P),))
        expect(got.sum(), 1, tol=1e-5, what="the sum")
        expect(got @ P, got, tol=1e-5, what="the pmf after a step")


class TestPagerank:
    def test_worked(self):
        """Three pages, of which the first links to both the others"""
        links = np.array([[0, 1, 1], [0, 0, 1], [1, 0, 0]])
        expect(student.pagerank(links, 0.5), np.array([14, 10, 15]) / 39)

    @some
    @given(st.integers(3, 6), numbers(0.1, 0.9))
    def test_star(self, size, damping):
        """Page 0 links to all the others and they link back, so two equations settle it"""
        links = np.zeros((size, size), dtype=np.int64)
        links[0, 1:] = links[1:, 0] = 1
        hub = (damping + (1 - damping) / size) / (1 + damping)
        expect(student.pagerank(links, damping), [hub] + [(1 - hub) / (size - 1)] * (size - 1))


class TestForward:
    def test_worked(self):
        """An umbrella, and then a day without one"""
        start = np.array([0.5, 0.5])
        got = student.forward(start, WEATHER, UMBRELLAS, np.array([1]))
        expect(got, (math.log(0.4), [0.25, 0.75]))
        got = student.forward(start, WEATHER, UMBRELLAS, np.array([1, 0]))
        expect(got, (math.log(0.256), [0.75, 0.25]))

    @some
    @given(cases(hidden, (2, 3), (2, 4), (2, 5)))
    def test_still(self, case):
        """If the state never changes, this is Bayes' rule"""
        start, _, E, symbols = case
        joint = start * E[:, symbols].prod(axis=1)
        got = student.forward(start, np.eye(len(start)), E, symbols)
        expect(got, (math.log(joint.sum()), joint / joint.sum()))


class TestMetropolis:
    @settings(max_examples=3)
    @given(seeds())
    def test_worked(self, rng_seed):
        """Weights of 1, 4 and 2: the states that follow each state have the right frequencies"""
        P = [[0.5, 0.5, 0], [0.125, 0.625, 0.25], [0, 0.5, 0.5]]
        check_walk(np.log([1, 4, 2]), 0, P, rng_seed)

    def test_seeding(self, seed):
        """The same seed gives the same walk, and a second call gives another"""
        rng = np.random.default_rng(seed)
        first, second, again = (
            walk(np.zeros(5), 2, 60, source) for source in (rng, rng, np.random.default_rng(seed))
        )
        require((first == again).all(), "the same walk from the same seed")
        require((first != second).any(), "another walk from a second call with the same generator")


class TestDiscountedReturns:
    def test_worked(self):
        """Four rewards, with a discount of a half"""
        expect(student.discounted_returns(np.array([1.0, -2.0, 0.0, 8.0]), 0.5), [1, 0, 4, 8])

    @some
    @given(st.integers(1, 8), numbers(0.1, 0.9))
    def test_steady(self, length, gamma):
        """A reward of 1 at every step gives geometric sums"""
        want = (1 - gamma ** np.arange(length, 0, -1)) / (1 - gamma)
        expect(student.discounted_returns(np.ones(length), gamma), want)


class TestReinforceGradient:
    def test_worked(self):
        """Returns of 2, 2 and 4 against a baseline of 1, with two visits to state 0"""
        logits, rewards = np.log([[1.0, 3.0], [2.0, 2.0], [5.0, 1.0]]), np.array([1.0, 0.0, 4.0])
        states, actions = np.array([0, 1, 0]), np.array([1, 1, 0])
        got = student.reinforce_gradient(logits, states, actions, rewards, 0.5, 1)
        expect(got, [[2, -2], [-0.5, 0.5], [0, 0]])

    @some
    @given(cases(episode, (2, 3), (2, 3), (2, 5)), numbers(0.1, 1))
    def test_rows(self, case, gamma):
        """Each row sums to 0, since raising all of a state's logits changes nothing"""
        got = as_array(student.reinforce_gradient(*case, gamma, 0.5), case[0].shape)
        expect(got.sum(axis=1), np.zeros(len(got)), atol=1e-4, what="the rows' sums")


class TestDpoLoss:
    def test_worked(self):
        """Two pairs, with margins of 1 and -2"""
        policy, reference = np.array([[-1.0, -3], [-6, -1]]), np.array([[-2.0, -2], [-3, -2]])
        want = 1.2200948, [[-0.0672354, 0.0672354], [-0.2201993, 0.2201993]]
        expect(student.dpo_loss(policy, reference, 0.5), want)

    @some
    @given(cases(preferences, (1, 4)), numbers(0.1, 2))
    def test_untrained(self, case, beta):
        """While the policy is the reference, every preference is a coin toss"""
        policy, _ = case
        gradient = np.tile([-1, 1], (len(policy), 1)) * beta / 2 / len(policy)
        expect(student.dpo_loss(policy, policy.copy(), beta), (math.log(2), gradient))
