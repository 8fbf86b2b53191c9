"""Model-written correct answers to the projects, in closed form."""

import numpy as np


def fit_penguins(X, y, rng):
    # Linear discriminant analysis: normal clouds that share one covariance matrix.
    centres = np.array([X[y == k].mean(axis=0) for k in range(3)])
    W = np.linalg.solve(np.cov((X - centres[y]).T), centres.T)
    return W, np.log(np.bincount(y)) - np.diag(centres @ W) / 2


def fit_digits(X, y, rng):
    # A random hidden layer, which is never trained, and ridge regression on its outputs.
    first = rng.normal(size=(64, 400)) / 50
    shift = rng.normal(size=400) / 2 - X.mean(axis=0) @ first
    A = np.column_stack([(X @ first + shift).clip(0), np.ones(len(X))])
    last = np.linalg.solve(A.T @ A + 10 * np.eye(401), A.T @ np.eye(10)[y])
    return (first, shift), (last[:-1], last[-1])
