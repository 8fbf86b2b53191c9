import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import (
    expect,
    expect_frequencies,
    formula,
    matrices,
    numbers,
    raises,
    require,
    seeds,
    student,
)
from tests.support.sampling import (
    check_bernoulli,
    check_between,
    check_binomial,
    check_logistic,
    check_normal,
    check_seeding,
    check_tails,
    check_uniform,
    draws,
    probabilities,
    sizes,
)

few = settings(max_examples=15)


class TestSampleBernoulli:
    def test_worked(self, seed):
        """10,000 draws from Bernoulli(0.6)"""
        check_bernoulli(draws("sample_bernoulli", (0.6,), 10_000, seed), 0.6)

    @few
    @given(probabilities, sizes, seeds())
    def test_zeros_and_ones(self, p, n, rng_seed):
        """There are n draws, each 0 or 1"""
        sample = draws("sample_bernoulli", (p,), n, rng_seed)
        require(np.isin(sample, [0, 1]).all(), "only zeros and ones")

    def test_seeding(self, seed):
        """The seed decides the draws"""
        check_seeding("sample_bernoulli", (0.6,), seed)

    def test_not_a_probability(self):
        """A p above 1 raises ValueError"""
        with raises(ValueError):
            student.sample_bernoulli(1.5, 3, np.random.default_rng(0))


class TestSampleBinomial:
    def test_worked(self, seed):
        """2,000 draws from Binomial(100, 0.6)"""
        check_binomial(draws("sample_binomial", (100, 0.6), 2000, seed), 100, 0.6)

    @few
    @given(st.integers(1, 10), sizes, seeds())
    def test_certain_success(self, trials, n, rng_seed):
        """With p = 1, every trial succeeds"""
        expect(draws("sample_binomial", (trials, 1.0), n, rng_seed), np.full(n, trials))

    def test_seeding(self, seed):
        """The seed decides the draws"""
        check_seeding("sample_binomial", (10, 0.6), seed)


class TestSampleCategorical:
    def test_worked(self, seed):
        """10,000 draws with probabilities 0.3, 0.45 and 0.25"""
        p = np.array([0.3, 0.45, 0.25])
        expect_frequencies(draws("sample_categorical", (p,), 10_000, seed), p)

    @few
    @given(st.integers(0, 3), sizes, seeds())
    def test_certain_outcome(self, index, n, rng_seed):
        """An index of probability 1 is drawn every time"""
        p = np.eye(4)[index]
        expect(draws("sample_categorical", (p,), n, rng_seed), np.full(n, index))

    def test_seeding(self, seed):
        """The seed decides the draws"""
        check_seeding("sample_categorical", (np.array([0.3, 0.45, 0.25]),), seed)


class TestSampleUniform:
    def test_worked(self, seed):
        """10,000 draws from Uniform(0.25, 0.8)"""
        check_uniform(draws("sample_uniform", (0.25, 0.8), 10_000, seed), 0.25, 0.8)

    @few
    @given(st.integers(-10, 10), st.integers(1, 10), sizes, seeds())
    def test_range(self, a, width, n, rng_seed):
        """There are n draws, each between a and b"""
        check_between(draws("sample_uniform", (a, a + width), n, rng_seed), a, a + width)

    def test_seeding(self, seed):
        """The seed decides the draws"""
        check_seeding("sample_uniform", (0.25, 0.8), seed)


class TestSampleLogistic:
    def test_worked(self, seed):
        """10,000 draws from Logistic(0.5, 0.5)"""
        check_logistic(draws("sample_logistic", (0.5, 0.5), 10_000, seed), 0.5, 0.5)

    @few
    @given(numbers(), sizes, seeds())
    def test_narrow(self, mu, n, rng_seed):
        """With a tiny scale, every draw is close to mu"""
        sample = draws("sample_logistic", (mu, 0.001), n, rng_seed)
        expect(sample, np.full(n, mu), atol=0.05)

    def test_seeding(self, seed):
        """The seed decides the draws"""
        check_seeding("sample_logistic", (0.5, 0.5), seed)


class TestSampleNormal:
    def test_worked(self, seed):
        """10,000 draws from Normal(0, 2)"""
        check_normal(draws("sample_normal", (0.0, 2.0), 10_000, seed), 0, 2)

    def test_tails(self, seed):
        """Draws far from the mean are as common as they should be"""
        check_tails(0.0, 1.0, seed)

    @few
    @given(numbers(), sizes, seeds())
    def test_narrow(self, mu, n, rng_seed):
        """With a tiny standard deviation, every draw is close to mu"""
        sample = draws("sample_normal", (mu, 0.001), n, rng_seed)
        expect(sample, np.full(n, mu), atol=0.05)

    def test_seeding(self, seed):
        """The seed decides the draws"""
        check_seeding("sample_normal", (0.0, 2.0), seed)


class TestMonteCarlo:
    def test_worked(self):
        """The squares of 1, 2, 3 and 4 have mean 7.5 and standard error 3.2787"""
        samples = np.array([1.0, 2.0, 3.0, 4.0])
        expect(student.monte_carlo(formula("x**2"), samples), (7.5, 3.278719262))

    @given(st.integers(-10, 10), st.integers(1, 10))
    def test_two_samples(self, centre, step):
        """From two samples, the standard error is half the distance between them"""
        samples = np.array([centre - step, centre + step], dtype=float)
        expect(student.monte_carlo(formula("x"), samples), (centre, step))


class TestEstimatorBias:
    # Every sample of two tosses of a fair coin, which has mean 0.5 and variance 0.25.
    tosses = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])

    def test_mean(self):
        """The sample mean is unbiased"""
        expect(student.estimator_bias(formula("np.mean(x)"), self.tosses, 0.5), 0)

    def test_variance(self):
        """The variance over n falls short"""
        expect(student.estimator_bias(formula("np.var(x)"), self.tosses, 0.25), -0.125)

    @settings(max_examples=20)
    @given(matrices(max_side=3, dtype=float), numbers())
    def test_first_value(self, S, truth):
        """An estimator that takes the first value averages the first column"""
        expect(student.estimator_bias(formula("x[0]"), S, truth), np.mean(S[:, 0]) - truth)
