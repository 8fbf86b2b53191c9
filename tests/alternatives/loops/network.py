"""Model-written correct answers to the network exercises, with plain loops."""

import copy

from .autodiff import Value


def weighted_sum(neuron, x):
    total = 0
    for i in range(len(x)):
        total += x[i] * neuron[i]
    return total + neuron[len(x)]


def network_output(network, x):
    for depth, layer in enumerate(network, 1):
        outputs = []
        for neuron in layer:
            z = weighted_sum(neuron, x)
            outputs.append(z if depth == len(network) else z.tanh())
        x = outputs
    return x[0]


def network_loss(network, X, y):
    loss = Value(0)
    for i in range(len(y)):
        miss = y[i] - network_output(network, X[i])
        loss = loss + miss * miss * (1 / len(y))
    return loss


def train_network(start, X, y, rate, steps):
    numbers, losses = copy.deepcopy(start), []
    while len(losses) < steps:
        values, places = copy.deepcopy(numbers), []
        for i, layer in enumerate(values):
            for j, neuron in enumerate(layer):
                for k in range(len(neuron)):
                    neuron[k] = Value(neuron[k])
                    places.append((i, j, k))
        loss = network_loss(values, X, y)
        losses.append(loss.data)
        loss.backward()
        for i, j, k in places:
            numbers[i][j][k] -= rate * values[i][j][k].grad
    return numbers, losses
