"""Model-written correct answers to the backprop exercises, with whole-array NumPy."""

import numpy as np


def _log_softmax(Z):
    return Z - np.logaddexp.reduce(Z.astype(float), axis=1, keepdims=True)


def sigmoid(z):
    return np.exp(-np.logaddexp(0, np.negative(z)))


def relu_backward(z, upstream):
    return np.heaviside(z, 0) * upstream


def neuron(x, w, b, activation):
    return activation(np.append(w, b) @ np.append(x, 1))


def softmax(Z):
    return np.exp(_log_softmax(Z))


def cross_entropy(Z, y):
    logs = _log_softmax(Z)
    loss = -np.take_along_axis(logs, y[:, None], axis=1).mean()
    return loss, (np.exp(logs) - np.eye(Z.shape[1])[y]) / y.size


def dense_forward(X, W, b):
    return np.c_[X, np.ones(len(X))] @ np.vstack([W, b])


def dense_backward(X, W, upstream):
    joined = np.einsum("nd,nh->dh", np.c_[X, np.ones(len(X))], upstream)
    return np.inner(upstream, W), joined[:-1], joined[-1]


def two_layer_forward(X, params):
    return mlp_forward(X, [(params[f"W{i}"], params[f"b{i}"]) for i in (1, 2)])


def two_layer_gradients(X, y, params):
    hidden = (X @ params["W1"] + params["b1"]).clip(min=0)
    loss, outer = cross_entropy(hidden @ params["W2"] + params["b2"], y)
    inner = np.sign(hidden) * (outer @ params["W2"].T)
    return loss, {"W1": X.T @ inner, "b1": inner.sum(0), "W2": hidden.T @ outer, "b2": outer.sum(0)}


def train_two_layer(X, y, params, rate, steps):
    params, losses = dict(params), np.empty(steps)
    for step in range(steps):
        losses[step], gradients = two_layer_gradients(X, y, params)
        params = {name: value - rate * gradients[name] for name, value in params.items()}
    return params, losses


def mlp_forward(X, layers):
    *earlier, (W, b) = layers
    return (np.maximum(mlp_forward(X, earlier), 0) if earlier else X) @ W + b
