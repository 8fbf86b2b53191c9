"""A model-written sample submission."""

import numpy as np


def is_pmf(p):
    return all(v >= 0 for v in p) and sum(p) == 1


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
    if sum(J[:, j]) == 0:
        raise ValueError("Y is never j")
    return J[:, j]


def are_independent(J):
    # TODO
    raise NotImplementedError


def entropy(p):
    p = np.array(p)
    return -np.sum(p * np.log(p))


def kl_divergence(p, q):
    # TODO
    raise NotImplementedError
