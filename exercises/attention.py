"""Attention, from one weighted average to a transformer's block.

A text of T tokens is an array of shape (T, D), with one vector a row, earliest first. In a shape,
"..." stands for any number of leading axes, or for none, such as a batch of texts or a set of
heads. They are the same in all the arguments of a call, and what lies along them never mixes.

`upstream` is the gradient of some loss with respect to the output, as in `layers`. The last two
exercises can use your functions from that module.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64, except that a mask holds booleans. Only a cache may
  be empty.
- Leave the arguments unchanged, including the arrays inside them.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/attention.md

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .layers import matmul_backward, normalize, normalize_backward, softmax_backward

Array = NDArray[Any]
Params = dict[str, Array]


def attend(Q: Array, K: Array, V: Array, mask: Array | None = None) -> tuple[Array, Array]:
    """Return (output, P): scaled dot-product attention, and the weights that it used.

    The queries Q have shape (..., N, d), the keys K (..., M, d), and the values V (..., M, E).
    A query scores each key by their dot product over sqrt(d). Its row of P, of shape (..., N, M),
    is the softmax of those scores. Its row of `output`, of shape (..., N, E), is the average of
    the values with those weights.

    `mask`, if given, has shape (N, M). Query i may look at key j only where mask[i, j] is true,
    which it is somewhere in every row. The other keys get weight 0 and take no part in the softmax.
    The result must be right for scores from -1000 to 1000.

    >>> Q, K, V = np.ones((1, 4)), np.array([[1, 1, 0, 0], [0, 0, 0, 0]]), np.array([[10], [0]])
    >>> [np.round(part, 3).tolist() for part in attend(Q, K, V)]
    [[[7.311]], [[0.731, 0.269]]]
    """
    # TODO
    raise NotImplementedError


def causal_mask(n: int, m: int) -> Array:
    """Return the mask, of shape (n, m), that lets each query see its own token and earlier ones.

    The keys belong to all m tokens of a text, and the queries to its last n, with 1 <= n <= m.

    >>> np.array(causal_mask(2, 2), dtype=int).tolist()
    [[1, 0], [1, 1]]
    >>> np.array(causal_mask(1, 3), dtype=int).tolist()
    [[1, 1, 1]]
    """
    # TODO
    raise NotImplementedError


def split_heads(X: Array, heads: int) -> Array:
    """Share out each token's vector among the heads: from (..., T, D) to (..., heads, T, d).

    D = heads * d. Head 0 gets the first d columns of X, head 1 the next d, and so on.

    >>> split_heads(np.array([[1, 2, 3, 4], [5, 6, 7, 8]]), 2).tolist()
    [[[1, 2], [5, 6]], [[3, 4], [7, 8]]]
    """
    # TODO
    raise NotImplementedError


def merge_heads(X: Array) -> Array:
    """Undo split_heads: from (..., heads, T, d) to (..., T, heads * d).

    >>> merge_heads(np.array([[[1, 2], [5, 6]], [[3, 4], [7, 8]]])).tolist()
    [[1, 2, 3, 4], [5, 6, 7, 8]]
    """
    # TODO
    raise NotImplementedError


def rotate(X: Array, positions: Array, base: float = 10000) -> Array:
    """Return X with rotary positions: each pair of neighbouring entries is turned by an angle.

    X and the result have shape (..., T, d), with d even. `positions` holds T integers, in any
    order and of either sign. In row t, the entries 2i and 2i + 1 are a point (x, y) in a plane.
    It is turned anticlockwise by positions[t] * base^(-2i / d) radians, for i = 0, 1, ...

    >>> np.round(rotate(np.array([[1, 0, 0, 1]]), np.array([1]), 100), 3).tolist()
    [[0.54, 0.841, -0.1, 0.995]]
    """
    # TODO
    raise NotImplementedError


def attend_backward(
    Q: Array, K: Array, V: Array, P: Array, upstream: Array
) -> tuple[Array, Array, Array]:
    """Return (dQ, dK, dV), the gradients for the arguments of `attend`, each in its shape.

    P holds the weights that `attend` returned for Q, K and V, with or without a mask. `upstream`
    is the gradient for its output, of shape (..., N, E). The loss uses P in no other way.

    >>> Q, K, V = np.array([[0]]), np.array([[1], [3]]), np.array([[8], [0]])
    >>> gradients = attend_backward(Q, K, V, np.array([[0.5, 0.5]]), np.array([[1]]))
    >>> [np.ravel(part).tolist() for part in gradients]
    [[-4.0], [0.0, 0.0], [0.5, 0.5]]
    """
    # TODO
    raise NotImplementedError


def stream_step(
    peak: float, total: float, output: Array, scores: Array, V: Array
) -> tuple[float, float, Array]:
    """Take some more keys into one query's attention, and return the new (peak, total, output).

    These three sum up all the keys so far. `peak` is the highest score, and `total` is the sum of
    e^(score - peak). `output`, of shape (E,), is the average of the values, weighted by the
    softmax of the scores. Before any key, they are -inf, 0 and zeros.

    The new keys have the `scores`, of shape (M,), which are already scaled, and the values V, of
    shape (M, E). The result must be right for scores from -1000 to 1000.

    >>> peak, total, output = stream_step(0.0, 1.0, np.array([0.0]), np.ones(1), np.array([[10]]))
    >>> float(peak), round(float(total), 3), np.round(output, 3).tolist()
    (1.0, 1.368, [7.311])
    """
    # TODO
    raise NotImplementedError


def attend_cached(
    Q: Array, K: Array, V: Array, old_keys: Array, old_values: Array
) -> tuple[Array, Array, Array]:
    """Return (output, keys, values): causal attention for N new tokens, and the grown cache.

    The cache holds the M >= 0 earlier tokens, whose positions are 0 to M - 1. `old_keys`, of shape
    (..., M, d), are already rotated, and `old_values` has shape (..., M, E).

    The new tokens come next. Their Q and K, of shape (..., N, d), are not yet rotated, and V has
    shape (..., N, E). Rotate with the usual base. `output` has shape (..., N, E), and `keys` and
    `values` are the cache for all M + N tokens.

    >>> Q, K, V = np.zeros((1, 2)), np.array([[1, 0]]), np.array([[6.0]])
    >>> parts = attend_cached(Q, K, V, np.array([[1, 0]]), np.array([[2]]))
    >>> [np.round(part, 2).tolist() for part in parts]
    [[[4.0]], [[1.0, 0.0], [0.54, 0.84]], [[2.0], [6.0]]]
    """
    # TODO
    raise NotImplementedError


def block(X: Array, params: Params, heads: int) -> Array:
    """Return the output of a transformer's block, with the shape of X, (..., T, D).

    `params` holds "gain1" and "gain2" of shape (D,), "Wq", "Wk", "Wv" and "Wo" of shape (D, D),
    "W1" (D, F) and "W2" (F, D). Ignore any other entries. D / heads is an even number.

    1. A is the RMS normalisation of X, with gain1 and the usual eps of 1e-5.
    2. The queries, keys and values are A @ Wq, A @ Wk and A @ Wv, each split into heads.
    3. Each head attends causally, with its queries and keys rotated for the positions 0 to T - 1,
       with the usual base. C is the heads' outputs, merged.
    4. Y is X + C @ Wo, and B is the RMS normalisation of Y, with gain2.
    5. The output is Y + ReLU(B @ W1) @ W2.

    >>> params = {name: np.eye(2) for name in ["Wq", "Wk", "Wv", "Wo", "W1", "W2"]}
    >>> params["gain1"] = params["gain2"] = np.ones(2)
    >>> np.round(block(np.array([[7, -1]]), params, 1), 3).tolist()
    [[9.8, -1.2]]
    """
    # TODO
    raise NotImplementedError


def block_backward(X: Array, params: Params, heads: int, upstream: Array) -> tuple[Array, Params]:
    """Return (dX, grads), the gradients for the arguments of block(X, params, heads).

    `upstream` and dX have the shape of X. `grads` is a dict with the eight keys that `block` uses,
    and no others. ReLU's slope at exactly 0 is not tested.

    >>> params = {name: np.eye(2) for name in ["Wq", "Wk", "Wv", "Wo", "W1", "W2"]}
    >>> params["gain1"] = params["gain2"] = np.ones(2)
    >>> dX, grads = block_backward(np.array([[7, -1]]), params, 1, np.array([[1, 2]]))
    >>> np.round(dX, 2).tolist(), np.round(grads["W2"], 2).tolist()
    ([[1.06, 2.45]], [[1.4, 2.8], [0.0, 0.0]])
    """
    # TODO
    raise NotImplementedError
