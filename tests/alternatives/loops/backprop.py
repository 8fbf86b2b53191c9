"""Model-written correct answers to the backprop exercises, with plain loops."""

import math

import numpy as np

from .vectors import dot


def columns(A):
    return list(zip(*A, strict=True))


def relu(Z):
    return [[max(z, 0) for z in row] for row in Z]


def sigmoid(z):
    if np.ndim(z) > 0:
        return [sigmoid(part) for part in z]
    if z >= 0:
        return 1 / (1 + math.exp(-z))
    return math.exp(z) / (1 + math.exp(z))


def relu_backward(z, upstream):
    z, result = np.array(z), np.array(upstream)
    for index in np.ndindex(z.shape):
        if z[index] <= 0:
            result[index] = 0
    return result


def neuron(x, w, b, activation):
    return activation(dot(w, x) + b)


def softmax(Z):
    result = []
    for row in Z:
        top = max(row)
        powers = [math.exp(z - top) for z in row]
        total = sum(powers)
        result.append([power / total for power in powers])
    return result


def cross_entropy(Z, y):
    loss = 0
    dZ = softmax(Z)
    for i, row in enumerate(Z):
        top = max(row)
        loss += top + math.log(sum(math.exp(z - top) for z in row)) - row[y[i]]
        dZ[i][y[i]] -= 1
        dZ[i] = [slope / len(Z) for slope in dZ[i]]
    return loss / len(Z), dZ


def dense_forward(X, W, b):
    weights = columns(W)
    return [[dot(row, weights[h]) + b[h] for h in range(len(b))] for row in X]


def dense_backward(X, W, upstream):
    outputs = columns(upstream)
    dX = [[dot(row, weights) for weights in W] for row in upstream]
    dW = [[dot(feature, output) for output in outputs] for feature in columns(X)]
    return dX, dW, [sum(output) for output in outputs]


def two_layer_forward(X, params):
    hidden = relu(dense_forward(X, params["W1"], params["b1"]))
    return dense_forward(hidden, params["W2"], params["b2"])


def two_layer_gradients(X, y, params):
    before = dense_forward(X, params["W1"], params["b1"])
    hidden = relu(before)
    loss, dZ = cross_entropy(dense_forward(hidden, params["W2"], params["b2"]), y)
    d_hidden, dW2, db2 = dense_backward(hidden, params["W2"], dZ)
    _, dW1, db1 = dense_backward(X, params["W1"], relu_backward(before, d_hidden))
    return loss, {"b2": db2, "W2": dW2, "b1": db1, "W1": dW1}


def train_two_layer(X, y, params, rate, steps):
    current = {name: np.array(params[name], dtype=float) for name in params}
    losses = []
    for _ in range(steps):
        loss, gradients = two_layer_gradients(X, y, current)
        losses.append(loss)
        for name in current:
            current[name] -= rate * np.array(gradients[name])
    return current, losses


def mlp_forward(X, layers):
    for i, (W, b) in enumerate(layers):
        X = dense_forward(X, W, b)
        if i < len(layers) - 1:
            X = relu(X)
    return X
