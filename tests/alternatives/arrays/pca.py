"""Model-written correct answers to the pca exercises, with whole-array NumPy."""

import numpy as np


def covariance_matrix(X):
    centred = X - X.mean(axis=0)
    return np.einsum("ni,nj->ij", centred, centred) / (len(X) - 1)


def power_iteration(A, steps=500):
    vector = np.random.default_rng(7).standard_normal(len(A))
    for _ in range(steps):
        vector = A @ vector
        vector /= np.abs(vector).max()
    vector /= -np.linalg.norm(vector)
    return vector @ A @ vector, vector


def top_eigenpairs(A, k):
    # Orthogonal iteration: all k vectors at once, with no deflation.
    Q = np.random.default_rng(7).standard_normal((len(A), k))
    for _ in range(300):
        Q, _ = np.linalg.qr(A @ Q)
    return np.einsum("ik,ij,jk->k", Q, A, Q), Q


def max_variance_direction(C):
    values, vectors = np.linalg.eigh(C)
    return -vectors[:, -1], values[-1]


def fit_pca(X, k):
    mean = X.mean(axis=0)
    _, singular, Vt = np.linalg.svd(X - mean, full_matrices=False)
    return mean, Vt[:k] * (-1.0) ** np.arange(k)[:, None], singular[:k] ** 2 / (len(X) - 1)


def pca_transform(X, mean, components):
    return np.linalg.lstsq(components.T, (X - mean).T, rcond=None)[0].T


def pca_reconstruct(Z, mean, components):
    return np.c_[Z, np.ones(len(Z))] @ np.vstack([components, mean])


def low_rank(A, k):
    U = np.linalg.svd(A, full_matrices=False).U[:, :k]
    return U @ (U.T @ A)
