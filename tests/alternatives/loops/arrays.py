"""Model-written correct answers to the arrays exercises, with plain loops."""

import numpy as np


def flatten_images(images):
    return [[pixel for row in image for pixel in row] for image in images]


def split_table(T):
    rows = [list(row) for row in T]
    last = [row.pop() for row in rows]
    return rows, last


def differences(x):
    return [after - before for before, after in zip(x, x[1:])]


def pick_from_rows(X, columns):
    return [X[i][columns[i]] for i in range(len(X))]


def rows_between(X, column, low, high):
    kept = [list(row) for row in X if low <= row[column] <= high]
    return kept if kept else np.empty((0, len(X[0])))


def replace_negatives(x, value):
    if np.ndim(x) == 0:
        return value if x < 0 else x
    return [replace_negatives(part, value) for part in x]


def column_ranges(X):
    return [max(column) - min(column) for column in zip(*X)]


def row_shares(X):
    result = []
    for row in X:
        if sum(row) == 0:
            raise ValueError("nothing to share")
        result.append([entry / sum(row) for entry in row])
    return result


def one_hot(labels, classes):
    return [[int(k == label) for k in range(classes)] for label in labels]


def squared_distances(A, B):
    return [[sum((p - q) ** 2 for p, q in zip(a, b)) for b in B] for a in A]
