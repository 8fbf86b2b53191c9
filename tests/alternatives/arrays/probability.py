"""Model-written correct answers to the probability exercises, with whole-array NumPy."""

import numpy as np


def is_pmf(p):
    return bool(np.min(p) >= 0 and np.isclose(np.sum(p), 1, rtol=0, atol=1e-9))


def expectation(values, p):
    return np.inner(values, p).item()


def pmf_variance(values, p):
    # Half the expected squared gap between two independent draws.
    gaps = np.subtract.outer(values, values).astype(float)
    return np.einsum("i,ij,j", p, gaps**2, p).item() / 2


def marginals(J):
    return np.einsum("ij->i", J), np.einsum("ij->j", J)


def conditional(J, j):
    column = J.take(j, axis=1)
    if not column.any():
        raise ValueError("conditioning on an impossible event")
    return column / np.linalg.norm(column, 1)


def are_independent(J):
    return np.allclose(J, np.outer(*marginals(J)), rtol=0, atol=1e-9)


def entropy(p):
    return -np.log(np.float_power(p, p)).sum().item()


def kl_divergence(p, q):
    p, q = np.array([p, q], dtype=float)[:, np.flatnonzero(p)]
    with np.errstate(divide="ignore"):
        return float(p @ (np.log(p) - np.log(q)))
