"""NumPy arrays: shapes, indexing, masks, axes and broadcasting.

Each exercise can be done in a line or two, without a loop. Loops pass too, but the later modules
are much easier if you can do without them.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64, and are never empty. A number may be an int or a
  float. A capital letter names a 2-D array.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- The shape is part of the answer: (3,), (3, 1) and (1, 3) are all different. A list passes for
  an array of the same shape, and whole floats pass for integers.
- "Without" bans library shortcuts, as functions or as methods, from the exercise and the helpers
  that it calls. Calling your own function of a banned name is fine.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/arrays.md

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.testing import inputs

Array = NDArray[Any]


def _table(rng: np.random.Generator, *sides: tuple[int, int], low: float = -9) -> Array:
    """Random numbers, with each side's length drawn from its (least, most)."""
    shape = [rng.integers(least, most + 1) for least, most in sides]
    return rng.uniform(low, 9, shape).round(2)


@inputs(lambda rng: _table(rng, (2, 4), (2, 4), (2, 4)))
def flatten_images(images: Array) -> Array:
    """Return a table with one row for each image.

    `images` has shape (N, H, W): N images, each of H rows and W columns. The result has shape
    (N, H * W). Its row i holds the first row of image i, then its second row, and so on.

    >>> flatten_images(np.array([[[1, 2], [3, 4]], [[5, 6], [7, 8]]]))
    array([[1, 2, 3, 4],
           [5, 6, 7, 8]])
    """
    ### BEGIN SOLUTION
    # The entries are stored in reading order, so cutting them anew keeps each image together.
    count, height, width = images.shape
    return images.reshape(count, height * width)
    ### END SOLUTION


@inputs(lambda rng: _table(rng, (2, 5), (3, 6)))
def split_table(T: Array) -> tuple[Array, Array]:
    """Return (X, y), where y is the last column of T, and X holds all the other columns.

    T has shape (N, D + 1), with D >= 1. X has shape (N, D), and y has shape (N,).

    >>> X, y = split_table(np.array([[1, 2, 3], [4, 5, 6]]))
    >>> X
    array([[1, 2],
           [4, 5]])
    >>> y
    array([3, 6])
    """
    ### BEGIN SOLUTION
    # A slice keeps its axis and a number removes it, so X is a table and y is not.
    return T[:, :-1], T[:, -1]
    ### END SOLUTION


@inputs(lambda rng: _table(rng, (3, 8)))
def differences(x: Array) -> Array:
    """Return the change from each entry of x to the next: entry i is x[i + 1] - x[i].

    x has shape (N,), and the result has shape (N - 1,), so it is empty if N is 1.

    Without: diff, ediff1d.

    >>> differences(np.array([1, 4, 9, 7]))
    array([ 3,  5, -2])
    """
    ### BEGIN SOLUTION
    # The two slices are one place apart, so each entry meets the one before it.
    changes: Array = x[1:] - x[:-1]
    return changes
    ### END SOLUTION


@inputs(lambda rng: (X := _table(rng, (3, 6), (2, 5)), rng.integers(0, X.shape[1], len(X))))
def pick_from_rows(X: Array, columns: Array) -> Array:
    """Return one entry from each row of X: from row i, the one in column columns[i].

    X has shape (N, D). `columns` has shape (N,), and holds integers from 0 to D - 1, which may
    repeat. The result has shape (N,).

    >>> pick_from_rows(np.array([[10, 20, 30], [40, 50, 60]]), np.array([2, 0]))
    array([30, 40])
    """
    ### BEGIN SOLUTION
    # Two arrays of positions are read in pairs: row i with columns[i].
    picked: Array = X[np.arange(len(X)), columns]
    return picked
    ### END SOLUTION


def rows_between(X: Array, column: int, low: float, high: float) -> Array:
    """Return the rows of X whose entry in this column is from low to high, both included.

    X has shape (N, D), the column is from 0 to D - 1, and low <= high. The rows keep their order.
    If M of them qualify, the result has shape (M, D), even when M is 1 or 0.

    >>> rows_between(np.array([[1, 50], [2, 10], [3, 30], [4, 20]]), 1, 15, 35)
    array([[ 3, 30],
           [ 4, 20]])
    """
    ### BEGIN SOLUTION
    # A mask with one entry for each row keeps whole rows, and stays 2-D even if it keeps none.
    values = X[:, column]
    rows: Array = X[(low <= values) & (values <= high)]
    return rows
    ### END SOLUTION


def replace_negatives(x: Array, value: float) -> Array:
    """Return a new array like x, with `value` in the place of every entry that is below 0.

    x may have any number of axes, from 1 up, and the result has its shape. `value` may have a
    fraction even if x holds integers.

    >>> replace_negatives(np.array([3.0, -1.0, 0.5, -7.0]), 2.5)
    array([3. , 2.5, 0.5, 2.5])
    """
    ### BEGIN SOLUTION
    # np.where makes a new array, of a type that can hold both x and the value.
    return np.where(x < 0, value, x)
    ### END SOLUTION


@inputs(lambda rng: _table(rng, (3, 6), (2, 5)))
def column_ranges(X: Array) -> Array:
    """Return the range of each column of X: its largest entry minus its smallest.

    X has shape (N, D), and the result has shape (D,).

    Without: ptp.

    >>> column_ranges(np.array([[1, 50], [4, 10], [2, 30]]))
    array([ 3, 40])
    """
    ### BEGIN SOLUTION
    # Axis 0 is the one that disappears, which leaves one number for each column.
    ranges: Array = X.max(axis=0) - X.min(axis=0)
    return ranges
    ### END SOLUTION


@inputs(lambda rng: _table(rng, (2, 5), (2, 5), low=0.1))
def row_shares(X: Array) -> Array:
    """Return X with each entry divided by the sum of its row, so that every row adds up to 1.

    X has shape (N, D), and so has the result. No entry is negative. Raise ValueError if any row
    adds up to 0.

    >>> row_shares(np.array([[1, 1, 2], [0, 6, 2]]))
    array([[0.25, 0.25, 0.5 ],
           [0.  , 0.75, 0.25]])
    """
    ### BEGIN SOLUTION
    # keepdims makes the totals a column, so that each lines up with its own row.
    totals = X.sum(axis=1, keepdims=True)
    if (totals == 0).any():
        raise ValueError("a row adds up to 0")
    shares: Array = X / totals
    return shares
    ### END SOLUTION


def one_hot(labels: Array, classes: int) -> Array:
    """Return a table whose row i has a 1 in column labels[i], and 0 everywhere else.

    `labels` has shape (N,), and holds integers from 0 to classes - 1, which need not all occur.
    The result has shape (N, classes). True and False pass for 1 and 0.

    >>> one_hot(np.array([2, 0]), 3)
    array([[0., 0., 1.],
           [1., 0., 0.]])
    """
    ### BEGIN SOLUTION
    # A column meets a row, so every label is compared with every class.
    matches: Array = labels[:, None] == np.arange(classes)
    return matches.astype(float)
    ### END SOLUTION


@inputs(
    lambda rng: (_table(rng, (2, 5), (d := rng.integers(2, 5), d)), _table(rng, (2, 5), (d, d)))
)
def squared_distances(A: Array, B: Array) -> Array:
    """Return the table of squared distances from each row of A to each row of B.

    A has shape (N, D), and B has shape (M, D). The result has shape (N, M), and its entry [i, j]
    is the sum over the columns d of (A[i, d] - B[j, d]) squared.

    >>> squared_distances(np.array([[0, 0], [1, 2]]), np.array([[3, 4], [1, 2], [0, 1]]))
    array([[25,  5,  1],
           [ 8,  0,  2]])
    """
    ### BEGIN SOLUTION
    # Shapes (N, 1, D) and (1, M, D) give (N, M, D): every row of A less every row of B.
    gaps = A[:, None, :] - B[None, :, :]
    table: Array = (gaps**2).sum(axis=2)
    return table
    ### END SOLUTION
