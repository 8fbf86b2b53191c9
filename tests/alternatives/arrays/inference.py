"""Model-written correct answers to the inference exercises, with whole arrays."""

import math

import numpy as np


def standard_error(x):
    if x.size < 2:
        raise ValueError("too few values")
    return x.std() / np.sqrt(x.size - 1)


def clt_probability(values, p, n, limit):
    variance = np.cov(values, aweights=p, ddof=0)
    return 0.5 + 0.5 * math.erf((limit - np.average(values, weights=p)) * np.sqrt(n / 2 / variance))


def bootstrap_interval(x, level, rounds, rng):
    medians = np.median(x[rng.integers(x.size, size=(x.size, rounds))], axis=0)
    return np.percentile(medians, [50 - 50 * level, 50 + 50 * level], method="midpoint")


def permutation_test(a, b, rounds, rng):
    values = np.append(a, b)
    weights = np.where(np.arange(values.size) < a.size, 1 / a.size, -1 / b.size)
    gaps = abs(weights[rng.random((rounds, values.size)).argsort()] @ values)
    return np.append(gaps > abs(weights @ values) - 1e-9, True).mean()


def roc_curve(truth, scores):
    order = np.argsort(-scores)
    last = np.append(np.diff(scores[order]) != 0, True)
    false, true = (np.append(0, np.cumsum(truth[order] == label)[last]) for label in (0, 1))
    return false / false[-1], true / true[-1]


def auc(truth, scores):
    ordered, ones = np.sort(scores), truth.sum()
    ranks = (ordered.searchsorted(scores) + ordered.searchsorted(scores, "right") + 1) / 2
    return (ranks @ truth - ones * (ones + 1) / 2) / (ones * (truth.size - ones))


def calibration_error(truth, p, bins):
    return abs(np.histogram(p, bins, (0, 1), weights=p - truth)[0]).sum() / p.size


def _entropy(counts):
    shares = counts[counts > 0] / counts.sum()
    return -shares @ np.log(shares)


def mutual_information(C):
    return _entropy(C.sum(0)) + _entropy(C.sum(1)) - _entropy(C)


def best_split(X, y):
    ordered = np.sort(X, axis=0)
    rows, columns = np.nonzero(np.diff(ordered, axis=0))
    if not rows.size:
        raise ValueError("nothing to split")
    thresholds = (ordered[rows, columns] + ordered[rows + 1, columns]) / 2
    members = np.eye(y.max() + 1)[y]
    lefts = (X[:, columns] <= thresholds).T @ members
    gains = [mutual_information(np.stack([left, members.sum(0) - left])) for left in lefts]
    best = np.argmax(gains)
    return columns[best], thresholds[best], gains[best]
