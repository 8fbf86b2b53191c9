import numpy as np

from autograder.testing import gives, student


def table(seed, *shape, low=-9):
    return np.random.default_rng(seed).uniform(low, 9, shape).round(2)


# A square table lets a mistake of axis give numbers, where others give only an error.
SQUARE, TALL, WIDE = table(1, 3, 3), table(2, 5, 2), table(3, 2, 4)
ROWS = np.array([[1.5, 7.0, 2.0], [6.0, 0.5, 3.5], [3.0, 4.5, 8.0], [9.0, 2.5, 5.5], [4.0, 3.0, 1]])

PROBES = {
    "flatten_images": [
        lambda: student.flatten_images(table(4, 2, 3, 3)),
        lambda: student.flatten_images(table(5, 3, 2, 2)),
        lambda: student.flatten_images(table(6, 2, 2, 2)),
        lambda: gives([[0] * 6] * 2, student.flatten_images, np.zeros((2, 2, 3))),
    ],
    "split_table": [
        lambda: student.split_table(SQUARE),
        lambda: student.split_table(WIDE),
        lambda: student.split_table(ROWS),
    ],
    "differences": [
        lambda: student.differences(table(7, 5)),
        lambda: student.differences(table(8, 4)),
        lambda: student.differences(table(9, 7)),
    ],
    "pick_from_rows": [
        lambda: student.pick_from_rows(SQUARE, np.array([2, 0, 1])),
        lambda: student.pick_from_rows(table(4, 4, 4), np.array([1, 3, 3, 0])),
        lambda: student.pick_from_rows(table(5, 3, 3), np.array([1, 2, 1])),
    ],
    "rows_between": [
        lambda: student.rows_between(ROWS, 0, 2.2, 6.6),
        lambda: student.rows_between(ROWS, 1, 2.2, 4.7),
        lambda: student.rows_between(ROWS, 2, 1.2, 5.7),
        lambda: student.rows_between(ROWS, 1, 2.5, 4.7),
        lambda: student.rows_between(ROWS, 1, 2.2, 4.5),
        lambda: gives(np.zeros((0, 3)), student.rows_between, ROWS, 1, 5.2, 6.7),
    ],
    "replace_negatives": [
        lambda: student.replace_negatives(np.array([1.5, -2.5, 6.25, -0.5]), 3.75),
        lambda: student.replace_negatives(np.array([-4.5, 0.25, 8.5]), 1.5),
        lambda: student.replace_negatives(np.array([2.5, 0.0, -1.5]), 4.25),
        lambda: student.replace_negatives(np.array([2, -3, 7]), 4.25),
        lambda: gives([[5, 2], [3, 5]], student.replace_negatives, np.array([[-1, 2], [3, -4]]), 5),
    ],
    "column_ranges": [
        lambda: student.column_ranges(SQUARE),
        lambda: student.column_ranges(TALL),
        lambda: student.column_ranges(ROWS),
    ],
    "row_shares": [
        lambda: student.row_shares(table(4, 3, 3, low=1)),
        lambda: student.row_shares(table(5, 2, 2, low=1)),
        lambda: student.row_shares(table(6, 2, 3, low=1)),
        lambda: gives([[0.25, 0.75]] * 2, student.row_shares, np.array([[1, 3], [2, 6]])),
        lambda: gives([[0.25, 0.75]] * 2, student.row_shares, np.array([[1.0, 3], [2, 6]])),
        lambda: gives([[0, 1], [1, 0]], student.row_shares, np.array([[0.0, 3], [2, 0]])),
        lambda: student.row_shares(np.array([[1.0, 3], [0, 0]])),
        lambda: student.row_shares(np.zeros((2, 2))),
    ],
    "one_hot": [
        lambda: np.add(student.one_hot(np.array([2, 0, 1]), 3), 0.0),
        lambda: np.add(student.one_hot(np.array([1, 2, 0, 2, 1]), 3), 0.0),
        lambda: np.add(student.one_hot(np.array([3, 1, 0, 2, 3]), 4), 0.0),
        lambda: np.add(student.one_hot(np.array([1, 2, 0, 2, 1]), 5), 0.0),
    ],
    "squared_distances": [
        lambda: student.squared_distances(SQUARE, table(4, 3, 3)),
        lambda: student.squared_distances(table(5, 2, 2), table(6, 2, 2)),
        lambda: student.squared_distances(table(7, 3, 2), TALL),
    ],
}
