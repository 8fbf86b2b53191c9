"""A model-written sample submission."""

import numpy as np


def is_pmf(p):
    return all(v >= 0 for v in p) and abs(1 - sum(p)) <= 1e-9


def expectation(values, p):
    return sum(v * w for v, w in zip(values, p))


def pmf_variance(values, p):
    mu = expectation(values, p)
    return sum(w * (v - mu) ** 2 for v, w in zip(values, p))


def marginals(J):
    p_x = np.sum(J, axis=1)
    p_y = np.sum(J, axis=0)
    return p_x, p_y


def conditional(J, j):
    p_j = sum(J[:, j])
    if p_j == 0:
        raise ValueError("Y is never j")
    return J[:, j] / p_j


def are_independent(J):
    product = J.sum(axis=1, keepdims=True) * J.sum(axis=0, keepdims=True)
    return np.abs(product - J).max() <= 1e-9


def entropy(p):
    h = 0.0
    for w in p:
        if w != 0:
            h -= w * np.log(w)
    return h


def kl_divergence(p, q):
    total = 0.0
    for a, b in zip(p, q):
        if a > 0:
            total += a * np.log(a / b) if b > 0 else np.inf
    return total
