import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autograder.testing import arrays, expect, matrices, numbers, raises, student, vectors

# Four days of three readings, as in the lesson.
TABLE = np.array([[3, 8, 1], [5, 2, 9], [4, 6, 0], [7, 1, 2]])


class TestFlattenImages:
    def test_worked(self):
        """Two images of 2 rows and 3 columns"""
        images = np.array([[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [0, 1, 2]]])
        expect(student.flatten_images(images), [[1, 2, 3, 4, 5, 6], [7, 8, 9, 0, 1, 2]])

    @given(arrays((3, 2, 2)))
    def test_rows_end_to_end(self, images):
        """An image's rows are laid end to end"""
        expect(student.flatten_images(images), np.hstack([images[:, 0], images[:, 1]]))


class TestSplitTable:
    def test_worked(self):
        """A table of four rows and three columns"""
        expect(student.split_table(TABLE), ([[3, 8], [5, 2], [4, 6], [7, 1]], [1, 9, 0, 2]))

    @given(arrays((2, 3)), arrays(2))
    def test_undoes_joining(self, X, y):
        """Splitting undoes adding a column"""
        expect(student.split_table(np.column_stack([X, y])), (X, y))


class TestDifferences:
    def test_worked(self):
        """The gaps between the squares are the odd numbers"""
        expect(student.differences(np.array([0, 1, 4, 9, 16])), [1, 3, 5, 7])

    @given(vectors(min_size=2))
    def test_undoes_running_totals(self, x):
        """The differences of running totals are the numbers that were added"""
        expect(student.differences(np.cumsum(x)), x[1:])


class TestPickFromRows:
    def test_worked(self):
        """One entry from each of four rows"""
        expect(student.pick_from_rows(TABLE, np.array([1, 2, 1, 0])), [8, 9, 6, 7])

    @given(matrices(min_side=2))
    def test_largest(self, X):
        """Picking where each row is largest gives the rows' maxima"""
        expect(student.pick_from_rows(X, X.argmax(axis=1)), X.max(axis=1))


class TestRowsBetween:
    def test_worked(self):
        """The rows whose first entry is between 3.5 and 6"""
        expect(student.rows_between(TABLE, 0, 3.5, 6), [[5, 2, 9], [4, 6, 0]])

    def test_ends(self):
        """Both ends are included"""
        expect(student.rows_between(TABLE, 1, 2, 8), [[3, 8, 1], [5, 2, 9], [4, 6, 0]])

    @given(matrices(min_side=2), st.integers(0, 1))
    def test_wide_range(self, X, column):
        """A range that is wide enough keeps every row, in order"""
        expect(student.rows_between(X, column, -20, 20), X)


class TestReplaceNegatives:
    def test_worked(self):
        """A table in which negative numbers mark missing readings"""
        readings = np.array([[3.5, -1.0, 2.0], [-9.0, 8.0, 0.5]])
        expect(student.replace_negatives(readings, 4.0), [[3.5, 4, 2], [4, 8, 0.5]])

    def test_integers(self):
        """The value keeps its fraction in an array of integers"""
        expect(student.replace_negatives(np.array([4, -2, 7]), 0.5), [4, 0.5, 7])

    @given(vectors(low=1, dtype=float), numbers())
    def test_all_or_nothing(self, x, value):
        """Positive entries all stay, and negative ones all go"""
        expect(student.replace_negatives(x, value), x)
        expect(student.replace_negatives(-x, value), np.full(len(x), value))


class TestColumnRanges:
    def test_worked(self):
        """A table of four rows and three columns"""
        expect(student.column_ranges(TABLE), [4, 7, 9])

    @given(arrays(3), arrays(3))
    def test_two_rows(self, first, second):
        """With two rows, each range is the size of the gap between them"""
        expect(student.column_ranges(np.array([first, second])), np.abs(first - second))


class TestRowShares:
    def test_worked(self):
        """Three rows of two counts"""
        counts = np.array([[1, 3], [5, 5], [8, 2]])
        expect(student.row_shares(counts), [[0.25, 0.75], [0.5, 0.5], [0.8, 0.2]])

    def test_zero_row(self):
        """A row that adds up to 0 raises ValueError"""
        with raises(ValueError):
            student.row_shares(np.array([[1, 3], [0, 0]]))

    @given(arrays(3, low=1))
    def test_scaled_rows(self, sizes):
        """Rows that are multiples of each other have the same shares"""
        expect(student.row_shares(np.outer(sizes, [1, 3, 4])), [[0.125, 0.375, 0.5]] * 3)


class TestOneHot:
    def test_worked(self):
        """Four labels of three classes"""
        wanted = [[0, 1, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]]
        expect(student.one_hot(np.array([1, 2, 1, 0]), 3), wanted)

    @given(vectors(low=0, high=1, dtype=int))
    def test_two_classes(self, labels):
        """With two classes, the second column is the labels, and the first their opposite"""
        expect(student.one_hot(labels, 2), np.column_stack([1 - labels, labels]))


class TestSquaredDistances:
    def test_worked(self):
        """From three points to two"""
        A, B = np.array([[0, 0], [3, 0], [1, 1]]), np.array([[3, 4], [-1, 0]])
        expect(student.squared_distances(A, B), [[25, 1], [16, 16], [13, 5]])

    @given(arrays((3, 2)))
    def test_origin(self, A):
        """By Pythagoras, the squared distance to the origin is the sum of the squares"""
        wanted = A[:, :1] ** 2 + A[:, 1:] ** 2
        expect(student.squared_distances(A, np.zeros((1, 2))), wanted)
