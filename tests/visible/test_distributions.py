import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autograder.testing import expect, formula, numbers, raises, student, vectors
from tests.support.distributions import chances, intervals, scales


class TestBernoulliPmf:
    def test_worked(self):
        """Success has probability p, and failure the rest"""
        expect(student.bernoulli_pmf(1, 0.6), 0.6)
        expect(student.bernoulli_pmf(0, 0.6), 0.4)

    @given(st.integers(2, 10), chances())
    def test_impossible(self, k, p):
        """One trial never gives more than 1"""
        expect(student.bernoulli_pmf(k, p), 0.0)


class TestBinomialPmf:
    def test_worked(self):
        """The worked examples"""
        expect(student.binomial_pmf(2, 4, 0.5), 0.375)
        expect(student.binomial_pmf(2, 3, 0.6), 0.432)
        expect(student.binomial_pmf(60, 100, 0.6), 0.081219145)

    def test_impossible(self):
        """There are never more successes than trials"""
        expect(student.binomial_pmf(5, 4, 0.3), 0.0)

    @given(st.integers(1, 8), chances())
    def test_all_or_nothing(self, n, p):
        """There is just one way for all trials to succeed, and one for all to fail"""
        expect(student.binomial_pmf(n, n, p), p**n)
        expect(student.binomial_pmf(0, n, p), (1 - p) ** n)


class TestUniformPdf:
    def test_number(self):
        """A number inside the interval, and one outside"""
        expect(student.uniform_pdf(2, 1, 5), 0.25)
        expect(student.uniform_pdf(6, 1, 5), 0.0)

    def test_array(self):
        """An array, with both ends of the interval"""
        x = np.array([0.0, 1.0, 3.0, 5.0, 6.0])
        expect(student.uniform_pdf(x, 1, 5), np.array([0.0, 0.25, 0.25, 0.25, 0.0]))

    def test_backwards(self):
        """Ends in the wrong order raise ValueError"""
        with raises(ValueError):
            student.uniform_pdf(2, 5, 1)

    @given(intervals())
    def test_area(self, interval):
        """The height in the middle makes a rectangle of area 1"""
        a, b = interval
        expect(student.uniform_pdf((a + b) / 2, a, b), 1 / (b - a))


class TestNormalPdf:
    def test_number(self):
        """The worked examples"""
        expect(student.normal_pdf(0, 0, 1), 0.398942280)
        expect(student.normal_pdf(4, 1, 2), 0.064758798)

    def test_array(self):
        """An array gives an array"""
        x = np.array([-2.0, 0.0, 2.0])
        expect(student.normal_pdf(x, 0, 2), np.array([0.120985362, 0.199471140, 0.120985362]))

    def test_negative_sigma(self):
        """A negative sigma raises ValueError"""
        with raises(ValueError):
            student.normal_pdf(0, 0, -1)

    @given(numbers(), scales())
    def test_peak(self, mu, sigma):
        """The peak is at mu, and a bell twice as wide is half as high"""
        expect(student.normal_pdf(mu, mu, sigma), 0.398942280 / sigma)


class TestNormalCdf:
    def test_number(self):
        """The worked examples"""
        expect(student.normal_cdf(0, 0, 1), 0.5, atol=1e-9)
        expect(student.normal_cdf(3, 1, 2), 0.8413447460685429, atol=1e-9)

    def test_array(self):
        """An array gives an array"""
        want = np.array([0.0227501319481792, 0.5, 0.9772498680518208])
        expect(student.normal_cdf(np.array([-2.0, 0.0, 2.0]), 0, 1), want, atol=1e-9)

    @given(numbers(), scales())
    def test_one_sigma(self, mu, sigma):
        """About 16 % always lies more than one sigma below the mean"""
        expect(student.normal_cdf(mu - sigma, mu, sigma), 0.15865525393145707, atol=1e-9)


class TestLogisticPdf:
    def test_number(self):
        """The worked examples"""
        expect(student.logistic_pdf(0, 0, 1), 0.25)
        expect(student.logistic_pdf(1, 0.5, 0.5), 0.393223866)

    def test_array(self):
        """An array gives an array"""
        x = np.array([-1.0, 1.0, 5.0])
        expect(student.logistic_pdf(x, 1, 2), np.array([0.098305967, 0.125, 0.052496793]))

    def test_far(self):
        """Far from mu the density is 0, on both sides"""
        expect(student.logistic_pdf(1000, 0, 1), 0.0)
        expect(student.logistic_pdf(-1000, 0, 1), 0.0)

    @given(numbers(), scales())
    def test_peak(self, mu, s):
        """The peak is at mu, and a curve twice as wide is half as high"""
        expect(student.logistic_pdf(mu, mu, s), 0.25 / s)


class TestLogisticCdf:
    def test_number(self):
        """The worked examples"""
        expect(student.logistic_cdf(0, 0, 1), 0.5)
        expect(student.logistic_cdf(1, 0.5, 0.5), 0.731058579)

    def test_array(self):
        """An array gives an array"""
        x = np.array([-1.0, 1.0, 5.0])
        expect(student.logistic_cdf(x, 1, 2), np.array([0.268941421, 0.5, 0.880797078]))

    def test_far(self):
        """Far from mu it reaches 0 and 1"""
        expect(student.logistic_cdf(-1000, 0, 1), 0.0)
        expect(student.logistic_cdf(1000, 0, 1), 1.0)

    @given(numbers(), scales())
    def test_one_scale(self, mu, s):
        """About 27 % always lies more than s below mu"""
        expect(student.logistic_cdf(mu - s, mu, s), 0.268941421)


class TestEmpiricalCdf:
    def test_number(self):
        """Samples equal to x count"""
        expect(student.empirical_cdf(np.array([3, 1, 3, 8]), 2), 0.25)
        expect(student.empirical_cdf(np.array([3, 1, 3, 8]), 3), 0.75)

    def test_array(self):
        """An array gives one share for each entry"""
        got = student.empirical_cdf(np.array([8, 1, 3, 3]), np.array([0.0, 4.5, 9.0]))
        expect(got, np.array([0.0, 0.75, 1.0]))

    @given(vectors())
    def test_range(self, samples):
        """It is 0 below the smallest sample, and 1 at the largest"""
        expect(student.empirical_cdf(samples, samples.min().item() - 1), 0.0)
        expect(student.empirical_cdf(samples, samples.max().item()), 1.0)


class TestIntervalProbability:
    def test_worked(self):
        """A quarter of a uniform distribution"""
        expect(student.interval_probability(formula("np.clip(x / 8, 0, 1)"), 1, 3), 0.25)

    def test_backwards(self):
        """Ends in the wrong order raise ValueError"""
        with raises(ValueError):
            student.interval_probability(formula("np.clip(x / 8, 0, 1)"), 3, 1)

    @given(intervals())
    def test_uniform(self, interval):
        """Under a uniform distribution, probability is in proportion to length"""
        a, b = interval
        cdf = formula("np.clip((x + 20) / 40, 0, 1)")
        expect(student.interval_probability(cdf, a, b), (b - a) / 40)
