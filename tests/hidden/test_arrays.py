import numpy as np
import pytest
from hypothesis import given, settings

from autograder.testing import agree, cases, expect, raises, student, varied

some = settings(max_examples=40)
WHOLE = np.array([[4, -7, 2, 9], [0, 3, -5, 6], [8, 1, 7, -2]])


def filled(seed, *shape, low=-9):
    return np.random.default_rng(seed).uniform(low, 9, shape).round(2)


def table_and_columns(seed, rows, columns):
    return filled(seed, rows, columns), np.random.default_rng([seed, 1]).integers(0, columns, rows)


def table_and_range(seed, rows, columns):
    """The range keeps two rows or more, drops one on each side, and ends on no entry."""
    rng = np.random.default_rng([seed, 1])
    X, column = filled(seed, rows, columns), int(rng.integers(columns))
    X[:, column] = rng.choice(np.arange(-90, 90), rows, replace=False) / 10
    ordered = np.sort(X[:, column]).tolist()
    return X, column, round(ordered[0] + 0.05, 2), round(ordered[-1] - 0.05, 2)


def signed_and_value(seed, rows, columns):
    """Both signs occur, and no entry is 0."""
    rng = np.random.default_rng([seed, 1])
    signs = rng.permutation(np.resize([1, -1], rows * columns)).reshape(rows, columns)
    x = signs * filled(seed, rows, columns, low=0.1)
    return x[0] if rows == 1 else x, round(rng.uniform(0.1, 9), 2)


def labels_and_classes(seed, classes, spare):
    """Every class occurs."""
    rng = np.random.default_rng(seed)
    return rng.permutation([*range(classes), *rng.integers(0, classes, spare)]), classes


def two_tables(seed, first, second, columns):
    return filled(seed, first, columns), filled([seed, 1], second, columns)


class TestFlattenImages:
    def test_integers(self):
        """Images of integers"""
        agree("flatten_images", np.stack([WHOLE, -2 * WHOLE]))

    @pytest.mark.parametrize("shape", [(1, 2, 3), (3, 1, 2), (3, 2, 1), (2, 1, 1)])
    def test_length_one(self, shape, seed):
        """A single image, row or column"""
        agree("flatten_images", filled(seed, *shape))


class TestSplitTable:
    def test_integers(self):
        """A table of integers"""
        agree("split_table", WHOLE)

    @pytest.mark.parametrize("shape", [(1, 4), (3, 2), (1, 2)])
    def test_length_one(self, shape, seed):
        """A single row or a single feature keeps its axis"""
        agree("split_table", filled(seed, *shape))


class TestDifferences:
    def test_integers(self):
        """Integers, with repeats"""
        agree("differences", np.array([5, 5, -3, 8, 8, 5]))

    def test_short(self):
        """Two entries, and one"""
        expect(student.differences(np.array([2.5, 1.0])), [-1.5])
        expect(student.differences(np.array([2.5])), np.zeros(0))


class TestPickFromRows:
    def test_integers(self):
        """A table of integers, with one column picked throughout"""
        agree("pick_from_rows", WHOLE, np.array([3, 3, 3]))

    @pytest.mark.parametrize("shape", [(1, 4), (3, 1)])
    def test_length_one(self, shape, seed):
        """A single row or column"""
        agree("pick_from_rows", *table_and_columns(seed, *shape))


class TestRowsBetween:
    @varied
    @some
    @given(cases(table_and_range, (4, 7), (2, 4)))
    def test_generated(self, case):
        """Generated tables and ranges"""
        agree("rows_between", *case)

    def test_ends(self):
        """Entries that lie exactly on an end"""
        agree("rows_between", WHOLE, 2, -5, 2)
        agree("rows_between", WHOLE / 2, 0, 2.0, 4.0)

    def test_one_row(self):
        """A single row keeps both axes"""
        agree("rows_between", WHOLE, 1, 2, 5)
        agree("rows_between", WHOLE[:, :1], 0, 7, 10)

    def test_no_rows(self):
        """With no row in the range, the result still has its columns"""
        expect(student.rows_between(WHOLE, 3, 20, 30), np.zeros((0, 4)))


class TestReplaceNegatives:
    @varied
    @some
    @given(cases(signed_and_value, (1, 3), (2, 5)))
    def test_generated(self, case):
        """Generated arrays and values"""
        agree("replace_negatives", *case)

    def test_zero(self):
        """Zero is not negative"""
        expect(student.replace_negatives(np.array([0.0, -0.001, 0.001]), 6.0), [0, 6, 0.001])

    def test_integers(self):
        """Integer arrays, with a whole value and with a fraction"""
        agree("replace_negatives", 2 * WHOLE - 1, 5)
        agree("replace_negatives", 2 * WHOLE - 1, -1.25)

    def test_three_axes(self, seed):
        """An array with three axes"""
        x, value = signed_and_value(seed, 3, 4)
        agree("replace_negatives", x.reshape(2, 3, 2), value)


class TestColumnRanges:
    def test_one_sign(self):
        """Integer columns that are all positive or all negative"""
        agree("column_ranges", WHOLE + [100, -100, 2000, -2000])

    @pytest.mark.parametrize("shape", [(1, 3), (4, 1)])
    def test_length_one(self, shape, seed):
        """A single row or column"""
        agree("column_ranges", filled(seed, *shape))


class TestRowShares:
    def test_integers(self):
        """Integer counts"""
        agree("row_shares", np.abs(WHOLE) + 1)

    def test_zeros(self):
        """Zeros and tiny entries are fine, while each row's sum is above 0"""
        agree("row_shares", np.array([[0.0, 2.0, 6.0], [0.0, 0.0, 1.0]]))
        agree("row_shares", np.array([[1e-12, 3e-12], [4.0, 1.0]]))

    @pytest.mark.parametrize("X", [[[0, 0, 0], [1, 2, 3]], [[2.0], [0.0], [5.0]], [[0, 0]]])
    def test_zero_row(self, X):
        """Any row that adds up to 0 raises ValueError"""
        with raises(ValueError):
            student.row_shares(np.array(X))

    @pytest.mark.parametrize("shape", [(1, 3), (4, 1)])
    def test_length_one(self, shape, seed):
        """A single row or column"""
        agree("row_shares", filled(seed, *shape, low=0.1))


class TestOneHot:
    @varied
    @some
    @given(cases(labels_and_classes, (2, 5), (1, 4)))
    def test_generated(self, case):
        """Generated labels"""
        agree("one_hot", *case)

    def test_absent_classes(self):
        """Classes that do not occur still have their columns"""
        agree("one_hot", np.array([1, 3, 1]), 6)

    def test_length_one(self):
        """A single label or class"""
        expect(student.one_hot(np.array([2]), 3), [[0, 0, 1]])
        expect(student.one_hot(np.array([0, 0]), 1), [[1], [1]])


class TestSquaredDistances:
    def test_integers(self, seed):
        """Integer points, alone and mixed with floats"""
        agree("squared_distances", WHOLE, WHOLE[1:].copy())
        agree("squared_distances", WHOLE, filled(seed, 2, 4))
        agree("squared_distances", filled(seed, 2, 4), WHOLE)

    @pytest.mark.parametrize("sizes", [(1, 3, 2), (3, 1, 2), (2, 3, 1)])
    def test_length_one(self, sizes, seed):
        """A single point or column"""
        agree("squared_distances", *two_tables(seed, *sizes))
