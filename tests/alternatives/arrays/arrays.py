"""Model-written correct answers to the arrays exercises, with whole-array NumPy."""

import numpy as np


def flatten_images(images):
    return np.concatenate(images.swapaxes(0, 1), axis=1)


def split_table(T):
    features, last = np.hsplit(T, [-1])
    return features, last.ravel()


def differences(x):
    return (np.roll(x, -1) - x)[:-1]


def pick_from_rows(X, columns):
    return np.take_along_axis(X, columns.reshape(-1, 1), axis=1)[:, 0]


def rows_between(X, column, low, high):
    return X.compress(np.clip(X.T[column], low, high) == X.T[column], axis=0)


def replace_negatives(x, value):
    result = x.astype(float)
    result[result < 0] = value
    return result


def column_ranges(X):
    ordered = np.sort(X, axis=0)
    return ordered[-1] - ordered[0]


def row_shares(X):
    if not X.any(axis=1).all():
        raise ValueError("a row of zeros")
    return np.diag(1 / X.sum(1)) @ X


def one_hot(labels, classes):
    return np.identity(classes, dtype=bool)[labels]


def squared_distances(A, B):
    return np.add.outer((A * A).sum(1), (B * B).sum(1)) - 2 * A @ B.T
