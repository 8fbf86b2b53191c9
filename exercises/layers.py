"""Layers: the parts of a deep network, forwards and backwards, on arrays of any shape.

`upstream` is the gradient of some loss with respect to a layer's output, and has that output's
shape. A backward function returns the same loss's gradients with respect to the layer's inputs,
each in the shape of its input. In a shape, "..." stands for any number of axes, or for none.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64, and are never empty. A number may be an int or a
  float.
- Leave the arguments unchanged, except `rng`.
- `rng` is a numpy.random.Generator, and must be your only source of randomness.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/layers.md

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


def gradient_error(f: Callable[[Array], float], x: Array, claimed: Array, h: float = 1e-5) -> float:
    """Return how far `claimed` is from the gradient of f at x, on a scale from 0 to 1.

    x has one axis or more, and `claimed` has the same shape. f takes an array of that shape and
    returns a number. Measure its gradient by central differences, moving one entry at a time by
    h each way, with 0 < h <= 1. Return

        |measured - claimed| / (|measured| + |claimed|)

    where |a| is the square root of the sum of all the squared entries of a. If both gradients
    are all zeros, return 0.

    >>> x = np.array([[1.0, 2.0], [3.0, 4.0]])
    >>> round(float(gradient_error(lambda a: np.sum(a**2), x, 2 * x)), 4)
    0.0
    >>> round(float(gradient_error(lambda a: np.sum(a**2), x, x)), 4)
    0.3333
    """
    # TODO
    raise NotImplementedError


def unbroadcast(upstream: Array, shape: tuple[int, ...]) -> Array:
    """Return the gradient for an array of this `shape` that was broadcast to upstream's shape.

    The result has exactly that shape. `shape` may equal upstream's own, or be (), for a number.

    >>> upstream = np.array([[1, 2, 3], [10, 20, 30]])
    >>> unbroadcast(upstream, (3,)).tolist()
    [11, 22, 33]
    >>> unbroadcast(upstream, (2, 1)).tolist()
    [[6], [60]]
    """
    # TODO
    raise NotImplementedError


def matmul_backward(A: Array, B: Array, upstream: Array) -> tuple[Array, Array]:
    """Return (dA, dB), the gradients for the two factors of the product A @ B.

    A has shape (..., N, D), and B (..., D, K). As in NumPy, the last two axes hold the matrices,
    and the axes before them are broadcast against each other. So either factor may have fewer
    axes than the other, or a leading axis of length 1.

    >>> A, B = np.array([[[1, 2]], [[3, 4]]]), np.array([[5], [6]])
    >>> dA, dB = matmul_backward(A, B, np.array([[[1]], [[10]]]))
    >>> dA.tolist(), dB.tolist()
    ([[[5, 6]], [[50, 60]]], [[31], [42]])
    """
    # TODO
    raise NotImplementedError


def softmax_backward(P: Array, upstream: Array) -> Array:
    """Return the gradient for the logits Z, given P, which is their softmax along the last axis.

    P and `upstream` have shape (..., K). P holds the probabilities, not the logits, and some of
    them may be exactly 0.

    >>> softmax_backward(np.array([0.5, 0.25, 0.25]), np.array([4, 0, 0])).tolist()
    [1.0, -0.5, -0.5]
    """
    # TODO
    raise NotImplementedError


def bilinear_backward(X: Array, W: Array, Y: Array, upstream: Array) -> tuple[Array, Array, Array]:
    """Return (dX, dW, dY) for a bilinear layer, whose output Z has the entries

        Z[n, k] = the sum over i and j of X[n, i] * W[k, i, j] * Y[n, j].

    X has shape (N, I), W (K, I, J), Y (N, J), and `upstream` (N, K). np.einsum suits this well.

    >>> X, W, Y = np.array([[1, 2]]), np.array([[[3], [4]]]), np.array([[5]])
    >>> [part.tolist() for part in bilinear_backward(X, W, Y, np.array([[10]]))]
    [[[150, 200]], [[[50], [100]]], [[110]]]
    """
    # TODO
    raise NotImplementedError


def normalize(X: Array, gain: Array, centre: bool, eps: float = 1e-5) -> Array:
    """Return the layer normalisation of X if `centre` is true, or else its RMS normalisation.

    X and the result have shape (..., D), and `gain` has shape (D,). Each vector along the last
    axis is treated on its own. If `centre` is true, first subtract its mean from it. Then divide
    it by sqrt(the mean of its squares + eps), and multiply by `gain`, entry by entry. eps > 0.

    >>> np.round(normalize(np.array([[1, 7]]), np.array([1, 10]), False), 3).tolist()
    [[0.2, 14.0]]
    >>> np.round(normalize(np.array([[1, 7]]), np.array([1, 10]), True), 3).tolist()
    [[-1.0, 10.0]]
    """
    # TODO
    raise NotImplementedError


def normalize_backward(
    X: Array, gain: Array, centre: bool, upstream: Array, eps: float = 1e-5
) -> tuple[Array, Array]:
    """Return (dX, dgain), the gradients for the arguments of normalize(X, gain, centre, eps).

    X, `upstream` and dX have shape (..., D). `gain` and dgain have shape (D,).

    >>> X, upstream = np.array([[1, 7]]), np.array([[5, 0]])
    >>> dX, dgain = normalize_backward(X, np.array([1, 10]), False, upstream)
    >>> np.round(dX, 3).tolist(), np.round(dgain, 3).tolist()
    ([[0.98, -0.14]], [1.0, 0.0])
    """
    # TODO
    raise NotImplementedError


def dropout(X: Array, rate: float, training: bool, rng: Generator) -> Array:
    """Return X after dropout. X has one axis or more, and 0 <= rate < 1.

    In training, each entry becomes 0 with probability `rate`, independently of all the others.
    Those that are kept are multiplied by the one constant that leaves every entry's expected
    value as it was. If `training` is false, the result equals X.

    Any method of rng may be used. The same seed must give the same result, and a second call with
    the same generator must choose afresh.

    >>> rng = np.random.default_rng(0)
    >>> np.unique(dropout(np.full(200, 3.0), 0.25, True, rng)).tolist()
    [0.0, 4.0]
    >>> dropout(np.array([1.0, 2.0]), 0.25, False, rng).tolist()
    [1.0, 2.0]
    """
    # TODO
    raise NotImplementedError


def convolve(image: Array, kernels: Array, stride: int, padding: int) -> Array:
    """Return a convolutional layer's output for one image, with shape (K, rows, columns).

    `image` has shape (C, H, W): C channels, each of H rows and W columns. `kernels` has shape
    (K, C, h, w). First put `padding` zeros, 0 or more, on all four sides of each channel. Output
    [k, r, c] is then the sum of the products of kernels[k] with the window of the padded image
    whose top left corner is at row r * stride and column c * stride. The kernel is not flipped.

    stride >= 1. Every window that fits wholly inside the padded image is used, and at least one
    does fit.

    >>> image, kernels = np.array([[[1, 2, 4], [0, 5, 5]]]), np.array([[[[-1, 1]]]])
    >>> convolve(image, kernels, 1, 0).tolist()
    [[[1, 2], [5, 0]]]
    """
    # TODO
    raise NotImplementedError


def initial_spread(shape: tuple[int, ...], slope: float) -> float:
    """Return the standard deviation of starting weights that keeps a signal's mean square steady.

    `shape` is that of the weights: (D, K) for a dense layer X @ W, or (K, C, h, w) for the kernels
    of convolve, with no padding. The weights are independent normal draws with mean 0, and there
    is no bias. The layer is followed by a leaky ReLU, which keeps a positive number as it is and
    multiplies a negative one by `slope`, where 0 <= slope <= 1. What comes out of that should
    have the same expected square as the layer's inputs.

    >>> round(float(initial_spread((50, 7), 0)), 4)
    0.2
    >>> round(float(initial_spread((100, 7), 1)), 4)
    0.1
    """
    # TODO
    raise NotImplementedError
