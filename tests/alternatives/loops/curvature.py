"""Model-written correct answers to the curvature exercises, with plain loops."""

import itertools

import numpy as np


def hessian(f, x, h=1e-3):
    H = np.zeros((len(x), len(x)))
    for i, j in itertools.combinations_with_replacement(range(len(x)), 2):
        for first, second in itertools.product([1, -1], repeat=2):
            point = x.astype(float)
            point[i] += first * h
            point[j] += second * h
            H[i, j] += first * second * f(point) / (4 * h * h)
        H[j, i] = H[i, j]
    return H


def is_convex(A):
    H = A + A.T + 1e-9 * np.eye(len(A))
    for i in range(len(H)):
        if H[i, i] <= 0:
            return False
        for j in range(i + 1, len(H)):
            H[j] -= H[i] * H[j, i] / H[i, i]
    return True


def newton(grad, hess, start, steps):
    x = start.astype(float)
    while steps:
        x -= np.linalg.inv(hess(x)) @ grad(x)
        steps -= 1
    return list(x)


def best_rate(H):
    values = [value.real for value in np.linalg.eigvals(H)]
    if any(value < 1e-9 for value in values):
        raise ValueError("no single minimum")
    rate = 2 / (min(values) + max(values))
    return [max(values) / min(values), rate, max(abs(1 - rate * value) for value in values)]


def line_search(f, x, g, d, share, shrink):
    promise = -sum(a * b for a, b in zip(g, d))
    if not promise > 0:
        raise ValueError("not downhill")
    t = 1
    while True:
        if f(x) - f(x + t * d) >= share * promise * t:
            return t
        t = t * shrink


def constrained_minimum(H, b, a, c):
    rows = [[*row, -entry] for row, entry in zip(H, a)]
    *x, multiplier = np.linalg.solve([*rows, [*a, 0]], [*b, c])
    return x, multiplier


def soft_threshold(v, t):
    w = np.zeros(v.shape)
    for index, value in np.ndenumerate(v):
        if value > t:
            w[index] = value - t
        elif value < -t:
            w[index] = value + t
    return w


def lasso(X, y, lam, rate, steps):
    w = np.zeros(len(X[0]))
    for _ in range(steps):
        moved = w.copy()
        for row, target in zip(X, y):
            moved -= rate * 2 * (row @ w - target) * row / len(X)
        w = soft_threshold(moved, lam * rate)
    return w
