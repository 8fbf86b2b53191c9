import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autograder.testing import as_array, as_parts, expect, raises, student
from tests.support.bayes import chances, labelled, priors, samples, trials, truths

ILL_OR_HEALTHY = np.array([0.0005, 0.9995])
POSITIVE_TEST = np.array([1.0, 0.02])


class TestPosterior:
    def test_worked(self):
        """The worked examples"""
        got = student.posterior(np.array([0.25, 0.75]), np.array([0.9, 0.1]))
        expect(got, np.array([0.75, 0.25]))
        got = student.posterior(ILL_OR_HEALTHY, POSITIVE_TEST)
        expect(got, np.array([0.024402147, 0.975597853]))

    def test_impossible(self):
        """Impossible evidence raises ValueError"""
        with raises(ValueError):
            student.posterior(np.array([0.5, 0.5]), np.array([0.0, 0.0]))

    @given(priors(), chances())
    def test_uninformative(self, prior, chance):
        """Evidence that is equally likely under every hypothesis changes nothing"""
        expect(student.posterior(prior, np.full(len(prior), chance)), prior)


class TestSensitivitySpecificity:
    def test_worked(self):
        """Four ill people and five healthy ones"""
        truth = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0])
        result = np.array([1, 1, 1, 0, 1, 1, 1, 0, 0])
        expect(student.sensitivity_specificity(truth, result), (0.75, 0.4))

    @given(truths())
    def test_perfect(self, truth):
        """A perfect test scores 1 on both"""
        expect(student.sensitivity_specificity(truth, truth.copy()), (1.0, 1.0))


class TestPositivePredictiveValue:
    def test_rare(self):
        """A positive test for a rare illness is usually a false alarm"""
        expect(student.positive_predictive_value(0.0005, 1, 0.98), 0.024402147)

    def test_common(self):
        """A common illness and a weaker test"""
        expect(student.positive_predictive_value(0.2, 0.9, 0.7), 3 / 7)

    @given(chances())
    def test_coin(self, prevalence):
        """A test that is only a coin toss leaves the prevalence as it was"""
        expect(student.positive_predictive_value(prevalence, 0.5, 0.5), prevalence)


class TestSequentialPosterior:
    def test_worked(self):
        """Two positive tests for a rare illness"""
        got = student.sequential_posterior(ILL_OR_HEALTHY, np.array([POSITIVE_TEST] * 2))
        expect(got, np.array([0.555679040, 0.444320960]))

    @given(priors(), st.lists(chances(), min_size=1, max_size=4))
    def test_uninformative(self, prior, chance):
        """Observations that favour no hypothesis change nothing"""
        expect(student.sequential_posterior(prior, np.outer(chance, np.ones(len(prior)))), prior)

    def test_long(self):
        """2,000 observations whose evidence cancels out"""
        L = np.tile([[0.1, 0.2], [0.2, 0.1]], (1000, 1))
        expect(student.sequential_posterior(np.array([0.3, 0.7]), L), np.array([0.3, 0.7]))


class TestGaussianMle:
    def test_worked(self):
        """The worked examples"""
        expect(student.gaussian_mle(np.array([1, 5])), (3.0, 2.0))
        expect(student.gaussian_mle(np.array([2, 10, 3, 6, 4, 6, 10])), (5.857142857, 2.948538206))

    @given(samples())
    def test_numpy(self, x):
        """Agrees with NumPy's mean and standard deviation"""
        expect(student.gaussian_mle(x), (np.mean(x), np.std(x)))


class TestBernoulliMap:
    def test_worked(self):
        """The worked examples"""
        expect(student.bernoulli_map(np.array([1, 1, 1]), 2, 2), 0.8)
        expect(student.bernoulli_map(np.array([1, 0, 1, 1]), 2, 6), 0.4)

    @given(trials(), st.integers(2, 9))
    def test_balanced(self, x, strength):
        """Balanced data and a balanced prior give one half"""
        expect(student.bernoulli_map(np.concatenate([x, 1 - x]), strength, strength), 0.5)


class TestFitNaiveBayes:
    def test_worked(self):
        """Two classes of different sizes"""
        X = np.array([[1.0, 10.0], [6.0, 1.0], [5.0, 20.0], [9.0, 1.0], [12.0, 4.0]])
        shares = np.array([0.4, 0.6])
        means = np.array([[3.0, 15.0], [9.0, 2.0]])
        variances = np.array([[4.0, 25.0], [6.0, 2.0]])
        expect(student.fit_naive_bayes(X, np.array([0, 1, 0, 1, 1])), (shares, means, variances))

    @given(labelled(dtype=float))
    def test_overall_mean(self, data):
        """The class means, weighted by the priors, give the overall mean"""
        X, y = data
        classes = int(y.max()) + 1
        shares, means, _ = as_parts(student.fit_naive_bayes(X, y), 3)
        shares = as_array(shares, (classes,), what="priors")
        means = as_array(means, (classes, X.shape[1]), what="means")
        # The tolerances of the priors and the means add up in their product.
        expect(shares @ means, X.mean(axis=0), atol=1e-4, what="priors @ means")


class TestPredictNaiveBayes:
    def test_worked(self):
        """With equal priors and variances, the nearest mean wins"""
        X = np.array([[3.0, 5.0], [1.0, 0.0], [4.0, 1.0]])
        means = np.array([[0.0, 0.0], [4.0, 4.0]])
        got = student.predict_naive_bayes(X, np.array([0.5, 0.5]), means, np.ones((2, 2)))
        expect(got, np.array([1, 0, 1]))

    def test_priors(self):
        """A common class wins the close calls"""
        X, means = np.array([[1.5], [2.5]]), np.array([[0.0], [2.0]])
        got = student.predict_naive_bayes(X, np.array([0.9, 0.1]), means, np.ones((2, 1)))
        expect(got, np.array([0, 1]))

    def test_variances(self):
        """A narrow class wins near the centre, and a wide one further out"""
        X, variances = np.array([[1.4], [1.7], [-4.0]]), np.array([[1.0], [9.0]])
        got = student.predict_naive_bayes(X, np.array([0.5, 0.5]), np.zeros((2, 1)), variances)
        expect(got, np.array([0, 1, 1]))

    @given(st.lists(st.integers(-5, 5), min_size=2, max_size=4, unique=True))
    def test_own_mean(self, centres):
        """With equal priors and variances, each class wins at its own mean"""
        means = np.array([[centre, 1.0] for centre in centres])
        shares = np.full(len(means), 1 / len(means))
        got = student.predict_naive_bayes(means.copy(), shares, means, np.ones(means.shape))
        expect(got, np.arange(len(means)))
