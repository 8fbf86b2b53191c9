"""Neural networks, forwards and backwards.

`params` is a dict of four arrays: "W1" of shape (D, H), "b1" (H,), "W2" (H, K) and "b2" (K,).
`y` is an int64 array of shape (N,) that holds class indices from 0 to K - 1; a class may be absent.
ReLU is max(z, 0). `upstream` is the gradient of a loss with respect to a layer's output.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64. A number may be an int or a float. Rows are examples.
- Leave the arguments unchanged, including the arrays inside them.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/backprop.md

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Params = dict[str, Array]


def sigmoid(z: float | Array) -> float | Array:
    """Return 1 / (1 + e^-z) for each entry of z.

    z is a number or an array of any shape, and the result has the same shape. It must be right
    for z from -1000 to 1000.

    >>> np.round(sigmoid(np.array([-1000, 0, 2])), 4).tolist()
    [0.0, 0.5, 0.8808]
    """
    # TODO
    raise NotImplementedError


def relu_backward(z: Array, upstream: Array) -> Array:
    """Return the gradient with respect to ReLU's input z: `upstream` where z > 0, and 0 elsewhere.

    The two arrays have the same shape, which may be any, and so has the result.

    >>> (relu_backward(np.array([-2, 0, 3]), np.array([5, 6, 7])) + 0.0).tolist()
    [0.0, 0.0, 7.0]
    """
    # TODO
    raise NotImplementedError


def neuron(x: Array, w: Array, b: float, activation: Callable[[float], float]) -> float:
    """Return one neuron's output, the number activation(w . x + b).

    x and w have shape (D,). `activation` is a function from a number to a number.

    >>> float(neuron(np.array([1, 2]), np.array([3, -4]), 1, abs))
    4.0
    """
    # TODO
    raise NotImplementedError


def softmax(Z: Array) -> Array:
    """Turn each row of logits into probabilities: e^z for each entry, over the row's sum of e^z.

    Z and the result have shape (N, K). It must be right for logits from -1000 to 1000.

    >>> np.round(softmax(np.array([[0, 1], [1000, 1000]])), 4).tolist()
    [[0.2689, 0.7311], [0.5, 0.5]]
    """
    # TODO
    raise NotImplementedError


def cross_entropy(Z: Array, y: Array) -> tuple[float, Array]:
    """Return (loss, dZ): the mean over the rows i of -log(softmax(Z)[i, y[i]]), and its gradient.

    Z holds logits, of shape (N, K), and the logarithm is natural. dZ, of shape (N, K), is the
    gradient of that mean with respect to Z. Both must be right for logits from -1000 to 1000,
    where a probability can be too small for a float although its logarithm is not.

    >>> loss, dZ = cross_entropy(np.array([[0, 0], [3, 3]]), np.array([0, 1]))
    >>> round(float(loss), 4), np.round(dZ, 4).tolist()
    (0.6931, [[-0.25, 0.25], [0.25, -0.25]])
    """
    # TODO
    raise NotImplementedError


def dense_forward(X: Array, W: Array, b: Array) -> Array:
    """Return a dense layer's output: the matrix product of X and W, with b added to each row.

    X has shape (N, D), W (D, H), b (H,), and the result (N, H).

    >>> X, W = np.array([[1, 2]]), np.array([[1, 0, 2], [0, 1, 3]])
    >>> np.array(dense_forward(X, W, np.array([10, 20, 30])), dtype=float).tolist()
    [[11.0, 22.0, 38.0]]
    """
    # TODO
    raise NotImplementedError


def dense_backward(X: Array, W: Array, upstream: Array) -> tuple[Array, Array, Array]:
    """Return (dX, dW, db), a loss's gradients with respect to the arguments of dense_forward.

    X and dX have shape (N, D); W and dW have shape (D, H); db has shape (H,). `upstream`, of
    shape (N, H), is the gradient of that loss with respect to the layer's output.

    >>> gradients = dense_backward(np.array([[1], [2]]), np.array([[3]]), np.array([[1], [10]]))
    >>> [np.array(gradient, dtype=float).tolist() for gradient in gradients]
    [[[3.0], [30.0]], [[21.0]], [11.0]]
    """
    # TODO
    raise NotImplementedError


def two_layer_forward(X: Array, params: Params) -> Array:
    """Return the (N, K) logits of a network: dense (W1, b1), then ReLU, then dense (W2, b2).

    X has shape (N, D).

    >>> params = {"W1": np.array([[1, -1]]), "b1": np.array([0, 1]),
    ...           "W2": np.array([[2, 0], [0, 3]]), "b2": np.array([0, -1])}
    >>> np.array(two_layer_forward(np.array([[2], [-1]]), params), dtype=float).tolist()
    [[4.0, -1.0], [0.0, 5.0]]
    """
    # TODO
    raise NotImplementedError


def two_layer_gradients(X: Array, y: Array, params: Params) -> tuple[float, Params]:
    """Return (loss, gradients): the cross_entropy of two_layer_forward's logits, and its gradient.

    X has shape (N, D). `gradients` is a dict with exactly the keys of `params`, and each of its
    arrays has the shape of that parameter. ReLU's slope at exactly 0 is not tested. As in
    cross_entropy, the logits may lie anywhere from -1000 to 1000.

    >>> params = {"W1": np.array([[1]]), "b1": np.array([0]),
    ...           "W2": np.array([[1, 0]]), "b2": np.array([0, 2])}
    >>> loss, gradients = two_layer_gradients(np.array([[2]]), np.array([0]), params)
    >>> round(float(loss), 4), np.round(gradients["W2"], 4).tolist()
    (0.6931, [[-1.0, 1.0]])
    """
    # TODO
    raise NotImplementedError


def train_two_layer(
    X: Array, y: Array, params: Params, rate: float, steps: int
) -> tuple[Params, Array]:
    """Return (new params, losses) after exactly `steps` steps of gradient descent; steps >= 0.

    A step takes two_layer_gradients on all the rows of X, of shape (N, D), and subtracts `rate`
    times its gradient from each of the four parameters. `losses` has shape (steps,), and each
    loss is the one from BEFORE its step. The dict and arrays that you were given stay as they are.

    >>> params = {"W1": np.array([[1]]), "b1": np.array([0]),
    ...           "W2": np.array([[1, 0]]), "b2": np.array([0, 2])}
    >>> trained, losses = train_two_layer(np.array([[2]]), np.array([0]), params, 0.1, 1)
    >>> np.round(trained["W2"], 4).tolist(), np.round(losses, 4).tolist()
    ([[1.1, -0.1]], [0.6931])
    """
    # TODO
    raise NotImplementedError


def mlp_forward(X: Array, layers: list[tuple[Array, Array]]) -> Array:
    """Return the output of a stack of dense layers, with ReLU after every layer but the last.

    X has shape (N, D). `layers` is a list of one or more pairs (W, b), as for dense_forward, in
    the order in which they apply. The result has shape (N, K), K being the last layer's width.

    >>> layers = [(np.array([[1, -1]]), np.array([0, 0])), (np.array([[1], [1]]), np.array([-5]))]
    >>> np.array(mlp_forward(np.array([[2], [-3]]), layers), dtype=float).tolist()
    [[-3.0], [-2.0]]
    """
    # TODO
    raise NotImplementedError
