"""Model-written correct answers to the pca exercises, with plain loops."""

import numpy as np

from .descriptive import covariance
from .matrices import matmul, transpose
from .vectors import dot, norm


def covariance_matrix(X):
    columns = transpose(X)
    return np.array([[covariance(u, v, 1) for v in columns] for u in columns])


def power_iteration(A, steps=500):
    vector = [1.0] + [0.0] * (len(A) - 1)
    for _ in range(steps):
        vector = [dot(row, vector) for row in A]
        length = norm(vector)
        vector = [entry / length for entry in vector]
    return dot(vector, [dot(row, vector) for row in A]), vector


def deflate(A, k, find):
    rest = [[float(entry) for entry in row] for row in A]
    values, vectors = [], []
    for _ in range(k):
        value, vector = find(rest)
        values.append(value)
        vectors.append(vector)
        for i in range(len(A)):
            for j in range(len(A)):
                rest[i][j] -= value * vector[i] * vector[j]
    return values, vectors


def strongest_pair(A):
    """Try every axis as a start, for matrices that may be special, such as diagonal ones."""
    best = (0.0, [0.0] * len(A))
    for row in A:
        vector = list(row)
        for _ in range(150):
            length = norm(vector)
            if length == 0:
                break
            unit = [entry / length for entry in vector]
            vector = [dot(other, unit) for other in A]
        if length > 0 and dot(unit, vector) > best[0]:
            best = (dot(unit, vector), unit)
    return best


def top_eigenpairs(A, k):
    values, vectors = deflate(A, k, power_iteration)
    return values, transpose(vectors).tolist()


def max_variance_direction(C):
    value, vector = strongest_pair(C)
    return vector, value


def fit_pca(X, k):
    mean = [sum(column) / len(X) for column in transpose(X)]
    variances, components = deflate(covariance_matrix(X), k, strongest_pair)
    return mean, components, variances


def pca_transform(X, mean, components):
    result = []
    for row in X:
        offset = [row[d] - mean[d] for d in range(len(mean))]
        result.append([dot(offset, component) for component in components])
    return result


def pca_reconstruct(Z, mean, components):
    return [[mean[d] + row[d] for d in range(len(mean))] for row in matmul(Z, components)]


def low_rank(A, k):
    _, directions = deflate(matmul(transpose(A), A), k, strongest_pair)
    origin = [0] * len(A[0])
    return pca_reconstruct(pca_transform(A, origin, directions), origin, directions)
