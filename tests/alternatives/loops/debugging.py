"""Model-written correct answers to the debugging exercises, written again with plain loops."""

import math

import numpy as np


def ensemble_error(X, y, models):
    squares = 0
    for row, target in zip(X, y):
        squares += (sum(row @ W[:, 0] + b for W, b in models) / len(models) - target) ** 2
    return math.sqrt(squares / len(y))


def centre_groups(X, groups):
    return [list(row - X[groups == group].mean(axis=0)) for row, group in zip(X, groups)]


def rescale(train, test):
    ends = [(min(column), max(column)) for column in train.T]
    return [
        [[(v - low) / (high - low or 1) for v, (low, high) in zip(row, ends)] for row in table]
        for table in (train, test)
    ]


def balance(X, y, rng):
    labels = y.tolist()
    room = dict.fromkeys(labels, min(map(labels.count, set(labels))))
    kept = []
    for i in rng.permutation(len(labels)):
        if room[labels[i]]:
            room[labels[i]] -= 1
            kept.append(i)
    rng.shuffle(kept)
    return [X[i] for i in kept], [labels[i] for i in kept]


def mix_experts(X, gate, experts):
    forecasts = []
    for row in X:
        weights = [math.exp(score - max(row @ gate)) for score in row @ gate]
        forecasts.append(np.average(row @ experts, weights=weights))
    return forecasts


def fit_in_pieces(X, y, size, rate, steps):
    w = np.zeros(len(X[0]))
    for _ in range(steps):
        w = w - rate * sum(math.tanh(row @ w - t) * row for row, t in zip(X, y)) / len(y)
    return w


def validation_errors(X, y, checkpoints, rate, rng):
    return [
        sum(abs(np.maximum(row @ W1, 0) @ W2 - t) for row, t in zip(X, y)) / len(y)
        for W1, W2 in checkpoints
    ]


def forecast_series(x, decay):
    forecasts, total, weight = [], 0, 0
    for value in x:
        forecasts.append(total / weight if weight else 0)
        total, weight = decay * total + value, decay * weight + 1
    return forecasts
