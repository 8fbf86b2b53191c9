import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import agree, expect, raises, student, varied, vectors
from tests.support.descriptive import pairs, samples, tables

FLOATS = np.array([4.25, -1.5, 9.75, 0.5, 3.1, -6.4, 4.25])
OTHER_FLOATS = np.array([-2.5, 3.75, -8.0, 1.2, 0.3, 7.7, 2.0])
INTEGERS = np.array([7, -3, 12, 4, 4, 9])
OTHER_INTEGERS = np.array([2, 8, -5, 1, 6, 3])
# Lengths that are powers of two keep the mean exact, however it is summed.
CONSTANTS = [[5, 5, 5, 5], [0, 0], [7], np.array([-2.0, -2.0]), np.full(8, 3)]
FAR_FROM_ZERO = [
    1e8 + np.array([0.3, 2.9, -1.4, 1.1, 4.7]),
    (-1e8 + np.array([1.7, -2.2, 0.6, 3.1])).tolist(),
    10**8 + np.array([1, 4, 2, 7, 3]),
]


def agree_on_array_and_list(name, *data, **options):
    agree(name, *data, **options)
    agree(name, *(values.tolist() for values in data), **options)


def refuses_too_few(function):
    for x, ddof in [([], 0), (np.array([]), 0), ([2.5], 1), (np.array([1, 4]), 2), ([1, 4], 3)]:
        with raises(ValueError):
            function(x, ddof=ddof)


class TestMean:
    @varied
    @given(vectors(min_size=2, dtype=float))
    @example(FLOATS)
    def test_floats(self, x):
        """Arrays of floats"""
        agree("mean", x)

    def test_lists(self):
        """Lists of integers and of floats"""
        for x in [INTEGERS.tolist(), FLOATS.tolist(), [-4], [0, 0], [-3, 3], [1, 0, 2.5]]:
            agree("mean", x)

    def test_integers(self):
        """Arrays of integers, and a single value"""
        for x in [INTEGERS, np.arange(-40, 60), np.array([0]), np.array([2.5])]:
            agree("mean", x=x)

    def test_empty(self):
        """An empty list or array raises ValueError"""
        for x in [[], np.array([]), np.array([], dtype=np.int64)]:
            with raises(ValueError):
                student.mean(x)


class TestMedian:
    @varied
    @given(vectors(3, 9, dtype=float).map(lambda x: x if len(x) % 2 else x[1:]))
    @example(FLOATS)
    def test_odd(self, x):
        """An odd number of values, in any order"""
        agree("median", x)

    @varied
    @given(vectors(4, 9, dtype=float).map(lambda x: x[1:] if len(x) % 2 else x))
    @example(FLOATS[:4])
    def test_even(self, x):
        """An even number of values, in any order"""
        agree("median", x)

    def test_lists(self):
        """Lists, which stay in their order"""
        for x in [FLOATS, INTEGERS, OTHER_INTEGERS, OTHER_FLOATS[:2], np.arange(30) * 7 % 23]:
            agree("median", x=x.tolist())

    def test_empty(self):
        """An empty list or array raises ValueError"""
        for x in [[], np.array([])]:
            with raises(ValueError):
                student.median(x)

    def test_integers(self):
        """Arrays of integers, with repeats"""
        for x in [INTEGERS, OTHER_INTEGERS, np.array([2, 9, 2, 5, 2])]:
            agree("median", x)

    def test_short(self):
        """One value, and two"""
        agree("median", np.array([3.5]))
        agree("median", np.array([4.0, -1.0]))


class TestVariance:
    @varied
    @given(vectors(min_size=2, dtype=float))
    @example(FLOATS)
    def test_floats(self, x):
        """Arrays of floats, with the default ddof"""
        agree("variance", x)

    @varied
    @given(vectors(min_size=4, dtype=float), st.integers(0, 3))
    @example(FLOATS, 1)
    def test_ddof(self, x, ddof):
        """Any ddof"""
        agree("variance", x, ddof)

    def test_constant(self):
        """Constant data and a single value have no spread"""
        for x in CONSTANTS:
            expect(student.variance(x=x), 0.0)

    def test_far_from_zero(self):
        """Data far from zero keeps its accuracy"""
        for x in FAR_FROM_ZERO:
            agree("variance", x)
            agree("variance", x, ddof=1)

    def test_too_few(self):
        """ValueError whenever n is at most ddof"""
        refuses_too_few(student.variance)

    def test_integers_and_lists(self):
        """Integers and lists"""
        for x, ddof in [(FLOATS, 0), (FLOATS, 1), (INTEGERS, 0), (INTEGERS, 2), (INTEGERS, 5)]:
            agree_on_array_and_list("variance", x, ddof=ddof)


class TestStd:
    @varied
    @given(samples(dtype=float))
    @example(FLOATS)
    def test_floats(self, x):
        """Arrays of floats, with the default ddof"""
        agree("std", x)

    @varied
    @given(samples(min_size=4, dtype=float), st.integers(0, 3))
    @example(FLOATS, 1)
    def test_ddof(self, x, ddof):
        """Any ddof"""
        agree("std", x, ddof)

    def test_constant(self):
        """Constant data and a single value have no spread"""
        for x in CONSTANTS:
            expect(student.std(x=x), 0.0)

    def test_far_from_zero(self):
        """Data far from zero keeps its accuracy"""
        for x in FAR_FROM_ZERO:
            agree("std", x)
            agree("std", x, ddof=1)

    def test_too_few(self):
        """ValueError whenever n is at most ddof"""
        refuses_too_few(student.std)

    def test_integers_and_lists(self):
        """Integers and lists"""
        for x, ddof in [(FLOATS, 0), (FLOATS, 1), (INTEGERS, 0), (INTEGERS, 2), (INTEGERS, 5)]:
            agree_on_array_and_list("std", x, ddof=ddof)


class TestSkewness:
    @varied
    @given(samples(min_size=3, dtype=float))
    @example(FLOATS)
    @example(-FLOATS)
    @example(FLOATS / 20)
    def test_floats(self, x):
        """Arrays of floats"""
        agree("skewness", x)

    def test_integers_and_lists(self):
        """Integers, lists and symmetric data"""
        for x in [INTEGERS, OTHER_INTEGERS, OTHER_FLOATS, np.array([-1, 0, 1]), np.array([2, 5])]:
            agree("skewness", x=x)
            agree("skewness", x.tolist())

    def test_constant(self):
        """Any constant data raises ValueError"""
        for x in CONSTANTS:
            with raises(ValueError):
                student.skewness(x)


class TestKurtosis:
    @varied
    @given(samples(min_size=4, dtype=float))
    @example(FLOATS)
    @example(FLOATS / 20)
    def test_floats(self, x):
        """Arrays of floats"""
        agree("kurtosis", x)

    def test_integers_and_lists(self):
        """Integers, lists and very few values"""
        for x in [INTEGERS, OTHER_INTEGERS, OTHER_FLOATS, np.array([-1, 0, 1]), np.array([2, 5])]:
            agree("kurtosis", x=x)
            agree("kurtosis", x.tolist())

    def test_constant(self):
        """Any constant data raises ValueError"""
        for x in CONSTANTS:
            with raises(ValueError):
                student.kurtosis(x)


class TestCovariance:
    @varied
    @given(pairs(dtype=float))
    @example((FLOATS, OTHER_FLOATS))
    def test_floats(self, pair):
        """Arrays of floats, with the default ddof"""
        agree("covariance", *pair)

    @varied
    @given(pairs(min_size=4, dtype=float), st.integers(0, 3))
    @example((FLOATS, OTHER_FLOATS), 2)
    def test_ddof(self, pair, ddof):
        """Any ddof"""
        agree("covariance", *pair, ddof)

    def test_constant(self):
        """Constant data and a single pair do not vary together"""
        expect(student.covariance(x=[2, 2, 2, 2], y=np.array([1, 5, 2, 9])), 0.0)
        expect(student.covariance([3], [4]), 0.0)

    def test_lengths(self):
        """Any difference in length raises ValueError"""
        for n, m in [(3, 2), (2, 5), (4, 1), (1, 3)]:
            with raises(ValueError):
                student.covariance(FLOATS[:n], OTHER_FLOATS[:m])
            with raises(ValueError):
                student.covariance(INTEGERS[:n].tolist(), OTHER_INTEGERS[:m].tolist())

    def test_integers_and_lists(self):
        """Integers and lists"""
        agree_on_array_and_list("covariance", INTEGERS, OTHER_INTEGERS, ddof=2)
        agree_on_array_and_list("covariance", INTEGERS, FLOATS[:6], ddof=1)
        agree_on_array_and_list("covariance", FLOATS[:6], OTHER_INTEGERS, ddof=5)


class TestCorrelation:
    @varied
    @given(pairs(min_size=3, dtype=float))
    @example((FLOATS, OTHER_FLOATS))
    @example((FLOATS / 20, -OTHER_FLOATS / 20))
    def test_floats(self, pair):
        """Arrays of floats"""
        agree("correlation", *pair)

    def test_integers_and_lists(self):
        """Integers and lists"""
        agree_on_array_and_list("correlation", INTEGERS, OTHER_INTEGERS)
        agree_on_array_and_list("correlation", INTEGERS, FLOATS[:6])
        agree("correlation", x=OTHER_FLOATS[:6].tolist(), y=OTHER_INTEGERS)

    def test_extremes(self):
        """Points on a line, and uncorrelated points"""
        expect(student.correlation(FLOATS, 3 * FLOATS + 1), 1.0)
        expect(student.correlation(np.array([1, 3]), np.array([6, 4])), -1.0)
        expect(student.correlation(np.array([-1, 0, 1]), np.array([1, 0, 1])), 0.0)

    def test_constant(self):
        """ValueError if either argument is constant"""
        for constant in CONSTANTS:
            other = np.arange(len(constant))
            for x, y in [(constant, other), (other, constant), (constant, constant)]:
                with raises(ValueError):
                    student.correlation(x, y)


class TestStandardize:
    @varied
    @given(tables(dtype=float, min_columns=2))
    @example(np.column_stack([FLOATS, 30 * OTHER_FLOATS, OTHER_FLOATS / 20]))
    def test_floats(self, X):
        """Float matrices"""
        agree("standardize", X)

    @given(tables(dtype=int))
    @example(np.column_stack([INTEGERS, OTHER_INTEGERS]))
    def test_integers(self, X):
        """Integer matrices"""
        agree("standardize", X=X)

    def test_constant(self):
        """Constant columns become zeros, and the others are still scaled"""
        X = np.array([[3, 1, 0, -2, 5], [3, 8, 0, -2, 2], [3, 4, 0, -2, 9], [3, 1, 0, -2, 5]])
        for table in [X, X.astype(float), X[:1], X[:, :1]]:
            agree("standardize", table)

    def test_one_column(self):
        """A single column"""
        agree("standardize", FLOATS[:, np.newaxis])
