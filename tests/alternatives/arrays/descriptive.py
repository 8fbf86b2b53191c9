"""Model-written correct answers to the descriptive exercises, with whole-array NumPy."""

import numpy as np


def _floats(x, more_than=0):
    x = np.asarray(x, dtype=float)
    if x.size <= more_than:
        raise ValueError("too few values")
    return x


def _scores(x):
    x = _floats(x)
    if np.ptp(x) == 0:
        raise ValueError("constant data")
    return standardize(x[:, None]).ravel()


def mean(x):
    x = _floats(x)
    return np.add.reduce(x / x.size).item()


def median(x):
    x = _floats(x)
    middle = [(x.size - 1) // 2, x.size // 2]
    return np.partition(x, middle)[middle].sum().item() / 2


def variance(x, ddof=0):
    # Welford's updates, from all the running means at once.
    x = _floats(x, ddof)
    x = x - x[0]
    running = x.cumsum() / np.arange(1, x.size + 1)
    return float((x[1:] - running[:-1]) @ (x[1:] - running[1:])) / (x.size - ddof)


def std(x, ddof=0):
    return variance(x, ddof) ** 0.5


def skewness(x):
    return np.mean(_scores(x) ** 3).item()


def kurtosis(x):
    return np.var(_scores(x) ** 2).item() + 1


def covariance(x, y, ddof=0):
    pairs = np.stack([x, y]).astype(float)
    pairs -= pairs.mean(axis=1, keepdims=True)
    return pairs.prod(axis=0).sum().item() / (len(x) - ddof)


def correlation(x, y):
    return np.mean(_scores(x) * _scores(y)).clip(-1, 1).item()


def standardize(X):
    # Taking off the first row makes a constant column exactly zero.
    shifted = X - X[0]
    spread = shifted.std(axis=0)
    return np.divide(
        shifted - shifted.mean(axis=0), spread, out=np.zeros(X.shape), where=spread > 0
    )
