import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import (
    agree,
    as_array,
    cases,
    expect_independent,
    expect_independent_pairs,
    numbers,
    raises,
    seeds,
    student,
    varied,
)
from tests.support.curvature import definite, draws
from tests.support.gaussians import (
    check_draws,
    coded,
    gaussian,
    mixture,
    observed,
    pair,
    points,
    readings,
    schedule,
)

some = settings(max_examples=20)
MEAN, WHOLE = np.array([1, -2, 0]), np.array([[3, -1, 1], [-1, 2, 1], [1, 1, 5]])


class TestCholesky:
    @varied
    @some
    @given(cases(definite, (2, 5)))
    def test_generated(self, S):
        """Generated matrices"""
        agree("cholesky", S)

    def test_integers(self):
        """Integer matrices, and a single variance"""
        agree("cholesky", WHOLE)
        agree("cholesky", np.array([[2]]))

    def test_small(self):
        """Small variances"""
        agree("cholesky", WHOLE / 1e7)

    @pytest.mark.parametrize("S", [[[4, 2], [2, 1]], [[-1]], [[1, 0, 1], [0, 1, 1], [1, 1, 1]]])
    def test_not_definite(self, S):
        """A singular matrix, or a negative eigenvalue, raises ValueError"""
        with raises(ValueError):
            student.cholesky(np.array(S))


class TestSampleGaussian:
    @varied
    @settings(max_examples=8)
    @given(cases(gaussian, (2, 3)), seeds())
    def test_generated(self, case, rng_seed):
        """Generated Gaussians: each coordinate, a sum and a difference"""
        check_draws(*case, rng_seed)

    def test_independent(self, seed):
        """The rows are independent, for integer arguments"""
        expect_independent(check_draws(MEAN, WHOLE, seed)[:, 1])
        rng = np.random.default_rng(seed)
        pairs = [as_array(student.sample_gaussian(MEAN, WHOLE, 2, rng), (2, 3)) for _ in range(100)]
        expect_independent_pairs(np.array(pairs)[:, :, 0])

    def test_one_dimension(self, seed):
        """One dimension"""
        check_draws(np.array([3.0]), np.array([[0.09]]), seed)

    @pytest.mark.parametrize("n", [0, 1])
    def test_few(self, n, seed):
        """No draws, and one"""
        as_array(student.sample_gaussian(MEAN, WHOLE, n, np.random.default_rng(seed)), (n, 3))


class TestLogDensity:
    @varied
    @some
    @given(cases(points, (2, 4), (2, 4)))
    def test_generated(self, case):
        """Generated points and Gaussians"""
        agree("log_density", *case)

    def test_far(self):
        """Integers, far from the mean"""
        agree("log_density", np.array([[100, 200, -50], [1, 0, 1]]), MEAN, WHOLE)

    def test_determinant(self, seed):
        """A determinant that no float can hold"""
        X, mean = draws(seed, (2, 36), 36)
        agree("log_density", X * 1e5, mean, 1e10 * (np.eye(36) + 0.25))

    def test_single(self, seed):
        """One row, and one dimension"""
        agree("log_density", *points(seed, 1, 3))
        agree("log_density", *points(seed, 3, 1))


class TestCondition:
    @varied
    @some
    @given(cases(observed, (1, 3), (1, 3)))
    def test_generated(self, case):
        """Generated Gaussians and known coordinates"""
        agree("condition", *case)

    def test_order(self, seed):
        """Known coordinates that are not in order"""
        agree("condition", *gaussian(seed, 5), np.array([3, 0, 2]), np.array([1.5, -2.0, 0.25]))

    def test_integers(self):
        """Integer arrays"""
        agree("condition", MEAN, WHOLE, np.array([2]), np.array([3]))


class TestGpPosterior:
    @varied
    @some
    @given(cases(readings, (2, 4), (2, 4)), numbers(0.4, 2), numbers(0.15, 0.8))
    def test_generated(self, case, length, noise):
        """Generated readings, lengths and noise"""
        agree("gp_posterior", *case, length, noise)

    def test_repeats(self):
        """Integers, with points that are read twice and asked about twice"""
        x, y = np.array([1, 1, 3]), np.array([2, 4, -1])
        agree("gp_posterior", x, y, np.array([1, 2, 1]), 2, 2)

    def test_far(self):
        """One reading, and one query far from it"""
        agree("gp_posterior", np.array([0.5]), np.array([3.0]), np.array([90.0]), 0.5, 0.1)


class TestEmStep:
    @varied
    @settings(max_examples=15)
    @given(cases(mixture, (5, 7), (1, 3), (2, 3)))
    def test_generated(self, case):
        """Generated data and mixtures"""
        agree("em_step", *case)

    def test_far(self, seed):
        """A row that is far from every component"""
        X, *rest = mixture(seed, 5, 2, 2)
        agree("em_step", np.vstack([X, [150, -120]]), *rest)

    def test_integers(self):
        """Integer arrays"""
        X = np.array([[1, 0, 2], [0, -1, 1], [2, 2, 0], [-1, 0, 0], [3, -2, 1]])
        covariances = np.array([WHOLE, np.diag([2, 1, 3])])
        agree("em_step", X, np.array([0.4, 0.6]), np.array([MEAN, [1, 1, 1]]), covariances)


class TestGaussianKl:
    @varied
    @some
    @given(cases(pair, (2, 5)))
    def test_generated(self, case):
        """Generated pairs"""
        agree("gaussian_kl", *case)

    def test_integers(self):
        """Integer arrays, which differ or are the same"""
        agree("gaussian_kl", MEAN, np.array([1, 2, 3]), MEAN[::-1], np.array([2, 5, 1]))
        agree("gaussian_kl", MEAN, np.array([1, 2, 3]), MEAN, np.array([1, 2, 3]))


class TestElbo:
    @varied
    @some
    @given(cases(coded, (2, 4), (2, 3), (2, 4)))
    def test_generated(self, case):
        """Generated models and draws"""
        agree("elbo", *case)

    def test_single(self, seed):
        """A single draw, and a single entry in x"""
        agree("elbo", *coded(seed, 3, 2, 1))
        agree("elbo", *coded(seed, 1, 2, 3))

    def test_integers(self):
        """Integer arrays, with a large error"""
        agree("elbo", 50 * MEAN, np.triu(WHOLE), MEAN[::-1], np.array([1, 2, 3]), WHOLE)


class TestDiffuse:
    @varied
    @some
    @given(seeds(), st.integers(1, 5))
    def test_generated(self, rng_seed, t):
        """Generated schedules"""
        x0, noise = draws(rng_seed, 4, 4)
        agree("diffuse", x0, schedule(rng_seed, 6), t, noise)

    @pytest.mark.parametrize("t", [0, 3])
    def test_ends(self, t, seed):
        """No steps and every step, on a matrix of integers"""
        agree("diffuse", WHOLE, schedule(seed, 3), t, *draws(seed, (3, 3)))


class TestDenoiseMean:
    @varied
    @some
    @given(seeds(), st.integers(2, 5))
    def test_generated(self, rng_seed, t):
        """Generated schedules"""
        agree("denoise_mean", *draws(rng_seed, 4, 4), schedule(rng_seed, 6), t)

    @pytest.mark.parametrize("t", [1, 3])
    def test_ends(self, t, seed):
        """The first step and the last, on a matrix of integers"""
        agree("denoise_mean", WHOLE, *draws(seed, (3, 3)), schedule(seed, 3), t)
