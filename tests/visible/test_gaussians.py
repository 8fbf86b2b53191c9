import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import as_array, cases, expect, numbers, raises, require, seeds, student
from tests.support.curvature import definite, draws
from tests.support.gaussians import check_draws, coded, gaussian, mixture, pair, schedule

some = settings(max_examples=12)
MEAN, S = np.array([1.0, 2.0]), np.array([[4.0, 2.0], [2.0, 10.0]])
LARGER = np.array([[4.0, 2.0, -2.0], [2.0, 10.0, 5.0], [-2.0, 5.0, 6.0]])
BETAS = np.array([0.36, 0.4375, 0.5])


class TestCholesky:
    def test_worked(self):
        """Three dimensions"""
        expect(student.cholesky(LARGER), [[2, 0, 0], [1, 3, 0], [-1, 2, 1]])

    def test_impossible(self):
        """A covariance that is too large for its variances raises ValueError"""
        with raises(ValueError):
            student.cholesky(np.array([[1.0, 2.0], [2.0, 1.0]]))

    @some
    @given(cases(definite, (2, 4)))
    def test_product(self, S):
        """The lower triangle of L, times its transpose, is S"""
        L = np.tril(as_array(student.cholesky(S), S.shape))
        expect(L @ L.T, S, tol=1e-5, what="L @ L.T")


class TestSampleGaussian:
    @settings(max_examples=3)
    @given(seeds())
    def test_correlated(self, rng_seed):
        """Two coordinates, their sum and their difference each have the right distribution"""
        check_draws(MEAN, np.array([[4.0, 1.8], [1.8, 1.0]]), rng_seed)

    def test_seeding(self, seed):
        """The same seed gives the same draws, and a second call gives others"""
        rng = np.random.default_rng(seed)
        first, second, again = (
            as_array(student.sample_gaussian(MEAN, S, 3, source), (3, 2))
            for source in (rng, rng, np.random.default_rng(seed))
        )
        require((first == again).all(), "the same draws from the same seed")
        require((first != second).all(), "other draws from a second call with the same generator")


class TestLogDensity:
    def test_worked(self):
        """Three points, whose z are (0, 0), (1, 0) and (1, 2)"""
        got = student.log_density(np.array([[1.0, 2.0], [3.0, 3.0], [3.0, 9.0]]), MEAN, S)
        expect(got, -math.log(12 * math.pi) - np.array([0, 0.5, 2.5]))

    @some
    @given(st.integers(1, 4), numbers(0.2, 5))
    def test_peak(self, size, variance):
        """At the mean of independent coordinates, each adds the log of its own peak"""
        got = student.log_density(np.ones((1, size)), np.ones(size), variance * np.eye(size))
        expect(got, [-size * math.log(2 * math.pi * variance) / 2])


class TestCondition:
    def test_worked(self):
        """Three coordinates, of which the first is known, and then the first two"""
        mean = np.array([1.0, 2.0, 3.0])
        got = student.condition(mean, LARGER, np.array([0]), np.array([5.0]))
        expect(got, ([4, 1], [[9, 6], [6, 5]]))
        expect(
            student.condition(mean, LARGER, np.array([0, 1]), np.array([5.0, 7.0])), ([3], [[1]])
        )

    @some
    @given(cases(gaussian, (3, 3)), numbers())
    def test_independent(self, case, value):
        """Knowing an independent coordinate changes nothing"""
        mean, S = case[0], case[1] * [[1, 0, 1], [0, 1, 0], [1, 0, 1]]
        got = student.condition(mean, S, np.array([1]), np.array([value]))
        expect(got, (mean[::2], S[::2, ::2]))


class TestGpPosterior:
    def test_worked(self):
        """Two readings that are too far apart to affect each other"""
        x, y, queries = np.array([0.0, 50.0]), np.array([2.0, -5.0]), np.array([0.0, 2.0, 50.0])
        want = [1.6, 0.9704491, -4], [0.2, 0.7056964, 0.2]
        expect(student.gp_posterior(x, y, queries, 2, 0.5), want)

    @some
    @given(numbers(0.5, 2), numbers(0.2, 2))
    def test_between(self, length, noise):
        """Halfway between equal readings, two equations become one"""
        near, far = math.exp(-1 / (2 * length**2)), math.exp(-2 / length**2)
        weight = 2 * near / (1 + noise**2 + far)
        got = student.gp_posterior(np.array([-1.0, 1.0]), np.ones(2), np.zeros(1), length, noise)
        expect(got, ([weight], [1 - weight * near]))


class TestEmStep:
    def test_worked(self):
        """Two components that are alike but for their weights share every row by those weights"""
        X, weights = np.array([[0.0], [1.0], [5.0]]), np.array([0.25, 0.75])
        got = student.em_step(X, weights, np.ones((2, 1)), np.ones((2, 1, 1)))
        expect(got, (weights, [[2], [2]], [[[14 / 3]], [[14 / 3]]]))

    @some
    @given(cases(mixture, (4, 6), (2, 2), (1, 1)))
    def test_one_component(self, case):
        """A single component takes the mean and the covariance, over N, of all the rows"""
        X = case[0]
        expect(student.em_step(*case), ([1], [X.mean(axis=0)], [np.cov(X.T, ddof=0)]))


class TestGaussianKl:
    def test_worked(self):
        """Two coordinates, in both orders"""
        q, p = (MEAN, np.array([0.5, 1.0])), (np.zeros(2), np.array([1.0, 2.0]))
        expect(student.gaussian_kl(*q, *p), 1.6362944)
        expect(student.gaussian_kl(*p, *q), 5.6137056)

    @some
    @given(cases(pair, (1, 4)))
    def test_shift(self, case):
        """With equal spreads, it is half the squared distance, in standard deviations"""
        mu_q, sigma, mu_p, _ = case
        want = np.sum(((mu_q - mu_p) / sigma) ** 2) / 2
        expect(student.gaussian_kl(mu_q, sigma, mu_p, sigma), want)


class TestElbo:
    def test_worked(self):
        """Two entries in x, a code of one, and two draws"""
        x, W, E = np.array([3.0, 1.0]), np.array([[2.0], [1.0]]), np.array([[1.0], [-1.0]])
        got = student.elbo(x, W, np.array([1.0]), np.array([0.5]), E)
        expect(got, (-3.7810242, [1], [-1]))

    @some
    @given(cases(coded, (2, 3), (2, 3), (2, 3)))
    def test_prior(self, case):
        """If q is the prior and every draw is 0, only the fit at z = 0 is left"""
        x, W, mu, _, E = case
        got = student.elbo(x, W, np.zeros(len(mu)), np.ones(len(mu)), np.zeros(E.shape))
        expect(got, (-(x @ x + len(x) * math.log(2 * math.pi)) / 2, x @ W, np.zeros(len(mu))))


class TestDiffuse:
    def test_worked(self):
        """One step of three, and then two"""
        x0, noise = np.array([5.0, -10.0]), np.array([1.0, 0.5])
        expect(student.diffuse(x0, BETAS, 1, noise), [4.6, -7.7])
        expect(student.diffuse(x0, BETAS, 2, noise), [3.8, -5.6])

    @some
    @given(seeds(), st.integers(1, 5))
    def test_variance(self, rng_seed, t):
        """The squares of the two multipliers add up to 1"""
        got = student.diffuse(np.array([1.0, 0.0]), schedule(rng_seed, 5), t, np.array([0.0, 1.0]))
        expect(np.sum(as_array(got, (2,)) ** 2), 1, tol=1e-5, what="the sum of the squares")


class TestDenoiseMean:
    def test_worked(self):
        """Back from the second step of three"""
        got = student.denoise_mean(np.array([5.0, 0.0]), np.array([3.8, 6.4]), BETAS, 2)
        expect(got, [4.3375, 2.7])

    @some
    @given(seeds(), st.integers(2, 5))
    def test_no_surprise(self, rng_seed, t):
        """If xt is just what x0 fades to, the mean is what it had faded to one step before"""
        (x0,), betas = draws(rng_seed, 3), schedule(rng_seed, 5)
        before = x0 * np.prod(np.sqrt(1 - betas[: t - 1]))
        expect(student.denoise_mean(x0, before * np.sqrt(1 - betas[t - 1]), betas, t), before)
