"""Model-written correct answers to the curvature exercises, with whole arrays."""

import itertools

import numpy as np


def hessian(f, x, h=1e-3):
    def slopes(g):
        return lambda p: np.array([g(p + e) - g(p - e) for e in np.eye(x.size) * h]) / (2 * h)

    return slopes(slopes(f))(x)


def is_convex(A):
    return np.all(np.linalg.eigvals((A + A.T) / 2).real > -1e-9)


def newton(grad, hess, start, steps):
    if steps == 0:
        return start.copy()
    return newton(grad, hess, start + np.linalg.lstsq(hess(start), -grad(start))[0], steps - 1)


def best_rate(H):
    if np.linalg.eigvalsh(H).min() < 1e-9:
        raise ValueError("no single minimum")
    k = np.linalg.cond(H)
    return k, 2 * k / (k + 1) / np.linalg.norm(H, 2), (k - 1) / (k + 1)


def line_search(f, x, g, d, share, shrink):
    if np.dot(g, d) >= 0:
        raise ValueError("not downhill")
    sizes, here = (shrink**k for k in itertools.count()), f(x)
    return next(t for t in sizes if (f(x + d * t) - here) / t <= share * np.dot(g, d))


def constrained_minimum(H, b, a, c):
    along = np.linalg.svd(a[None])[2][1:].T
    x = a * c / (a @ a)
    x = x + along @ np.linalg.inv(along.T @ H @ along) @ along.T @ (b - H @ x)
    return x, a @ (H @ x - b) / (a @ a)


def soft_threshold(v, t):
    return np.sign(v) * np.maximum(np.abs(v) - t, 0)


def lasso(X, y, lam, rate, steps):
    scale = 2 * rate / y.size
    M, pull, w = np.eye(X.shape[1]) - scale * X.T @ X, scale * y @ X, np.zeros(X.shape[1])
    for _ in range(steps):
        w = soft_threshold(M @ w + pull, rate * lam)
    return w
