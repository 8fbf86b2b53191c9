"""Model-written correct answers to the language exercises, with whole arrays."""

import numpy as np

from .attention import block, block_backward
from .layers import normalize, normalize_backward


def fit_bigram(tokens, size, alpha):
    one_hot = np.eye(size)[tokens]
    counts = one_hot[:-1].T @ one_hot[1:]
    return (counts + alpha) / (counts.sum(1)[:, None] + size * alpha)


def perplexity(P, targets):
    return 2 ** -np.mean(np.log2(np.take_along_axis(P, targets[:, None], 1)))


def next_token_pmf(logits, temperature, top_p):
    p = np.exp(logits / temperature - np.logaddexp.reduce(logits / temperature))
    falling = np.sort(p)[::-1]
    last = min(np.searchsorted(np.cumsum(falling), top_p), len(p) - 1)
    p = p * (p >= falling[last])
    return p / p.sum()


def generate(model, prompt, n, temperature, top_p, rng):
    text = np.concatenate([prompt, np.zeros(n, dtype=int)])
    for t in range(len(prompt), len(text)):
        pmf = next_token_pmf(model(text[:t]), temperature, top_p)
        text[t] = np.argmax(pmf / rng.exponential(size=len(pmf)))
    return text


def merge_pair(tokens, new):
    pairs = np.column_stack([tokens[:-1], tokens[1:]])
    kinds, counts = np.unique(pairs, axis=0, return_counts=True)
    pair, starts = kinds[counts.argmax()], []
    for start in np.flatnonzero((pairs == pair).all(1)):
        if start - 1 not in starts:
            starts.append(start)
    merged = tokens.copy()
    merged[starts] = new
    return np.delete(merged, np.add(starts, 1)), pair


def embedding_backward(tokens, size, upstream):
    dE = np.zeros((size, upstream.shape[-1]))
    np.add.at(dE, tokens, upstream)
    return dE


def transformer_logits(tokens, params, heads):
    Y = block(np.eye(len(params["E"]))[tokens] @ params["E"], params, heads)
    return normalize(Y, params["gain3"], False) @ params["U"]


def transformer_gradients(windows, params, heads):
    X, targets = params["E"][windows[:, :-1]], windows[:, 1:].ravel()
    Y = block(X, params, heads)
    A = normalize(Y, params["gain3"], False).reshape(len(targets), -1)
    Z, rows = A @ params["U"], np.arange(len(targets))
    Z = Z - Z.max(1)[:, None]
    totals = np.exp(Z).sum(1)
    G = np.exp(Z) / totals[:, None]
    G[rows, targets] -= 1
    G /= len(G)
    dY, dgain = normalize_backward(Y, params["gain3"], False, (G @ params["U"].T).reshape(Y.shape))
    dX, grads = block_backward(X, params, heads, dY)
    dE = embedding_backward(windows[:, :-1], len(params["E"]), dX)
    return np.mean(np.log(totals) - Z[rows, targets]), dict(grads, E=dE, gain3=dgain, U=A.T @ G)


def train_transformer(tokens, size, rng):
    # RMSProp, with two heads, on shuffled windows that do not overlap.
    shapes = {f"W{x}": (32, 32) for x in "qkvo12"} | {"E": (size, 32), "U": (32, size)}
    params = {name: rng.uniform(-0.2, 0.2, shape) for name, shape in shapes.items()}
    params |= {f"gain{i}": np.ones(32) for i in "123"} | {"E": 8 * params["E"]}
    windows = rng.permutation(tokens[: len(tokens) // 17 * 17].reshape(-1, 17))[:6000]
    batches, squares = np.array_split(windows, len(windows) // 14), {}
    for batch, rate in zip(batches, np.linspace(0.015, 0.0005, len(batches))):
        for name, G in transformer_gradients(batch, params, 2)[1].items():
            squares[name] = 0.95 * squares.get(name, np.mean(G * G)) + 0.05 * G * G
            params[name] -= rate * G / (np.sqrt(squares[name]) + 1e-7)
    return params, 2
