"""Model-written correct answers to the regression exercises, with whole-array NumPy."""

import numpy as np


def _design(X):
    return np.column_stack([X, np.ones(len(X))])


def predict_line(x, w, b):
    return np.polyval([w, b], x)


def mse(y, y_hat):
    return np.square(np.diff(np.stack([y, y_hat]).astype(float), axis=0)).mean()


def mse_gradient(x, y, w, b):
    A = _design(x)
    return tuple(2 * (A @ [w, b] - y) @ A / y.size)


def fit_line(x, y):
    if np.unique(x).size < 2:
        raise ValueError("constant x")
    (w,), b = least_squares(x[:, None], y)
    return w, b


def gradient_descent(grad, start, rate, steps):
    point = start
    for _ in range(steps):
        point = point - rate * grad(point)
    return point


def fit_line_descent(x, y, rate, steps):
    # One step is an affine map of (w, b), so all of them are a matrix power.
    A = _design(x)
    step = np.eye(3)
    step[:2] -= 2 * rate / y.size * A.T @ np.column_stack([A, -y])
    return tuple(np.linalg.matrix_power(step, steps)[:2, 2])


def least_squares(X, y):
    centre = X.mean(axis=0)
    Q, R = np.linalg.qr(X - centre)
    weights = np.linalg.solve(R, Q.T @ (y - y.mean()))
    return weights, y.mean() - centre @ weights


def fit_polynomial(x, y, degree):
    return np.linalg.lstsq(np.vander(x, degree + 1), y, rcond=None)[0][::-1]
