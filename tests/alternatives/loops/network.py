"""Model-written correct answers to the network exercises, with plain loops."""

import copy

from .autodiff import Value


def _weighted_sum(neuron, x):
    total = 0
    for i in range(len(x)):
        total += x[i] * neuron[i]
    return total + neuron[len(x)]


def _places(network):
    for i, layer in enumerate(network):
        for j, neuron in enumerate(layer):
            for k in range(len(neuron)):
                yield i, j, k


def neuron_gradients(neuron, x):
    values = list(map(Value, neuron))
    h = _weighted_sum(values, x).tanh()
    h.backward()
    return [h.data, tuple(value.grad for value in values)]


def network_gradients(network, X, y):
    # A graph for each example, whose grads are then averaged.
    loss, grads = 0, [[[0] * len(neuron) for neuron in layer] for layer in network]
    for x, target in zip(X, y):
        values = copy.deepcopy(network)
        for i, j, k in _places(network):
            values[i][j][k] = Value(network[i][j][k])
        for depth, layer in enumerate(values, 1):
            sums = [_weighted_sum(neuron, x) for neuron in layer]
            x = sums if depth == len(values) else [z.tanh() for z in sums]
        miss = target - x[0]
        square = miss * miss
        square.backward()
        loss += square.data / len(y)
        for i, j, k in _places(network):
            grads[i][j][k] += values[i][j][k].grad / len(y)
    return loss, grads


def train_network(start, X, y, rate, steps):
    network, losses = copy.deepcopy(start), []
    while len(losses) < steps:
        loss, grads = network_gradients(network, X, y)
        losses.append(loss)
        for i, j, k in _places(network):
            network[i][j][k] -= rate * grads[i][j][k]
    return network, losses
