"""Model-written correct answers to the network exercises, with NumPy arrays of Values."""

import numpy as np

from .autodiff import Value

_wrap = np.vectorize(lambda number: Value(float(number)), otypes=[object])
_grads = np.vectorize(lambda value: value.grad, otypes=[float])


def _with_ones(rows):
    return np.column_stack([np.array(rows, dtype=object), np.ones(len(rows), dtype=object)])


def neuron_gradients(neuron, x):
    values = _wrap(neuron)
    output = (_with_ones([x])[0] @ values).tanh()
    output.backward()
    return output.data, _grads(values)


def network_gradients(network, X, y):
    layers = [_wrap(layer) for layer in network]
    sums = _with_ones(X) @ layers[0].T
    for layer in layers[1:]:
        sums = _with_ones(np.tanh(sums)) @ layer.T
    loss = ((sums[:, 0] - np.array(y, dtype=object)) ** 2).sum() / len(y)
    loss.backward()
    return loss.data, [_grads(layer) for layer in layers]


def train_network(start, X, y, rate, steps):
    layers, losses = [np.array(layer, dtype=float) for layer in start], np.zeros(steps)
    for step in range(steps):
        losses[step], grads = network_gradients(layers, X, y)
        layers = [layer - rate * slopes for layer, slopes in zip(layers, grads)]
    return layers, losses
