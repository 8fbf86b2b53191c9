"""Model-written correct answers to the debugging exercises, with whole arrays."""

import numpy as np


def ensemble_error(X, y, models):
    W, b = (np.mean(parts, axis=0) for parts in zip(*models))
    return np.linalg.norm(X @ W + b - y[:, None]) / np.sqrt(len(y))


def centre_groups(X, groups):
    together = groups[:, None] == groups
    return X - together @ X / together.sum(axis=1, keepdims=True)


def rescale(train, test):
    span = np.ptp(train, axis=0)
    span[span == 0] = 1
    return (train - train.min(0)) / span, (test - train.min(0)) / span


def balance(X, y, rng):
    classes = y == np.unique(y)[:, None]
    keys = np.where(classes, rng.random(len(y)), 2)
    rows = keys.argsort(axis=1)[:, : classes.sum(axis=1).min()].ravel()
    rows = rows[rng.random(len(rows)).argsort()]
    return X[rows], y[rows]


def mix_experts(X, gate, experts):
    scores = (X @ gate).T
    weights = np.exp(scores - scores.max(axis=0))
    return np.einsum("en,nd,de->n", weights / weights.sum(axis=0), X, experts)


def fit_in_pieces(X, y, size, rate, steps):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w -= rate / len(X) * X.T @ np.tanh(X @ w - y)
    return w


def validation_errors(X, y, checkpoints, rate, rng):
    return np.abs([np.fmax(X @ W1, 0) @ W2 - y for W1, W2 in checkpoints]).mean(axis=1)


def forecast_series(x, decay):
    weights = decay ** np.arange(len(x))
    means = np.convolve(x, weights)[: len(x)] / weights.cumsum()
    return np.append(0, means[:-1])
