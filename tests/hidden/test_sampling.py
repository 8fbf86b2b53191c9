import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.testing import (
    agree,
    as_array,
    expect,
    expect_frequencies,
    formula,
    matrices,
    numbers,
    raises,
    student,
    varied,
    vectors,
)
from tests.support.sampling import (
    check_bernoulli,
    check_binomial,
    check_independence,
    check_logistic,
    check_normal,
    check_tails,
    check_uniform,
    draws,
)


def check_sizes(name, seed, **parameters):
    """No draws, one, and odd and even numbers of them, with every argument given by name."""
    rng = np.random.default_rng(seed)
    for n in (0, 1, 2, 3, 7):
        as_array(getattr(student, name)(**parameters, n=n, rng=rng), (n,))


class TestSampleBernoulli:
    @varied
    @pytest.mark.parametrize("p", [0.004, 0.12, 0.27, 0.61, 0.93])
    def test_distribution(self, p, seed):
        """Ones come up with probability p"""
        check_bernoulli(draws("sample_bernoulli", (p,), 20_000, seed), p)

    def test_independent(self, seed):
        """The draws are independent"""
        check_independence("sample_bernoulli", (0.5,), seed)

    def test_edges(self, seed):
        """Certain outcomes, and any number of draws"""
        for p in (0, 1, 0.0, 1.0):
            expect(draws("sample_bernoulli", (p,), 500, seed), np.full(500, p))
        check_sizes("sample_bernoulli", seed, p=0.3)

    @pytest.mark.parametrize(("p", "n"), [(-0.001, 4), (1.001, 4), (-1, 1), (2, 0)])
    def test_not_a_probability(self, p, n):
        """Any p that is not a probability raises ValueError"""
        with raises(ValueError):
            student.sample_bernoulli(p, n, np.random.default_rng(0))


class TestSampleBinomial:
    @varied
    @pytest.mark.parametrize(
        ("trials", "p", "n"), [(1, 0.3, 4000), (5, 0.1, 10_000), (9, 0.85, 8000), (100, 0.03, 1000)]
    )
    def test_distribution(self, trials, p, n, seed):
        """The counts are binomial, for few trials and for many"""
        check_binomial(draws("sample_binomial", (trials, p), n, seed), trials, p)

    def test_independent(self, seed):
        """The draws are independent"""
        check_independence("sample_binomial", (5, 0.5), seed)

    def test_edges(self, seed):
        """Certain outcomes, and any number of draws"""
        for trials, p in [(0, 0.4), (7, 0), (100, 0.0), (7, 1), (100, 1.0)]:
            expect(draws("sample_binomial", (trials, p), 50, seed), np.full(50, trials * p))
        check_sizes("sample_binomial", seed, trials=3, p=0.3)


class TestSampleCategorical:
    @varied
    @pytest.mark.parametrize("p", [[0.7, 0.3], [0.15, 0.004, 0.5, 0.046, 0.3], [0.1] * 10])
    def test_distribution(self, p, seed):
        """Each index comes up with its probability"""
        expect_frequencies(draws("sample_categorical", (np.array(p),), 20_000, seed), p)

    def test_independent(self, seed):
        """The draws are independent"""
        check_independence("sample_categorical", (np.array([0.2, 0.3, 0.4, 0.1]),), seed)

    def test_impossible(self, seed):
        """An index of probability 0 is never drawn"""
        p = np.array([0, 0.25, 0, 0, 0.6, 0.15, 0])
        expect_frequencies(draws("sample_categorical", (p,), 10_000, seed), p)

    def test_edges(self, seed):
        """Integer probabilities, and any number of draws"""
        for p, index in [([1], 0), ([0, 1, 0], 1), ([0, 0, 1], 2)]:
            expect(draws("sample_categorical", (np.array(p),), 20, seed), np.full(20, index))
        check_sizes("sample_categorical", seed, p=np.array([0.2, 0.5, 0.3]))


class TestSampleUniform:
    @varied
    @pytest.mark.parametrize(("a", "b"), [(-3, 5), (-7.5, -2.25), (1000.0, 1000.01)])
    def test_distribution(self, a, b, seed):
        """The draws are uniform, on wide and narrow intervals"""
        check_uniform(draws("sample_uniform", (a, b), 10_000, seed), a, b)

    def test_independent(self, seed):
        """The draws are independent"""
        check_independence("sample_uniform", (-1.5, 4.0), seed)

    def test_sizes(self, seed):
        """Any number of draws"""
        check_sizes("sample_uniform", seed, a=2, b=5)


class TestSampleLogistic:
    @varied
    @pytest.mark.parametrize(
        ("mu", "s", "n"), [(-3, 2, 40_000), (0.75, 1.4, 4000), (12.5, 0.1, 4000)]
    )
    def test_distribution(self, mu, s, n, seed):
        """The draws are logistic, tails included"""
        check_logistic(draws("sample_logistic", (mu, s), n, seed), mu, s)

    def test_independent(self, seed):
        """The draws are independent"""
        check_independence("sample_logistic", (1.5, 2.5), seed)

    def test_sizes(self, seed):
        """Any number of draws"""
        check_sizes("sample_logistic", seed, mu=2, s=3)


class TestSampleNormal:
    @varied
    @pytest.mark.parametrize(
        ("mu", "sigma", "n"), [(-4, 3, 40_000), (0.75, 1.8, 4000), (12.5, 0.1, 4000)]
    )
    def test_distribution(self, mu, sigma, n, seed):
        """The draws are normal, tails included"""
        check_normal(draws("sample_normal", (mu, sigma), n, seed), mu, sigma)

    def test_tails(self, seed):
        """The far tails are not too thin"""
        check_tails(1.5, 4, seed)

    def test_independent(self, seed):
        """The draws are independent"""
        check_independence("sample_normal", (1.5, 2.5), seed)

    def test_sizes(self, seed):
        """Any number of draws"""
        check_sizes("sample_normal", seed, mu=2, sigma=3)


class TestMonteCarlo:
    @varied
    @settings(max_examples=20)
    @given(
        st.sampled_from(["np.sin(x)", "x**2 / 8 - x", "np.exp(x / 4)"]),
        vectors(min_size=2, dtype=float),
    )
    @example("x**2 / 8 - x", np.array([0.5, -2.25, 7.0, 3.5, -6.0]))
    def test_generated(self, source, samples):
        """Generated samples and functions"""
        agree("monte_carlo", formula(source), samples)

    def test_integers(self):
        """Integer samples, and arguments given by name"""
        agree("monte_carlo", f=formula("x / 4"), samples=np.array([3, -1, 6, 2, 9]))
        agree("monte_carlo", f=formula("x * x"), samples=np.array([2, 5]))

    def test_no_spread(self):
        """Values that are all equal have no standard error"""
        expect(student.monte_carlo(formula("x * x"), np.array([3.0, -3.0, 3.0])), (9, 0))


class TestEstimatorBias:
    @varied
    @settings(max_examples=20)
    @given(
        st.sampled_from(["np.max(x)", "np.var(x)", "np.median(x)", "x[-1] - 2 * x[0]"]),
        matrices(min_side=2, dtype=float),
        numbers(),
    )
    @example("np.max(x)", np.array([[1.5, 7.0], [-2.0, 0.5], [3.0, 2.25]]), 9.5)
    @example("np.var(x)", np.array([[1.5, 7.0, 4.0, -1.0], [-2.0, 0.5, 3.0, 2.25]]), 1.25)
    def test_generated(self, source, S, truth):
        """Generated samples and estimators"""
        agree("estimator_bias", formula(source), S, truth)

    def test_integers(self):
        """Integer samples, and arguments given by name"""
        S = np.array([[1, 4, 2], [7, 0, 3], [5, 5, 1], [2, 8, 9]])
        agree("estimator_bias", estimator=formula("np.var(x)"), S=S, truth=3)
        agree("estimator_bias", estimator=formula("np.max(x)"), S=S, truth=10)

    def test_one_row_or_column(self):
        """A single sample, and samples of a single value"""
        S = np.array([[2.5, -1.0, 6.0]])
        agree("estimator_bias", formula("np.max(x)"), S, 1.5)
        agree("estimator_bias", formula("np.max(x)"), S.T, 1.5)
