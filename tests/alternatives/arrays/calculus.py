"""Model-written correct answers to the calculus exercises, with whole-array NumPy."""

import numpy as np


def _stencil(f, x, h, weights):
    return sum(weight * f(x + offset * h) for offset, weight in weights.items())


def _nodes_and_weights(a, b, n):
    nodes, step = np.linspace(a, b, n + 1, retstep=True)
    return nodes, np.convolve(np.full(n, step), [0.5, 0.5])


def rate_of_change(f, a, b):
    if a == b:
        raise ValueError("empty interval")
    return np.divide(f(a) - f(b), a - b).item()


def forward_difference(f, x, h=1e-6):
    return _stencil(f, x, h, {0: -1, 1: 1}) / h


def central_difference(f, x, h=1e-5):
    return _stencil(f, x, h, {-1: -0.5, 1: 0.5}) / h


def second_derivative(f, x, h=1e-4):
    heights = [f(t) for t in x + h * np.arange(-1, 2)]
    return np.diff(heights, n=2).item() / h**2


def chain_rule(df, g, dg, x):
    return np.prod([dg(x), df(g(x))])


def trapezoid(f, a, b, n):
    nodes, weights = _nodes_and_weights(a, b, n)
    return weights @ f(nodes)


def continuous_expectation(pdf, a, b, n):
    nodes, weights = _nodes_and_weights(a, b, n)
    return np.einsum("i,i,i", weights, nodes, pdf(nodes))


def partial_derivative(f, x, i, h=1e-5):
    step = h * np.eye(x.size)[i]
    return (f(x + step) - f(x - step)) / (2 * h)


def gradient(f, x, h=1e-5):
    steps = h * np.eye(x.size)
    return (np.apply_along_axis(f, 1, x + steps) - np.apply_along_axis(f, 1, x - steps)) / (2 * h)


def jacobian(f, x, h=1e-5):
    return gradient(f, x, h).T
