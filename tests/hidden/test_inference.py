import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import (
    agree,
    as_array,
    as_parts,
    cases,
    close,
    expect,
    expect_frequencies,
    numbers,
    raises,
    reference,
    require,
    seeds,
    student,
    varied,
)
from tests.support.inference import (
    chances,
    check_p_value,
    counts,
    die,
    forecasts,
    labelled,
    rounds_counted,
    sample,
    scored,
)

some, few = settings(max_examples=25), settings(max_examples=10)


def median_cdf(x, limit):
    """The chance that a resample of x, whose length is odd, has a median of at most `limit`."""
    n, p = len(x), np.mean(x <= limit)
    return sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n // 2 + 1, n + 1))


def check_interval(x, level, seed, rounds=1200):
    got = as_parts(student.bootstrap_interval(x, level, rounds, np.random.default_rng(seed)), 2)
    for name, end, share in zip(["low", "high"], got, [(1 - level) / 2, (1 + level) / 2]):
        end = as_array(end, (), what=name)
        # The methods of np.quantile differ by at most one rank.
        least, greatest = (chances(share + 2 * way / rounds, rounds)[way > 0] for way in (-1, 1))
        require(
            median_cdf(x, end + 1e-5) >= least and median_cdf(x, end - 1e-5) <= greatest,
            f"{name} to have about {share:.1%} of the resamples' medians below it",
        )


def check_deals(a, b, seed):
    pooled = np.concatenate([a, b])
    sums = np.array([sum(group) for group in itertools.combinations(pooled, len(a))])
    gaps = np.abs(sums / len(a) - (pooled.sum() - sums) / len(b))
    check_p_value(a, b, np.mean(gaps >= gaps[0] - 1e-9), seed)


def groups(seed, first, second, shift):
    x = sample(seed, first + second)
    return x[:first], x[first:] + shift


def check_split(X, y):
    column, threshold, gain = (as_array(part, ()) for part in as_parts(student.best_split(X, y), 3))
    best = reference.best_split(X, y)[2]
    expect(gain, best, what="the gain")
    require(column in range(X.shape[1]), "the index of one of X's columns")
    feature = X[:, int(column)]
    require(
        any(close(threshold, (a + b) / 2) for a, b in itertools.pairwise(np.unique(feature))),
        "a threshold halfway between two neighbouring distinct values of the column",
    )
    left = feature <= threshold
    table = np.array([[np.sum(y[side] == k) for k in np.unique(y)] for side in (left, ~left)])
    expect(reference.mutual_information(table), best, what="the true gain of the returned split")


class TestStandardError:
    @varied
    @some
    @given(cases(sample, (3, 9)))
    def test_generated(self, x):
        """Generated samples"""
        agree("standard_error", x)

    def test_integers(self):
        """Integers, constant or not"""
        agree("standard_error", np.array([4, -1, 2]))
        agree("standard_error", np.array([3, 3]))

    @pytest.mark.parametrize("n", [0, 1])
    def test_too_few(self, n):
        """Too few values raise ValueError"""
        with raises(ValueError):
            student.standard_error(np.ones(n))


class TestCltProbability:
    @varied
    @some
    @given(cases(die, (3, 6)), st.integers(2, 12), numbers(0.1, 0.9) | numbers(-0.9, -0.1))
    def test_generated(self, case, n, offset):
        """Generated dice and limits"""
        values, p = case
        agree("clt_probability", values, p, n, round(float(p @ values) + offset, 2))

    def test_one_draw(self):
        """One draw, from integers of which one never occurs"""
        agree("clt_probability", np.array([-2, 1, 50, 4]), np.array([0.25, 0.5, 0, 0.25]), 1, 2)

    @pytest.mark.parametrize("limit", [-3, 0.7003, 5])
    def test_many_draws(self, limit):
        """A million draws"""
        agree("clt_probability", np.array([0, 1]), np.array([0.3, 0.7]), 10**6, limit)


class TestBootstrapInterval:
    @varied
    @few
    @given(st.sampled_from([11, 15, 21]), numbers(0.4, 0.85), seeds())
    def test_generated(self, n, level, rng_seed):
        """Generated samples and levels"""
        check_interval(sample(rng_seed, n), level, rng_seed)

    def test_repeats(self, seed):
        """Integers, of which some are repeated"""
        check_interval(np.array([1, 9, 1, 4, 1, 1, 20, 1, 6]), 0.6, seed)

    def test_one_round(self, seed):
        """A single resample, of an even number of values"""
        rng, x = np.random.default_rng(seed), np.array([0, 2])
        ends = [as_parts(student.bootstrap_interval(x, 0.9, 1, rng), 2) for _ in range(120)]
        low, high = as_array(ends, (120, 2)).T
        expect(high, low, what="each interval's high end")
        expect_frequencies(low.round(6), [0.25, 0.5, 0.25])

    def test_one_value(self, seed):
        """A single value"""
        got = student.bootstrap_interval(np.array([2.5]), 0.9, 20, np.random.default_rng(seed))
        expect(got, (2.5, 2.5))


class TestPermutationTest:
    @varied
    @few
    @given(cases(groups, (2, 5), (3, 6), (-2, 2)), seeds())
    def test_generated(self, case, rng_seed):
        """Generated groups"""
        check_deals(*case, rng_seed)

    def test_unequal(self, seed):
        """Groups of very different sizes, one of integers and one of floats"""
        check_deals(np.array([9]), np.array([0.5, 1.5, 2.5, 3.5, 1.0]), seed)
        check_deals(np.array([0.1, 0.4, 0.9, 0.7]), np.array([1]), seed)

    def test_ties(self, seed):
        """Every deal is at least as extreme as the observed one, but for rounding"""
        rng = np.random.default_rng(seed)
        for a, b in [([3, 3], [3, 3, 3]), ([0], [1]), ([0.1, 0.2, 0.3], [0.2, 0.3, 0.1])]:
            expect(student.permutation_test(np.array(a), np.array(b), 200, rng), 1)

    def test_small_values(self, seed):
        """Gaps that are small, but are more than rounding"""
        check_deals(np.array([1, 2, 4]) / 1e6, np.array([3, 5, 6]) / 1e6, seed)

    def test_independent(self, seed):
        """The rounds are independent"""
        rng, a, b = np.random.default_rng(seed), np.array([0, 1]), np.array([2, 3])
        draws = [rounds_counted(a, b, 2, rng) for _ in range(100)]
        expect_frequencies(draws, [4 / 9, 4 / 9, 1 / 9])


class TestRocCurve:
    @varied
    @some
    @given(cases(scored, (4, 10)) | cases(scored, (6, 10), (3, 5)))
    def test_generated(self, case):
        """Generated scores, with ties and without"""
        agree("roc_curve", *case)

    def test_all_tied(self):
        """Integer scores that are all the same"""
        agree("roc_curve", np.array([1, 0, 0]), np.array([4, 4, 4]))

    def test_close(self):
        """Scores that are close together, but differ"""
        agree("roc_curve", np.array([1, 0, 0, 1]), np.array([3e-9, 1e-9, 4e-9, 2e-9]))


class TestAuc:
    @varied
    @some
    @given(cases(scored, (7, 12)) | cases(scored, (7, 12), (3, 5)))
    def test_generated(self, case):
        """Generated scores, with ties and without"""
        agree("auc", *case)

    @pytest.mark.parametrize("truth", [[1, 1, 0], [0, 1, 1], [0, 1, 0]])
    def test_all_tied(self, truth):
        """Integer scores that are all the same"""
        agree("auc", np.array(truth), np.array([4, 4, 4]))

    def test_backwards(self):
        """Scores that are worse than chance"""
        agree("auc", np.array([1, 0, 1, 0, 0]), np.array([-3, -2, -1, 0, 5]))


class TestCalibrationError:
    @varied
    @some
    @given(cases(forecasts, (6, 14)), st.integers(2, 5))
    def test_generated(self, case, bins):
        """Generated forecasts"""
        agree("calibration_error", *case, bins)

    def test_edges(self):
        """Forecasts on the edge between two bins"""
        agree("calibration_error", np.array([0, 1, 0, 1]), np.array([0.1, 0.25, 0.6, 0.5]), 4)

    def test_certain(self):
        """Forecasts of exactly 0 and 1"""
        agree("calibration_error", np.array([1, 0, 1, 0]), np.array([0, 1, 0.8, 0.1]), 4)
        agree("calibration_error", np.array([1, 0, 1]), np.array([0, 1, 1]), 2)

    def test_sparse(self, seed):
        """More bins than forecasts"""
        agree("calibration_error", *forecasts(seed, 3), 10)


class TestMutualInformation:
    @varied
    @some
    @given(cases(counts, (2, 4), (2, 4)))
    def test_generated(self, C):
        """Generated tables"""
        agree("mutual_information", C)

    def test_zeros(self):
        """An empty cell, an empty row and an empty column"""
        agree("mutual_information", np.array([[4, 0, 0], [0, 0, 0], [1, 0, 7]]))

    def test_one_row(self):
        """A single row or column, of floats"""
        agree("mutual_information", np.array([[2.0, 5.0, 1.0]]))
        agree("mutual_information", np.array([[2.0], [5.0]]))


class TestBestSplit:
    @varied
    @some
    @given(cases(labelled, (6, 9), (1, 3), (2, 3)))
    def test_generated(self, case):
        """Generated examples"""
        check_split(*case)

    def test_repeats(self):
        """Integer columns with repeated values, and a constant one"""
        X = np.array([[7, 1], [7, 2], [7, 2], [7, 2], [7, 5], [7, 5]])
        check_split(X, np.array([0, 0, 0, 1, 1, 1]))

    def test_ends(self):
        """The best split sets one example apart, and a label is unused"""
        X = np.array([[1.0], [2.0], [4.0], [7.0]])
        check_split(X, np.array([3, 0, 0, 0]))
        check_split(X, np.array([0, 0, 0, 3]))

    def test_useless(self):
        """No split gains anything"""
        X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
        check_split(X, np.array([0, 1, 1, 0]))
        check_split(X, np.array([1, 1, 1, 1]))

    def test_one_example(self):
        """A single example raises ValueError"""
        with raises(ValueError):
            student.best_split(np.array([[1.5, 2.5]]), np.array([0]))
