"""Model-written correct answers to the regression exercises, with plain loops."""

import numpy as np

from . import descriptive
from .matrices import solve
from .vectors import dot


def predict_line(x, w, b):
    return np.array([w * value + b for value in x])


def mse(y, y_hat):
    if np.shape(y) != np.shape(y_hat):
        raise ValueError("the shapes differ")
    return sum(float(y[i] - y_hat[i]) ** 2 for i in range(len(y))) / len(y)


def mse_gradient(x, y, w, b):
    dw, db = 0, 0
    for i in range(len(x)):
        error = w * x[i] + b - y[i]
        dw += 2 * error * x[i] / len(x)
        db += 2 * error / len(x)
    return dw, db


def fit_line(x, y):
    if len(set(x)) == 1:
        raise ValueError("all the x are equal")
    w = descriptive.covariance(x, y) / descriptive.variance(x)
    return w, descriptive.mean(y) - w * descriptive.mean(x)


def gradient_descent(grad, start, rate, steps):
    point = np.array(start, dtype=float)
    for _ in range(steps):
        slopes = list(grad(point))
        for i in range(len(point)):
            point[i] -= rate * slopes[i]
    return point


def fit_line_descent(x, y, rate, steps):
    w, b = 0, 0
    for _ in range(steps):
        dw, db = mse_gradient(x, y, w, b)
        w, b = w - rate * dw, b - rate * db
    return w, b


def least_squares(X, y):
    columns = [[row[j] for row in X] for j in range(len(X[0]))]
    table = [[descriptive.covariance(u, v) for v in columns] for u in columns]
    weights = np.linalg.solve(table, [descriptive.covariance(u, y) for u in columns])
    return weights, descriptive.mean(y) - dot(weights, [descriptive.mean(u) for u in columns])


def fit_polynomial(x, y, degree):
    powers = [[float(value) ** k for value in x] for k in range(degree + 1)]
    return solve([[dot(u, v) for v in powers] for u in powers], [dot(u, y) for u in powers])
