"""Model-written correct answers to the attention exercises, with whole arrays."""

import numpy as np

from .layers import normalize, normalize_backward


def attend(Q, K, V, mask=None):
    scores = np.einsum("...nd,...md->...nm", Q, K) * Q.shape[-1] ** -0.5
    if mask is not None:
        scores = scores - 1e9 * ~mask
    P = np.exp(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True))
    return P @ V, P


def causal_mask(n, m):
    return np.tril(np.ones((m, m), dtype=bool))[-n:]


def split_heads(X, heads):
    return np.stack(np.split(X, heads, axis=-1), axis=-3)


def merge_heads(X):
    return np.concatenate(np.moveaxis(X, -3, 0), axis=-1)


def rotate(X, positions, base=10000):
    speeds = np.exp(-np.log(base) * np.linspace(0, 1, X.shape[-1] // 2, endpoint=False))
    points = np.ascontiguousarray(X, dtype=float).view(complex)
    return (points * np.exp(1j * positions[:, None] * speeds)).view(float)


def attend_backward(Q, K, V, P, upstream):
    shared = np.vecdot(upstream, P @ V)[..., None]
    G = P * (upstream @ V.swapaxes(-1, -2) - shared) / np.sqrt(K.shape[-1])
    return G @ K, G.swapaxes(-1, -2) @ Q, P.swapaxes(-1, -2) @ upstream


def stream_step(peak, total, output, scores, V):
    every = np.append(scores, peak)
    weights = np.exp(every - every.max()) * np.append(np.ones(len(scores)), total)
    return every.max(), weights.sum(), np.average(np.vstack([V, output]), 0, weights)


def attend_cached(Q, K, V, old_keys, old_values):
    values = np.concatenate((old_values, V), -2)
    every = np.arange(values.shape[-2])
    new = every[old_keys.shape[-2] :]
    keys = np.concatenate((old_keys, rotate(K, new)), -2)
    return attend(rotate(Q, new), keys, values, new[:, None] >= every)[0], keys, values


def _run(X, p, heads):
    """The block's output, and a function that takes a gradient back through it."""
    steps = np.arange(X.shape[-2])
    A = normalize(X, p["gain1"], False)
    fused = np.hstack([p["Wq"], p["Wk"], p["Wv"]])
    Q, K, V = np.split(split_heads(A @ fused, 3 * heads), 3, axis=-3)
    Q, K = rotate(Q, steps), rotate(K, steps)
    C, P = attend(Q, K, V, steps[:, None] >= steps)
    Y = X + merge_heads(C) @ p["Wo"]
    B = normalize(Y, p["gain2"], False)
    H = np.maximum(0, B @ p["W1"])

    def outer(inputs, G):
        return inputs.reshape(-1, inputs.shape[-1]).T @ G.reshape(-1, G.shape[-1])

    def back(G):
        dH = G @ p["W2"].T * np.sign(H)
        dY, dgain2 = normalize_backward(Y, p["gain2"], False, dH @ p["W1"].T)
        dY = dY + G
        dQ, dK, dV = attend_backward(Q, K, V, P, split_heads(dY @ p["Wo"].T, heads))
        joined = merge_heads(np.concatenate([rotate(dQ, -steps), rotate(dK, -steps), dV], -3))
        dX, dgain1 = normalize_backward(X, p["gain1"], False, joined @ fused.T)
        grads = dict(zip(["Wq", "Wk", "Wv"], np.hsplit(outer(A, joined), 3)))
        grads.update(Wo=outer(merge_heads(C), dY), W1=outer(B, dH), W2=outer(H, G))
        return dX + dY, grads | {"gain1": dgain1, "gain2": dgain2}

    return Y + H @ p["W2"], back


def block(X, params, heads):
    return _run(X, params, heads)[0]


def block_backward(X, params, heads, upstream):
    return _run(X, params, heads)[1](upstream)
