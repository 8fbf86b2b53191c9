"""Model-written correct answers to the calculus exercises, with plain loops."""

import numpy as np


def rate_of_change(f, a, b):
    if a == b:
        raise ValueError("a and b are equal")
    return (f(b) - f(a)) / (b - a)


def forward_difference(f, x, h=1e-6):
    return rate_of_change(f, x, x + h)


def central_difference(f, x, h=1e-5):
    return rate_of_change(f, x - h, x + h)


def second_derivative(f, x, h=1e-4):
    right = (f(x + h) - f(x)) / h
    left = (f(x) - f(x - h)) / h
    return (right - left) / h


def chain_rule(df, g, dg, x):
    inside = g(x)
    return df(inside) * dg(x)


def trapezoid(f, a, b, n):
    area = 0
    for i in range(n):
        left = a + (b - a) * i / n
        right = b if i == n - 1 else a + (b - a) * (i + 1) / n
        area += (right - left) * (f(left) + f(right)) / 2
    return area


def continuous_expectation(pdf, a, b, n):
    return trapezoid(lambda x: x * pdf(x), a, b, n)


def partial_derivative(f, x, i, h=1e-5):
    def along(t):
        point = [float(entry) for entry in x]
        point[i] = t
        return f(np.array(point))

    return central_difference(along, float(x[i]), h)


def gradient(f, x, h=1e-5):
    return np.array([partial_derivative(f, x, i, h) for i in range(len(x))])


def jacobian(f, x, h=1e-5):
    rows = []
    for i in range(len(f(x))):
        rows.append(gradient(lambda point, i=i: f(point)[i], x, h))
    return np.array(rows)
