"""Model-written correct answers to the projects, built from the student's earlier functions."""

import numpy as np

from .training import fit_ridge


def fit_penguins(X, y, rng):
    # One ridge regression for each species, on whether a bird belongs to it.
    spread = X.std(axis=0)
    W, b = [], []
    for species in range(3):
        weights, intercept = fit_ridge(X / spread, [int(label == species) for label in y], 0.001)
        W.append(weights / spread)
        b.append(intercept)
    return np.transpose(W).tolist(), b


def fit_digits(X, y, rng):
    # A single layer, trained by Adam on batches that are drawn with replacement.
    A = np.column_stack([(X - X.mean(axis=0)) / 16, np.ones(len(X))])
    theta, m, v = np.zeros((3, 65, 10))
    for t in range(1, 601):
        rows = rng.integers(len(A), size=100)
        odds = np.exp(A[rows] @ theta)
        g = A[rows].T @ (odds / odds.sum(axis=1)[:, None] - np.eye(10)[y[rows]]) / 100
        m, v = 0.9 * m + 0.1 * g, 0.99 * v + 0.01 * g * g
        theta = theta - 0.02 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.99**t)) + 1e-3)
    W = theta[:-1] / 16
    return [(W, theta[-1] - X.mean(axis=0) @ W)]
