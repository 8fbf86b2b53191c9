"""Model-written correct answers to the network exercises, with NumPy arrays of Values."""

import numpy as np

from .autodiff import Value


def weighted_sum(neuron, x):
    return np.dot(np.array(neuron, dtype=object), np.array([*x, 1], dtype=object))


def network_output(network, x):
    first, *rest = network
    sums = np.array(first, dtype=object) @ np.array([*x, 1], dtype=object)
    return network_output(rest, np.tanh(sums)) if rest else sums.item()


def network_loss(network, X, y):
    outputs = np.array([network_output(network, x) for x in X])
    return ((outputs - np.array(y, dtype=object)) ** 2).sum() / len(y)


def train_network(start, X, y, rate, steps):
    wrap = np.vectorize(lambda p: Value(float(p)), otypes=[object])
    grads = np.vectorize(lambda value: value.grad, otypes=[float])
    layers, losses = [np.array(layer, dtype=float) for layer in start], np.zeros(steps)
    for step in range(steps):
        values = [wrap(layer) for layer in layers]
        loss = network_loss(values, X, y)
        loss.backward()
        losses[step] = loss.data
        layers = [layer - rate * grads(wrapped) for layer, wrapped in zip(layers, values)]
    return layers, losses
