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
    ### BEGIN SOLUTION
    scores = Q @ K.mT / math.sqrt(Q.shape[-1])
    if mask is not None:
        # Masking comes before the shift, so that a hidden key's high score drowns no other.
        scores = np.where(mask, scores, -np.inf)
    P = np.exp(scores - scores.max(axis=-1, keepdims=True))
    P /= P.sum(axis=-1, keepdims=True)
    return P @ V, P
    ### END SOLUTION


def causal_mask(n: int, m: int) -> Array:
    """Return the mask, of shape (n, m), that lets each query see its own token and earlier ones.

    The keys belong to all m tokens of a text, and the queries to its last n, with 1 <= n <= m.

    >>> np.array(causal_mask(2, 2), dtype=int).tolist()
    [[1, 0], [1, 1]]
    >>> np.array(causal_mask(1, 3), dtype=int).tolist()
    [[1, 1, 1]]
    """
    ### BEGIN SOLUTION
    # The queries stand at the positions m - n to m - 1, and each sees the keys up to its own.
    return np.arange(m) <= np.arange(m - n, m)[:, None]
    ### END SOLUTION


def split_heads(X: Array, heads: int) -> Array:
    """Share out each token's vector among the heads: from (..., T, D) to (..., heads, T, d).

    D = heads * d. Head 0 gets the first d columns of X, head 1 the next d, and so on.

    >>> split_heads(np.array([[1, 2, 3, 4], [5, 6, 7, 8]]), 2).tolist()
    [[[1, 2], [5, 6]], [[3, 4], [7, 8]]]
    """
    ### BEGIN SOLUTION
    # A reshape keeps the entries in order, so it can cut a row but not bring the heads forward.
    return X.reshape(*X.shape[:-1], heads, -1).swapaxes(-2, -3)
    ### END SOLUTION


def merge_heads(X: Array) -> Array:
    """Undo split_heads: from (..., heads, T, d) to (..., T, heads * d).

    >>> merge_heads(np.array([[[1, 2], [5, 6]], [[3, 4], [7, 8]]])).tolist()
    [[1, 2, 3, 4], [5, 6, 7, 8]]
    """
    ### BEGIN SOLUTION
    # The heads must come next to their features first, or reshaping would mix the tokens.
    by_token = X.swapaxes(-2, -3)
    return by_token.reshape(*by_token.shape[:-2], -1)
    ### END SOLUTION


def rotate(X: Array, positions: Array, base: float = 10000) -> Array:
    """Return X with rotary positions: each pair of neighbouring entries is turned by an angle.

    X and the result have shape (..., T, d), with d even. `positions` holds T integers, in any
    order and of either sign. In row t, the entries 2i and 2i + 1 are a point (x, y) in a plane.
    It is turned anticlockwise by positions[t] * base^(-2i / d) radians, for i = 0, 1, ...

    >>> np.round(rotate(np.array([[1, 0, 0, 1]]), np.array([1]), 100), 3).tolist()
    [[0.54, 0.841, -0.1, 0.995]]
    """
    ### BEGIN SOLUTION
    d = X.shape[-1]
    angles = np.outer(positions, base ** (-np.arange(0, d, 2) / d))
    cos, sin = np.cos(angles), np.sin(angles)
    x, y = X[..., 0::2], X[..., 1::2]
    # Stacking on a new last axis puts each x beside its y again.
    return np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1).reshape(X.shape)
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    # A masked weight is 0, so its score gets no gradient, and the mask itself is not needed.
    d_scores = softmax_backward(P, upstream @ V.mT) / math.sqrt(Q.shape[-1])
    return d_scores @ K, d_scores.mT @ Q, P.mT @ upstream
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    new_peak = max(peak, float(scores.max()))
    # Measured from the new peak, every old term shrinks by one factor. The old keys then act as a
    # single key, with their total as its weight and their average as its value.
    old, weights = total * math.exp(peak - new_peak), np.exp(scores - new_peak)
    new_total = old + float(weights.sum())
    return new_peak, new_total, (old * output + weights @ V) / new_total
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    # No token sees a later one, so what is cached never changes, and only the new rows are needed.
    n, m = Q.shape[-2], old_keys.shape[-2]
    positions = np.arange(m, m + n)
    keys = np.concatenate([old_keys, rotate(K, positions)], axis=-2)
    values = np.concatenate([old_values, V], axis=-2)
    output, _ = attend(rotate(Q, positions), keys, values, causal_mask(n, m + n))
    return output, keys, values
    ### END SOLUTION


### BEGIN SOLUTION
def _trace(X: Array, params: Params, heads: int) -> Params:
    """What a block computes on the way, which its backward pass needs too."""
    length = X.shape[-2]
    A = normalize(X, params["gain1"], False)
    Q, K, V = (split_heads(A @ params[name], heads) for name in ("Wq", "Wk", "Wv"))
    Q, K = rotate(Q, np.arange(length)), rotate(K, np.arange(length))
    output, P = attend(Q, K, V, causal_mask(length, length))
    C = merge_heads(output)
    Y = X + C @ params["Wo"]
    B = normalize(Y, params["gain2"], False)
    H = np.maximum(B @ params["W1"], 0)
    return {"A": A, "Q": Q, "K": K, "V": V, "P": P, "C": C, "Y": Y, "B": B, "H": H}


### END SOLUTION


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
    ### BEGIN SOLUTION
    # Each half adds to what it was given, so a gradient always has a direct way back.
    trace = _trace(X, params, heads)
    return np.asarray(trace["Y"] + trace["H"] @ params["W2"])
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    trace, grads = _trace(X, params, heads), {}
    dH, grads["W2"] = matmul_backward(trace["H"], params["W2"], upstream)
    dB, grads["W1"] = matmul_backward(trace["B"], params["W1"], dH * (trace["H"] > 0))
    dY, grads["gain2"] = normalize_backward(trace["Y"], params["gain2"], False, dB)
    # Y is used twice, by the dense layers and by the path round them, so the two gradients add.
    dY = dY + upstream
    dC, grads["Wo"] = matmul_backward(trace["C"], params["Wo"], dY)
    # Splitting, merging and rotating keep lengths, so each goes backwards by its inverse.
    dQ, dK, dV = attend_backward(
        trace["Q"], trace["K"], trace["V"], trace["P"], split_heads(dC, heads)
    )
    back = -np.arange(X.shape[-2])
    dA = np.zeros(X.shape)
    for name, G in [("Wq", rotate(dQ, back)), ("Wk", rotate(dK, back)), ("Wv", dV)]:
        share, grads[name] = matmul_backward(trace["A"], params[name], merge_heads(G))
        dA += share
    dX, grads["gain1"] = normalize_backward(X, params["gain1"], False, dA)
    return dX + dY, grads
    ### END SOLUTION
