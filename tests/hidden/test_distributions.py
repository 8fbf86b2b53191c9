import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import agree, expect, formula, numbers, raises, student, varied, vectors
from tests.support.distributions import chances, intervals, quarters, scales

FLOATS = np.array([2.75, -3.5, 0.25, 6.0, 1.5])
INTEGERS = np.array([4, -2, 0, 1, 7])
FAR = np.array([-1000, -750, -400, -40, -12, -8, 0, 1, 8, 12, 40, 400, 750, 1000])


def agree_on_integers(name, scale_name, **tolerance):
    for x in [INTEGERS, INTEGERS[:1], 4, -1]:
        agree(name, x=x, mu=1, **{scale_name: 3}, **tolerance)
    agree(name, INTEGERS, 0.5, 1.5, **tolerance)


def agree_far_out(name):
    agree(name, FAR, 0, 1)
    agree(name, 3 + FAR / 4, 3.0, 0.25)
    for z in FAR.tolist():
        agree(name, 2.0 * z - 5, -5.0, 2.0)


class TestBernoulliPmf:
    @varied
    @given(chances())
    @example(0.35)
    def test_outcomes(self, p):
        """Both outcomes"""
        agree("bernoulli_pmf", 0, p)
        agree("bernoulli_pmf", 1, p)

    def test_certain(self):
        """A trial whose outcome is certain"""
        for p in [0, 1, 0.0, 1.0]:
            for k in [0, 1]:
                agree("bernoulli_pmf", k=k, p=p)

    def test_impossible(self):
        """Every other k has probability 0"""
        for k in [-3, -1, 2, 7]:
            for p in [0.35, 0.0, 1]:
                expect(student.bernoulli_pmf(k, p), 0.0)


class TestBinomialPmf:
    @varied
    @given(st.integers(0, 6), st.integers(1, 6), chances())
    @example(3, 4, 0.35)
    @example(0, 3, 0.2)
    def test_small(self, successes, failures, p):
        """A few trials"""
        agree("binomial_pmf", successes, successes + failures, p)

    def test_large(self):
        """As many trials as the contract allows"""
        for k, n, p in [(13, 25, 0.5), (30, 70, 0.4), (100, 200, 0.5), (187, 200, 0.93)]:
            agree("binomial_pmf", k, n, p)
        for k, p in [(0, 0.01), (3, 0.01), (200, 0.99), (200, 0.01)]:
            agree("binomial_pmf", k, 200, p)

    def test_certain(self):
        """Certain success, certain failure, and no trials"""
        for p in [0, 1, 0.0, 1.0]:
            for k, n in [(0, 5), (2, 5), (5, 5), (0, 0), (100, 200)]:
                agree("binomial_pmf", k=k, n=n, p=p)
        expect(student.binomial_pmf(0, 0, 0.3), 1.0)

    def test_impossible(self):
        """An impossible k has probability 0"""
        for k, n in [(-1, 5), (-4, 5), (6, 5), (9, 5), (1, 0)]:
            for p in [0.3, 0.0, 1.0]:
                expect(student.binomial_pmf(k, n, p), 0.0)


class TestUniformPdf:
    @varied
    @given(intervals())
    @example((-1.5, 2.25))
    @example((0.25, 0.75))
    def test_numbers(self, interval):
        """Numbers below, inside and above the interval"""
        a, b = interval
        for x in [a - 0.125, a + 0.125, b + 0.125]:
            agree("uniform_pdf", x, a, b)

    @varied
    @given(st.lists(quarters(-6, 10), min_size=1, max_size=6), intervals())
    @example(FLOATS.tolist(), (-1.5, 2.25))
    @example([1.0], (0.5, 3.0))
    def test_arrays(self, x, interval):
        """Arrays of floats"""
        agree("uniform_pdf", np.array(x) + 0.125, *interval)

    def test_ends(self):
        """Both ends belong to the interval"""
        for x in [-1.5, 2.25, np.array([-1.5, 2.25])]:
            agree("uniform_pdf", x, -1.5, 2.25)

    def test_integers(self):
        """Integers"""
        for x in [INTEGERS, 3, -4]:
            agree("uniform_pdf", x=x, a=-1, b=5)
        agree("uniform_pdf", INTEGERS, 0.5, 4.5)

    def test_no_interval(self):
        """ValueError unless a is less than b"""
        for x, a, b in [(2.0, 2.0, 2.0), (0, 1, 1), (FLOATS, 3, 3), (FLOATS, 1.5, -1.0)]:
            with raises(ValueError):
                student.uniform_pdf(x, a, b)


class TestNormalPdf:
    @varied
    @given(numbers(-4, 4), numbers(-2, 2), scales())
    @example(2.75, -0.5, 1.7)
    @example(0.9, 1.0, 0.05)
    def test_numbers(self, x, mu, sigma):
        """Single numbers"""
        agree("normal_pdf", x, mu, sigma)

    @varied
    @given(vectors(dtype=float), numbers(-2, 2), scales())
    @example(FLOATS, 1.2, 2.5)
    @example(np.array([-1000.0, -4.0, 4.5, 1000.0]), 0.0, 1.0)
    def test_arrays(self, x, mu, sigma):
        """Arrays of floats"""
        agree("normal_pdf", x, mu, sigma)

    def test_integers(self):
        """Integers"""
        agree_on_integers("normal_pdf", "sigma")

    def test_bad_sigma(self):
        """ValueError unless sigma is positive"""
        for x, sigma in [(1.0, 0), (FLOATS, 0.0), (1.0, -0.5), (FLOATS, -2)]:
            with raises(ValueError):
                student.normal_pdf(x, 0.5, sigma)


class TestNormalCdf:
    @varied
    @given(numbers(-4, 4), numbers(-2, 2), scales())
    @example(2.75, -0.5, 1.7)
    @example(0.9, 1.0, 0.25)
    def test_numbers(self, x, mu, sigma):
        """Single numbers"""
        agree("normal_cdf", x, mu, sigma, atol=1e-9)

    @varied
    @given(vectors(max_size=5, dtype=float), numbers(-2, 2), scales())
    @example(FLOATS, 1.2, 2.5)
    def test_arrays(self, x, mu, sigma):
        """Arrays of floats"""
        agree("normal_cdf", x, mu, sigma, atol=1e-9)

    def test_integers(self):
        """Integers"""
        agree_on_integers("normal_cdf", "sigma", atol=1e-9)

    def test_tails(self):
        """The tails are accurate too"""
        for z in [-40.0, -9.0, -5.5, -4.0, 4.0, 5.5, 9.0, 40.0]:
            agree("normal_cdf", 1 + 2 * z, 1.0, 2.0, atol=1e-9)


class TestLogisticPdf:
    @varied
    @given(numbers(-4, 4), numbers(-2, 2), scales())
    @example(2.75, -0.5, 1.7)
    @example(0.9, 1.0, 0.05)
    def test_numbers(self, x, mu, s):
        """Single numbers"""
        agree("logistic_pdf", x, mu, s)

    @varied
    @given(vectors(dtype=float), numbers(-2, 2), scales())
    @example(FLOATS, 1.2, 2.5)
    def test_arrays(self, x, mu, s):
        """Arrays of floats"""
        agree("logistic_pdf", x, mu, s)

    def test_integers(self):
        """Integers"""
        agree_on_integers("logistic_pdf", "s")

    def test_far(self):
        """Far out on both sides"""
        agree_far_out("logistic_pdf")


class TestLogisticCdf:
    @varied
    @given(numbers(-4, 4), numbers(-2, 2), scales())
    @example(2.75, -0.5, 1.7)
    @example(0.9, 1.0, 0.05)
    def test_numbers(self, x, mu, s):
        """Single numbers"""
        agree("logistic_cdf", x, mu, s)

    @varied
    @given(vectors(dtype=float), numbers(-2, 2), scales())
    @example(FLOATS, 1.2, 2.5)
    def test_arrays(self, x, mu, s):
        """Arrays of floats"""
        agree("logistic_cdf", x, mu, s)

    def test_integers(self):
        """Integers"""
        agree_on_integers("logistic_cdf", "s")

    def test_far(self):
        """Far out on both sides"""
        agree_far_out("logistic_cdf")


class TestEmpiricalCdf:
    # The third decimal keeps x off every sample, so that ties have a test of their own.
    @varied
    @given(vectors(min_size=3, dtype=float), numbers())
    @example(FLOATS, 2.0)
    @example(FLOATS, -0.5)
    def test_numbers(self, samples, x):
        """Single numbers, with samples in any order"""
        agree("empirical_cdf", samples, x + 0.005)

    @varied
    @given(vectors(min_size=3, dtype=float), vectors(min_size=2, dtype=float))
    @example(FLOATS, np.array([9.0, -9.0, 2.0]))
    def test_arrays(self, samples, x):
        """Arrays of any length, in any order"""
        agree("empirical_cdf", samples, x + 0.005)

    def test_ties(self):
        """Every sample that equals x counts"""
        samples = np.array([5, 2, 5, -1, 2, 5, 8])
        for x in [5.0, -1.0, 8.0, np.array([2.0, 5.0, 2.0])]:
            agree("empirical_cdf", samples, x)
        expect(student.empirical_cdf(np.array([3.0]), 3.0), 1.0)

    def test_integers(self):
        """Integers as x"""
        for x in [INTEGERS, 2, -7]:
            agree("empirical_cdf", samples=FLOATS, x=x)

    def test_single(self):
        """A single sample, and an array of one x"""
        agree("empirical_cdf", np.array([0.5]), np.array([-1.0, 2.0]))
        agree("empirical_cdf", FLOATS, np.array([1.005]))

    def test_integer_samples(self):
        """Integer samples, at places between them"""
        agree("empirical_cdf", INTEGERS, -0.5)
        agree("empirical_cdf", INTEGERS, FLOATS + 0.005)


class TestIntervalProbability:
    @varied
    @given(intervals(), scales())
    @example((-1.5, 2.25), 1.7)
    @example((-4.0, -0.5), 3.0)
    def test_smooth(self, interval, s):
        """Smooth distributions"""
        agree("interval_probability", formula("0.5 + np.arctan(x / s) / np.pi", s=s), *interval)

    def test_steps(self):
        """A distribution with jumps, and integer ends"""
        die = formula("np.clip(np.floor(x), 0, 6) / 6")
        for a, b in [(2, 5), (0, 1), (-3, 9), (2.25, 2.75)]:
            agree("interval_probability", cdf=die, a=a, b=b)

    def test_equal_ends(self):
        """Equal ends enclose no probability"""
        for end in [2, -0.5]:
            expect(student.interval_probability(formula("(1 + np.tanh(x)) / 2"), end, end), 0.0)

    def test_backwards(self):
        """ValueError whenever a is greater than b"""
        for a, b in [(0.75, 0.5), (-1, -2), (12, 10)]:
            with raises(ValueError):
                student.interval_probability(formula("np.clip(x, 0, 1)"), a, b)
