"""Model-written correct answers to the training exercises, with plain loops."""

import math

import numpy as np


def _score(row, w, b):
    return sum(float(entry) * float(weight) for entry, weight in zip(row, w)) + b


def fit_ridge(X, y, lam):
    rows = [[*row, 1] for row in X]
    size = len(rows[0])
    table = [[sum(r[i] * r[j] for r in rows) / len(y) for j in range(size)] for i in range(size)]
    for i in range(size - 1):
        table[i][i] += lam
    targets = [sum(r[i] * t for r, t in zip(rows, y)) / len(y) for i in range(size)]
    *w, b = np.linalg.solve(table, targets)
    return w, b


def logistic_loss(X, y, w, b, lam):
    loss, dw, db = lam * _score(w, w, 0), [2 * lam * weight for weight in w], 0
    for row, label in zip(X, y):
        z = _score(row, w, b)
        wrongness = -z if label else z
        loss += (max(wrongness, 0) + math.log1p(math.exp(-abs(z)))) / len(y)
        slope = ((1 + math.tanh(z / 2)) / 2 - label) / len(y)
        dw = [old + slope * entry for old, entry in zip(dw, row)]
        db += slope
    return loss, dw, db


def _step(X, y, w, b, lam, rate):
    _, dw, db = logistic_loss(X, y, w, b, lam)
    return [weight - rate * slope for weight, slope in zip(w, dw)], b - rate * db


def fit_logistic(X, y, lam, rate, steps):
    w, b = [0] * len(X[0]), 0
    for _ in range(steps):
        w, b = _step(X, y, w, b, lam, rate)
    return w, b


def minibatches(n, size, rng):
    left, batches = list(range(n)), []
    while left:
        count = min(size, len(left))
        batches.append([left.pop(int(rng.random() * len(left))) for _ in range(count)])
    return batches


def sgd_epoch(X, y, w, b, rate, batches):
    for batch in batches:
        w, b = _step([X[i] for i in batch], [y[i] for i in batch], w, b, 0, rate)
    return w, b


def momentum_descent(grad, start, rate, beta, steps):
    x, moves = [float(entry) for entry in start], [0.0] * len(start)
    for _ in range(steps):
        for i, slope in enumerate(grad(np.array(x))):
            moves[i] = beta * moves[i] - rate * slope
            x[i] += moves[i]
    return x


def adam(grad, start, rate, steps, beta1=0.9, beta2=0.999, eps=1e-8):
    x = [float(entry) for entry in start]
    first, second = [0.0] * len(x), [0.0] * len(x)
    for done in range(steps):
        for i, slope in enumerate(grad(np.array(x))):
            first[i] += (1 - beta1) * (slope - first[i])
            second[i] += (1 - beta2) * (slope * slope - second[i])
            size = math.sqrt(second[i] / (1 - beta2 ** (done + 1)))
            x[i] -= rate * first[i] / (1 - beta1 ** (done + 1)) / (size + eps)
    return x


def k_folds(n, k):
    if k < 2 or k > n:
        raise ValueError("impossible number of folds")
    pairs, start = [], 0
    for i in range(k):
        stop = start + n // k + (i < n % k)
        pairs.append([[*range(start), *range(stop, n)], list(range(start, stop))])
        start = stop
    return pairs


def cross_validate(X, y, lam, k):
    total = 0
    for rest, fold in k_folds(len(y), k):
        w, b = fit_ridge([X[i] for i in rest], [y[i] for i in rest], lam)
        total += sum((_score(X[i], w, b) - y[i]) ** 2 for i in fold) / len(fold)
    return total / k


def precision_recall(truth, scores, threshold):
    flagged = [label for label, score in zip(truth, scores) if not score < threshold]
    return sum(flagged) / len(flagged) if flagged else 1, sum(flagged) / sum(truth)
