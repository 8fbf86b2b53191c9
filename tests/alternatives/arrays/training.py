"""Model-written correct answers to the training exercises, with whole-array NumPy."""

import numpy as np


def _design(X):
    return np.column_stack([X, np.ones(len(X))])


def fit_ridge(X, y, lam):
    # The penalty is the squared error on one made-up row for each weight.
    n, d = X.shape
    rows = np.vstack([_design(X), np.sqrt(n * lam) * np.eye(d, d + 1)])
    fitted = np.linalg.lstsq(rows, np.append(y, np.zeros(d)), rcond=None)[0]
    return fitted[:d], fitted[d]


def logistic_loss(X, y, w, b, lam):
    signs = 2 * y - 1
    margins = signs * (X.dot(w) + b)
    slopes = -signs / (1 + np.exp(margins)) @ _design(X) / y.size
    loss = np.logaddexp(0, -margins).mean() + lam * np.square(w).sum()
    return loss, slopes[:-1] + 2 * lam * w, slopes[-1]


def fit_logistic(X, y, lam, rate, steps):
    theta = np.zeros(X.shape[1] + 1)
    for _ in range(steps):
        theta -= rate * np.append(*logistic_loss(X, y, theta[:-1], theta[-1], lam)[1:])
    return theta[:-1], theta[-1]


def minibatches(n, size, rng):
    batch_of_row = rng.random(n).argsort() // size
    return tuple(np.flatnonzero(batch_of_row == i) for i in np.unique(batch_of_row))


def sgd_epoch(X, y, w, b, rate, batches):
    A, theta = _design(X), np.append(w, b).astype(float)
    for batch in batches:
        theta += rate * (y[batch] - 1 / (1 + np.exp(-A[batch] @ theta))) @ A[batch] / batch.size
    return theta[:-1], theta[-1]


def momentum_descent(grad, start, rate, beta, steps):
    # The heavy ball: repeat a share of the last move.
    before = now = start
    for _ in range(steps):
        before, now = now, now - rate * grad(now) + beta * (now - before)
    return now


def adam(grad, start, rate, steps, beta1=0.9, beta2=0.999, eps=1e-8):
    # The corrected averages are weighted means of all the gradients so far.
    x, seen = start, []
    for t in range(steps):
        seen.insert(0, grad(x))
        mean = np.average(seen, 0, beta1 ** np.arange(t + 1))
        square = np.average(np.square(seen), 0, beta2 ** np.arange(t + 1))
        x = x - rate * mean / (square**0.5 + eps)
    return x


def k_folds(n, k):
    if k not in range(2, n + 1):
        raise ValueError("impossible number of folds")
    fold_of_row = np.sort(np.arange(n) % k)
    return [(np.flatnonzero(fold_of_row != i), np.flatnonzero(fold_of_row == i)) for i in range(k)]


def cross_validate(X, y, lam, k):
    def error(rest, fold):
        theta = np.append(*fit_ridge(X[rest], y[rest], lam))
        return np.linalg.norm(_design(X[fold]) @ theta - y[fold]) ** 2 / fold.size

    return sum(error(*pair) for pair in k_folds(y.size, k)) / k


def precision_recall(truth, scores, threshold):
    _, alarms, misses, hits = np.bincount(2 * truth + (scores >= threshold), minlength=4)
    return np.array([1 - alarms / max(hits + alarms, 1), hits / (hits + misses)])
