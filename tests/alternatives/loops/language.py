"""Model-written correct answers to the language exercises, with plain loops."""

import math

import numpy as np

from .attention import block, block_backward
from .layers import normalize, normalize_backward


def fit_bigram(tokens, size, alpha):
    counts = [[alpha] * size for _ in range(size)]
    for t in range(1, len(tokens)):
        counts[tokens[t - 1]][tokens[t]] += 1
    return [[count / sum(row) for count in row] for row in counts]


def perplexity(P, targets):
    result = 1.0
    for row, target in zip(P, targets):
        if row[target] == 0:
            return math.inf
        result /= row[target] ** (1 / len(P))
    return result


def next_token_pmf(logits, temperature, top_p):
    weights = [math.exp((logit - max(logits)) / temperature) for logit in logits]
    kept = [0.0] * len(weights)
    for token in sorted(range(len(weights)), key=weights.__getitem__, reverse=True):
        kept[token] = weights[token]
        if sum(kept) / sum(weights) >= top_p:
            break
    return [weight / sum(kept) for weight in kept]


def generate(model, prompt, n, temperature, top_p, rng):
    text = list(prompt)
    while len(text) < len(prompt) + n:
        pmf = next_token_pmf(model(np.array(text)), temperature, top_p)
        text.append(int(rng.multinomial(1, pmf).argmax()))
    return [float(token) for token in text]


def merge_pair(tokens, new):
    pairs = list(zip(tokens, tokens[1:]))
    best, merged, t = max(sorted(pairs), key=pairs.count), [], 0
    while t < len(tokens):
        if t < len(pairs) and pairs[t] == best:
            merged.append(new)
            t += 2
        else:
            merged.append(tokens[t])
            t += 1
    return merged, list(best)


def embedding_backward(tokens, size, upstream):
    dE = np.zeros((size, upstream.shape[-1]))
    for index, token in np.ndenumerate(tokens):
        dE[token] += upstream[index]
    return dE


def transformer_logits(tokens, params, heads):
    if tokens.ndim > 1:
        return [transformer_logits(text, params, heads) for text in tokens]
    Y = block(np.array([params["E"][token] for token in tokens]), params, heads)
    return [np.dot(normalize(y, params["gain3"], False), params["U"]) for y in Y]


def transformer_gradients(windows, params, heads):
    loss, grads = 0, {name: np.zeros(array.shape) for name, array in params.items()}
    count = windows.size - len(windows)
    for window in windows:
        X = params["E"][window[:-1]]
        Y = block(X, params, heads)
        dY = np.zeros(Y.shape)
        for t, target in enumerate(window[1:]):
            a = np.array(normalize(Y[t], params["gain3"], False))
            z = a @ params["U"]
            log_total = max(z) + math.log(sum(np.exp(z - max(z))))
            loss += (log_total - z[target]) / count
            dz = (np.exp(z - log_total) - np.eye(len(z))[target]) / count
            grads["U"] += np.outer(a, dz)
            dY[t], dgain = normalize_backward(Y[t], params["gain3"], False, params["U"] @ dz)
            grads["gain3"] += dgain
        dX, inner = block_backward(X, params, heads, dY)
        for name, G in (inner | {"E": embedding_backward(window[:-1], len(z), dX)}).items():
            grads[name] += G
    return loss, grads
