"""Model-written correct answers to the attention exercises, a text and a head at a time."""

import math

import numpy as np


def attend(Q, K, V, mask=None):
    if Q.ndim > 2:
        return tuple(map(np.array, zip(*(attend(*one, mask) for one in zip(Q, K, V)))))
    P = np.zeros((len(Q), len(K)))
    for i, query in enumerate(Q):
        seen = [j for j in range(len(K)) if mask is None or mask[i][j]]
        scores = [float(query @ K[j]) / len(query) ** 0.5 for j in seen]
        weights = [math.exp(score - max(scores)) for score in scores]
        P[i, seen] = [weight / sum(weights) for weight in weights]
    return P @ V, P


def causal_mask(n, m):
    return [[1 if m - j >= n - i else 0 for j in range(m)] for i in range(n)]


def split_heads(X, heads):
    if X.ndim > 2:
        return [split_heads(text, heads) for text in X]
    d = X.shape[1] // heads
    return [[list(row[head * d : head * d + d]) for row in X] for head in range(heads)]


def merge_heads(X):
    if X.ndim > 3:
        return [merge_heads(text) for text in X]
    return [[entry for head in X for entry in head[t]] for t in range(X.shape[1])]


def rotate(X, positions, base=10000):
    out = np.zeros(X.shape)
    for t, position in enumerate(positions):
        for i in range(0, X.shape[-1], 2):
            angle = position / base ** (i / X.shape[-1])
            cos, sin = math.cos(angle), math.sin(angle)
            out[..., t, i : i + 2] = X[..., t, i : i + 2] @ np.array([[cos, sin], [-sin, cos]])
    return out


def attend_backward(Q, K, V, P, upstream):
    dQ, dK, dV = np.zeros(Q.shape), np.zeros(K.shape), np.zeros(V.shape)
    for (*lead, i, j), weight in np.ndenumerate(P):
        query, key = (*lead, i), (*lead, j)
        output = P[query] @ V[tuple(lead)]
        slope = weight * upstream[query] @ (V[key] - output) / Q.shape[-1] ** 0.5
        dQ[query] += slope * K[key]
        dK[key] += slope * Q[query]
        dV[key] += weight * upstream[query]
    return dQ, dK, dV


def stream_step(peak, total, output, scores, V):
    for score, value in zip(scores, V):
        if score > peak:
            peak, total = score, total * math.exp(peak - score)
        total += math.exp(score - peak)
        output = output + math.exp(score - peak) / total * (value - output)
    return peak, total, output


def attend_cached(Q, K, V, old_keys, old_values):
    outputs, keys, values = [], old_keys, old_values
    for t in range(Q.shape[-2]):
        position = [keys.shape[-2]]
        keys = np.append(keys, rotate(K[..., [t], :], position), axis=-2)
        values = np.append(values, V[..., [t], :], axis=-2)
        outputs.append(attend(rotate(Q[..., [t], :], position), keys, values)[0])
    return np.concatenate(outputs, axis=-2), keys, values


def _size(X):
    return np.sqrt((X * X).mean(axis=1) + 1e-5)[:, None]


def _forwards(X, p, heads):
    steps, d = np.arange(len(X)), X.shape[1] // heads
    A, C, saved = X / _size(X) * p["gain1"], np.zeros(X.shape), []
    for start in range(0, X.shape[1], d):
        own = slice(start, start + d)
        Q, K = rotate(A @ p["Wq"][:, own], steps), rotate(A @ p["Wk"][:, own], steps)
        V = A @ p["Wv"][:, own]
        C[:, own], P = attend(Q, K, V, causal_mask(len(X), len(X)))
        saved.append((own, (Q, K, V, P)))
    Y = X + C @ p["Wo"]
    B = Y / _size(Y) * p["gain2"]
    return A, saved, C, Y, B, (B @ p["W1"]).clip(0)


def block(X, params, heads):
    if X.ndim > 2:
        return [block(text, params, heads) for text in X]
    *_, Y, _, H = _forwards(X, params, heads)
    return Y + H @ params["W2"]


def _unnormalize(X, gain, G):
    size = _size(X)
    dX = gain * G / size - X * (X * gain * G).mean(axis=1)[:, None] / size**3
    return dX, (G * X / size).sum(axis=0)


def block_backward(X, params, heads, upstream):
    if X.ndim > 2:
        dX, each = zip(*(block_backward(x, params, heads, g) for x, g in zip(X, upstream)))
        return list(dX), {name: sum(grads[name] for grads in each) for name in each[0]}
    A, saved, C, Y, B, H = _forwards(X, params, heads)
    dH = np.where(H > 0, upstream @ params["W2"].T, 0)
    dY, dgain2 = _unnormalize(Y, params["gain2"], dH @ params["W1"].T)
    dY += upstream
    back, (dQ, dK, dV) = -np.arange(len(X)), np.zeros((3, *X.shape))
    for own, used in saved:
        q, k, dV[:, own] = attend_backward(*used, dY @ params["Wo"][own].T)
        dQ[:, own], dK[:, own] = rotate(q, back), rotate(k, back)
    dA = dQ @ params["Wq"].T + dK @ params["Wk"].T + dV @ params["Wv"].T
    dX, dgain1 = _unnormalize(X, params["gain1"], dA)
    grads = {"Wq": A.T @ dQ, "Wk": A.T @ dK, "Wv": A.T @ dV, "Wo": C.T @ dY}
    grads |= {"W1": B.T @ dH, "W2": H.T @ upstream, "gain1": dgain1, "gain2": dgain2}
    return dX + dY, grads
