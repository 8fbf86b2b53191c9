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
    p_x = np.sum(J, axis=0)
    p_y = np.sum(J, axis=1)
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
    p = np.array(p)
    p = p[p > 0]
    return -np.sum(p * np.log2(p))


def kl_divergence(p, q):
    p, q = np.array(p), np.array(q)
    return np.sum(p * np.log(p / q))
