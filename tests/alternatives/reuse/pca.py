"""Everything rests on one power iteration, which always starts from all ones."""

import numpy as np


def covariance_matrix(X):
    centered = X - X.sum(axis=0) / len(X)
    return centered.T @ centered / (len(X) - 1)


def power_iteration(A, steps=500):
    v = np.ones(len(A))
    for _ in range(steps):
        v = A @ v
        v = v / np.sqrt(v @ v)
    return v @ A @ v, v


def top_eigenpairs(A, k):
    rest, values, vectors = np.array(A, dtype=float), np.zeros(k), np.zeros((len(A), k))
    for i in range(k):
        values[i], vectors[:, i] = power_iteration(rest)
        rest -= values[i] * np.outer(vectors[:, i], vectors[:, i])
    return values, vectors


def max_variance_direction(C):
    multiplier, v = power_iteration(C)
    return v, multiplier


def fit_pca(X, k):
    variances, directions = top_eigenpairs(covariance_matrix(X), k)
    return X.mean(axis=0), directions.T, variances


def low_rank(A, k):
    _, V = top_eigenpairs(A.T @ A, k)
    return A @ V @ V.T
