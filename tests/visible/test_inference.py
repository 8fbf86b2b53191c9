import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import (
    as_array,
    as_parts,
    cases,
    expect,
    numbers,
    raises,
    require,
    seeds,
    student,
)
from tests.support.inference import check_p_value, counts, die, forecasts, sample, scored

some, few = settings(max_examples=15), settings(max_examples=4)
TRUTH, SCORES = np.array([0, 1, 0, 1, 0, 1, 0]), np.array([5.0, 9.0, 7.0, 4.0, 1.0, 7.0, 2.0])


class TestStandardError:
    def test_worked(self):
        """Seven values"""
        expect(student.standard_error(np.array([2.0, 10, 3, 6, 4, 6, 10])), 1.2037357)

    def test_one_value(self):
        """A single value raises ValueError"""
        with raises(ValueError):
            student.standard_error(np.array([3.0]))

    @some
    @given(cases(sample, (2, 2)))
    def test_two_values(self, x):
        """For two values, it is half the distance between them"""
        expect(student.standard_error(x), abs(x[0] - x[1]) / 2)


class TestCltProbability:
    def test_worked(self):
        """A bent coin, with the limit one standard error above its expectation, and two below"""
        values, p = np.array([0.0, 1.0]), np.array([0.8, 0.2])
        expect(student.clt_probability(values, p, 16, 0.3), 0.8413447)
        expect(student.clt_probability(values, p, 64, 0.1), 0.0227501)

    @some
    @given(cases(die, (2, 5)), st.integers(1, 50))
    def test_middle(self, case, n):
        """Half of the bell lies below the expectation"""
        values, p = case
        expect(student.clt_probability(values, p, n, float(p @ values)), 0.5)


class TestBootstrapInterval:
    @few
    @given(cases(sample, (5, 5)), seeds())
    def test_five_values(self, x, rng_seed):
        """With five values, the middle 65 % of the medians run from the second to the fourth"""
        got = student.bootstrap_interval(x, 0.65, 600, np.random.default_rng(rng_seed))
        expect(got, tuple(np.sort(x)[[1, 3]]))

    def test_narrow(self, seed):
        """With three values, the middle one is the median of nearly half the resamples"""
        x = np.array([7.0, 1.0, 2.0])
        expect(student.bootstrap_interval(x, 0.2, 600, np.random.default_rng(seed)), (2, 2))

    def test_seeding(self, seed):
        """The same seed gives the same intervals, and each call draws afresh"""

        def intervals(rng):
            calls = (student.bootstrap_interval(sample(0, 41), 0.5, 3, rng) for _ in range(12))
            return [as_array(as_parts(got, 2), (2,)).tolist() for got in calls]

        first, again = (intervals(np.random.default_rng(seed)) for _ in range(2))
        require(first == again, "the same intervals from the same seed")
        require(first != first[:1] * 12, "other intervals from further calls with one generator")


class TestPermutationTest:
    def test_worked(self, seed):
        """Of the 20 ways to deal six values into threes, 4 give a gap as large as this"""
        a, b = np.array([1.0, 2.0, 4.0]), np.array([3.0, 5.0, 6.0])
        check_p_value(a, b, 4 / 20, seed)
        check_p_value(b, a, 4 / 20, seed)

    @few
    @given(st.integers(1, 60), seeds())
    def test_far_apart(self, rounds, rng_seed):
        """When no deal comes near the observed gap, the p-value is 1 / (rounds + 1)"""
        a, rng = np.arange(30.0), np.random.default_rng(rng_seed)
        expect(student.permutation_test(a + 100, a, rounds, rng), 1 / (rounds + 1))

    def test_seeding(self, seed):
        """The same seed gives the same p-values, and each call draws afresh"""

        def p_values(rng):
            a, b = np.array([1.0, 3.0]), np.array([2.0, 4.0])
            return [float(as_array(student.permutation_test(a, b, 30, rng), ())) for _ in range(15)]

        first, again = (p_values(np.random.default_rng(seed)) for _ in range(2))
        require(first == again, "the same p-values from the same seed")
        require(len(set(first)) > 1, "other p-values from further calls with one generator")


class TestRocCurve:
    def test_worked(self):
        """The lesson's seven examples, with one tie"""
        want = np.array([0, 0, 1, 2, 2, 3, 4]) / 4, np.array([0, 1, 2, 2, 3, 3, 3]) / 3
        expect(student.roc_curve(TRUTH, SCORES), want)

    @some
    @given(st.integers(1, 4), st.integers(1, 4))
    def test_perfect(self, zeros, ones):
        """If all of class 1 scores highest, the curve goes straight up and then straight across"""
        truth, steps = np.array([0] * zeros + [1] * ones), np.arange(zeros + ones + 1)
        want = (steps - ones).clip(0) / zeros, steps.clip(0, ones) / ones
        expect(student.roc_curve(truth.astype(np.int64), steps[1:] / 10), want)


class TestAuc:
    def test_worked(self):
        """The lesson's seven examples: of 12 pairs, 9 are in order and 1 is tied"""
        expect(student.auc(TRUTH, SCORES), 9.5 / 12)

    @some
    @given(cases(scored, (3, 8)))
    def test_reversed(self, case):
        """Negating the scores turns an area A into 1 - A"""
        truth, scores = case
        area = as_array(student.auc(truth, scores), ())
        expect(student.auc(truth, -scores), 1 - area)


class TestCalibrationError:
    def test_worked(self):
        """Two bins, and then five, of which two are empty"""
        truth, p = np.array([0, 1, 1, 1, 0]), np.array([0.1, 0.3, 0.9, 0.9, 0.9])
        expect(student.calibration_error(truth, p, 2), 0.26)
        expect(student.calibration_error(truth, p, 5), 0.3)

    @some
    @given(cases(forecasts, (2, 8)))
    def test_one_bin(self, case):
        """One bin compares the mean forecast with the share of class 1"""
        truth, p = case
        expect(student.calibration_error(truth, p, 1), abs(p.mean() - truth.mean()))


class TestMutualInformation:
    def test_worked(self):
        """A test that is right three times in four, and one that tells three classes apart"""
        expect(student.mutual_information(np.array([[3, 1], [1, 3]])), 0.1308120)
        expect(student.mutual_information(np.array([[0, 2, 0], [2, 0, 0], [0, 0, 2]])), math.log(3))

    @some
    @given(cases(counts, (2, 3), (2, 4)))
    def test_independent(self, C):
        """If the rows are multiples of each other, it is 0"""
        expect(student.mutual_information(np.outer(C[:, 0], C[0])), 0)


class TestBestSplit:
    def test_worked(self):
        """One column, where no split is perfect"""
        X, y = np.array([[4.0], [1.0], [8.0], [2.0], [6.0]]), np.array([1, 0, 1, 0, 0])
        expect(student.best_split(X, y), (0, 3, 0.2911032))

    def test_constant(self):
        """Constant columns raise ValueError"""
        with raises(ValueError):
            student.best_split(np.array([[1, 5], [1, 5]]), np.array([0, 1]))

    @some
    @given(st.integers(0, 2), numbers(-5, 5))
    def test_perfect(self, column, middle):
        """A column that parts two equal classes is found, and gains log 2"""
        X = np.tile([[1.0], [2.0], [3.0], [4.0]], 3)
        X[:, column] = middle + np.array([-1, 1, -3, 2])
        expect(student.best_split(X, np.array([0, 1, 0, 1])), (column, middle, math.log(2)))
