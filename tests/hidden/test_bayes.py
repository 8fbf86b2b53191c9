import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import agree, arrays, expect, numbers, raises, seeds, student, varied
from tests.support.bayes import chances, labelled, likelihoods, priors, samples, trials, truths

PRIOR = np.array([0.15, 0.6, 0.25])
ROWS = np.array([[0.7, 0.1, 0.4], [0.2, 0.35, 0.9], [0.55, 0.8, 0.05], [0.3, 0.6, 0.45]])
TRUTH = np.array([0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 1, 1])
RESULT = np.array([1, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1])
FEATURES = np.array([[4, -1], [7, 2], [0, 5], [3, 3], [-2, 8], [6, 0], [1, -4], [9, 7]])
LABELS = np.array([2, 0, 1, 2, 0, 2, 1, 0])


@st.composite
def updates(draw):
    prior = draw(priors())
    return prior, draw(likelihoods((draw(st.integers(2, 5)), len(prior))))


@st.composite
def screenings(draw):
    truth = draw(truths())
    return truth, draw(arrays(truth.shape, low=0, high=1, dtype=int))


def without_close_calls(X, shares, means, variances):
    """Return the arguments, keeping only the rows of X that one class clearly wins."""
    terms = np.log(variances) + (X[:, np.newaxis] - means) ** 2 / variances
    scores = np.sort(np.log(shares) - terms.sum(axis=2) / 2, axis=1)
    return X[scores[:, -1] - scores[:, -2] > 0.01], shares, means, variances


def classifier(seed, classes, features, rows=20):
    """Return a model whose classes overlap, so that every term of the score matters."""
    rng = np.random.default_rng(seed)
    counts = rng.integers(1, 10, classes)
    means = rng.uniform(-2, 2, (classes, features)).round(2)
    variances = rng.uniform(0.4, 5, (classes, features)).round(2)
    X = rng.uniform(-4, 4, (rows, features)).round(2)
    return without_close_calls(X, counts / counts.sum(), means, variances)


class TestPosterior:
    @varied
    @given(updates())
    @example((PRIOR, ROWS))
    @example((PRIOR, 8 * ROWS))
    @example((PRIOR, ROWS / 1000))
    def test_generated(self, update):
        """Any number of hypotheses"""
        prior, L = update
        agree("posterior", prior, L[0])

    def test_zeros_and_integers(self):
        """Hypotheses that are ruled out, and integer arrays"""
        for prior, likelihood in [
            ([0.0, 0.4, 0.6], [0.9, 0.5, 0.25]),
            (PRIOR, [1, 0, 1]),
            ([0, 1, 0], [0.5, 0.2, 0.0]),
            ([1, 0], [1, 1]),
            ([1.0], [0.3]),
        ]:
            agree("posterior", prior=np.array(prior), likelihood=np.array(likelihood))

    @pytest.mark.parametrize("scale", [1e-10, 1e-40, 1e-250])
    def test_unlikely(self, scale):
        """Evidence that is very unlikely, but possible"""
        agree("posterior", PRIOR, scale * ROWS[0])

    def test_impossible(self):
        """Any evidence of probability 0 raises ValueError"""
        for prior, likelihood in [
            (PRIOR, [0, 0, 0]),
            ([0.5, 0.5, 0.0], [0.0, 0.0, 1.0]),
            ([1, 0], [0, 1]),
        ]:
            with raises(ValueError):
                student.posterior(np.array(prior), np.array(likelihood))


class TestSensitivitySpecificity:
    @varied
    @given(screenings())
    @example((TRUTH, RESULT))
    @example((RESULT, TRUTH))
    def test_generated(self, screening):
        """People in any order"""
        agree("sensitivity_specificity", truth=screening[0], result=screening[1])

    def test_extremes(self):
        """Tests that are always positive, always negative or always wrong"""
        expect(student.sensitivity_specificity(TRUTH, np.ones_like(TRUTH)), (1.0, 0.0))
        expect(student.sensitivity_specificity(TRUTH, np.zeros_like(TRUTH)), (0.0, 1.0))
        expect(student.sensitivity_specificity(TRUTH, 1 - TRUTH), (0.0, 0.0))


class TestPositivePredictiveValue:
    @varied
    @given(chances(), chances(), chances())
    @example(0.15, 0.85, 0.6)
    @example(0.0001, 0.95, 0.999)
    def test_generated(self, prevalence, sensitivity, specificity):
        """Any prevalence and any test"""
        agree("positive_predictive_value", prevalence, sensitivity, specificity)

    def test_certainties(self):
        """Probabilities of 0 and 1, as integers too"""
        for rates in [(0, 0.9, 0.8), (1, 0.9, 0.8), (0.3, 0, 0.8), (0.3, 0.9, 1.0), (0.3, 1, 0)]:
            agree("positive_predictive_value", *rates)
        agree("positive_predictive_value", prevalence=1, sensitivity=1, specificity=1)


class TestSequentialPosterior:
    @varied
    @given(updates())
    @example((PRIOR, ROWS))
    @example((PRIOR, ROWS[:3]))
    def test_generated(self, update):
        """A few observations"""
        agree("sequential_posterior", *update)

    def test_kinds(self):
        """One observation, integers, and likelihoods of any size"""
        for L in [ROWS[:1], np.array([[1, 3, 2], [4, 1, 2]]), ROWS * 1e-6, ROWS * 50]:
            agree("sequential_posterior", prior=PRIOR, L=L)
        agree("sequential_posterior", np.array([1]), ROWS[:, :1])

    def test_long_and_close(self):
        """A long run that leaves several hypotheses in play"""
        rng = np.random.default_rng(1)
        L = rng.uniform(0.02, 0.3, (2000, 1)) * rng.uniform(0.97, 1.03, (2000, 3))
        agree("sequential_posterior", PRIOR, L)
        agree("sequential_posterior", PRIOR, 40 * L)

    def test_long_and_decisive(self):
        """A long run that settles the question"""
        # The losers never recover, so it does no harm if rescaling rounds them to 0 on the way.
        L = np.tile([0.02, 0.5, 0.1], (2000, 1))
        expect(student.sequential_posterior(PRIOR, L), np.array([0.0, 1.0, 0.0]))

    def test_comeback(self):
        """A hypothesis that falls far behind can still recover"""
        L = np.repeat([[0.1, 0.5], [0.5, 0.1]], 40, axis=0)
        expect(student.sequential_posterior(np.array([0.35, 0.65]), L), np.array([0.35, 0.65]))


class TestGaussianMle:
    @varied
    @given(samples(dtype=float))
    @example(np.array([4.25, -1.5, 9.75, 0.5, 3.1]))
    @example(np.array([-0.3, -0.55]))
    def test_floats(self, x):
        """Arrays of floats"""
        agree("gaussian_mle", x)

    @given(samples(dtype=int))
    @example(np.array([7, -3, 12, 4, 4, 9]))
    def test_integers(self, x):
        """Arrays of integers"""
        agree("gaussian_mle", x=x)


class TestBernoulliMap:
    @varied
    @given(trials().map(lambda x: np.append(x, [1, 0])), st.integers(2, 9), st.integers(2, 9))
    @example(TRUTH, 3, 7)
    def test_whole(self, x, alpha, beta):
        """Whole numbers as alpha and beta"""
        agree("bernoulli_map", x, alpha, beta)

    @given(trials(), numbers(1.1, 9), numbers(1.1, 9))
    @example(RESULT, 1.5, 4.25)
    def test_floats(self, x, alpha, beta):
        """Floats as data and as alpha and beta"""
        agree("bernoulli_map", x=x.astype(float), alpha=alpha, beta=beta)

    def test_one_sided(self):
        """Data that is all ones or all zeros"""
        for x in [[1] * 6, [0] * 5, [1], [0]]:
            agree("bernoulli_map", np.array(x), 4, 2)


class TestFitNaiveBayes:
    @varied
    @given(labelled(dtype=float, min_columns=2))
    @example((FEATURES / 4, LABELS))
    def test_floats(self, data):
        """Float features, with labels in any order"""
        agree("fit_naive_bayes", *data)

    @given(labelled(dtype=int))
    @example((FEATURES, LABELS))
    def test_integers(self, data):
        """Integer features"""
        agree("fit_naive_bayes", X=data[0], y=data[1])

    def test_no_smoothing(self):
        """Variances are not smoothed, even where they are 0"""
        X = np.array([[2.0, 900.0, 1.0], [5.0, -700.0, 3.0], [2.0, 100.0, 4.0]])
        agree("fit_naive_bayes", X, np.array([1, 0, 1]))

    def test_one_class(self):
        """A single class"""
        agree("fit_naive_bayes", FEATURES / 4, np.zeros_like(LABELS))

    def test_one_feature(self):
        """A single feature"""
        agree("fit_naive_bayes", FEATURES[:, :1] / 4, LABELS % 2)


class TestPredictNaiveBayes:
    @varied
    @given(seeds(), st.integers(2, 4), st.integers(2, 4))
    @example(1, 3, 2)
    @example(2, 4, 4)
    @example(3, 2, 3)
    def test_generated(self, model_seed, classes, features):
        """Overlapping classes with different priors and variances"""
        agree("predict_naive_bayes", *classifier(model_seed, classes, features))

    def test_boundaries(self):
        """Points just either side of each boundary"""
        X = np.linspace(-6, 6, 121)[:, np.newaxis]
        means, variances = np.array([[-1.0], [0.5], [2.0]]), np.array([[0.3], [6.0], [1.5]])
        shares = np.array([0.2, 0.3, 0.5])
        agree("predict_naive_bayes", *without_close_calls(X, shares, means, variances))

    def test_integers(self):
        """Integer arrays, and a single row"""
        means, variances = np.array([[1, 4], [5, 1], [3, 3]]), np.array([[2, 9], [7, 3], [5, 4]])
        X, *_ = without_close_calls(FEATURES, PRIOR, means, variances)
        for rows in [X, X[:1]]:
            agree("predict_naive_bayes", X=rows, priors=PRIOR, means=means, variances=variances)

    def test_outliers(self):
        """Points that are unlikely under every class"""
        X, means = np.array([[12.0], [-11.0], [14.0]]), np.array([[0.0], [1.0]])
        got = student.predict_naive_bayes(X, np.array([0.7, 0.3]), means, np.ones((2, 1)))
        expect(got, np.array([1, 0, 1]))

    def test_many_features(self):
        """As many features as the contract allows"""
        rng = np.random.default_rng(4)
        means, variances = rng.uniform(-1, 1, (3, 1000)), rng.uniform(3, 9, (3, 1000))
        labels = np.array([2, 0, 1, 1, 2])
        X = rng.normal(means[labels], np.sqrt(variances[labels]))
        expect(student.predict_naive_bayes(X, PRIOR, means, variances), labels)
