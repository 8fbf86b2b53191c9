"""Model-written correct answers to the probability exercises, with plain loops."""

import math

import numpy as np


def is_pmf(p):
    for chance in p:
        if chance < 0:
            return False
    return abs(math.fsum(p) - 1) <= 1e-9


def expectation(values, p):
    total = 0
    for i in range(len(p)):
        total += values[i] * p[i]
    return total


def pmf_variance(values, p):
    mu = expectation(values, p)
    return expectation([(float(value) - mu) ** 2 for value in values], p)


def marginals(J):
    p_x, p_y = [0] * len(J), [0] * len(J[0])
    for i in range(len(p_x)):
        for j in range(len(p_y)):
            p_x[i] += J[i][j]
            p_y[j] += J[i][j]
    return np.array(p_x), np.array(p_y)


def conditional(J, j):
    total = marginals(J)[1][j]
    if total == 0:
        raise ValueError("Y is never j")
    return np.array([row[j] / total for row in J])


def are_independent(J):
    p_x, p_y = marginals(J)
    for i in range(len(p_x)):
        for j in range(len(p_y)):
            if abs(J[i][j] - p_x[i] * p_y[j]) > 1e-9:
                return False
    return True


def entropy(p):
    total = 0
    for chance in p:
        if chance > 0:
            total -= chance * math.log(chance)
    return total


def kl_divergence(p, q):
    total = 0
    for i in range(len(p)):
        if p[i] > 0:
            if q[i] == 0:
                return math.inf
            total += p[i] * math.log(p[i] / q[i])
    return total
