"""Model-written correct answers to the layers exercises, with plain loops."""

import itertools
import math

import numpy as np


def gradient_error(f, x, claimed, h=1e-5):
    point, measured = x.astype(float), []
    for i in range(point.size):
        old = point.flat[i]
        point.flat[i] = old + h
        above = f(point)
        point.flat[i] = old - h
        measured.append((above - f(point)) / 2 / h)
        point.flat[i] = old
    size = math.hypot(*measured) + math.hypot(*claimed.flat)
    return 0 if size == 0 else math.dist(measured, list(claimed.flat)) / size


def _source(index, shape):
    return tuple(i % length for i, length in zip(index[len(index) - len(shape) :], shape))


def unbroadcast(upstream, shape):
    total = np.zeros(shape)
    for index, slope in np.ndenumerate(upstream):
        total[_source(index, shape)] += slope
    return total.tolist()


def matmul_backward(A, B, upstream):
    dA, dB = np.zeros(A.shape), np.zeros(B.shape)
    for (*stack, n, k), slope in np.ndenumerate(upstream):
        for d in range(A.shape[-1]):
            a, b = _source((*stack, n, d), A.shape), _source((*stack, d, k), B.shape)
            dA[a] += slope * B[b]
            dB[b] += slope * A[a]
    return [dA, dB]


def softmax_backward(P, upstream):
    if P.ndim > 1:
        return [softmax_backward(p, g) for p, g in zip(P, upstream)]
    classes = range(len(P))
    return [sum(upstream[i] * P[i] * (int(i == j) - P[j]) for i in classes) for j in classes]


def bilinear_backward(X, W, Y, upstream):
    dX, dW, dY = np.zeros(X.shape), np.zeros(W.shape), np.zeros(Y.shape)
    for n, (k, i, j) in itertools.product(range(len(X)), np.ndindex(W.shape)):
        dX[n, i] += upstream[n, k] * W[k, i, j] * Y[n, j]
        dW[k, i, j] += upstream[n, k] * X[n, i] * Y[n, j]
        dY[n, j] += upstream[n, k] * X[n, i] * W[k, i, j]
    return dX, dW, dY


def normalize(X, gain, centre, eps=1e-5):
    if X.ndim > 1:
        return [normalize(x, gain, centre, eps) for x in X]
    middle = sum(X) / len(X) if centre else 0
    size = math.sqrt(sum((x - middle) ** 2 for x in X) / len(X) + eps)
    return [(x - middle) / size * g for x, g in zip(X, gain)]


def normalize_backward(X, gain, centre, upstream, eps=1e-5):
    count = len(gain)
    centring = np.eye(count) - (1 / count if centre else 0)
    dX, dgain = np.zeros(X.shape), np.zeros(count)
    for index in np.ndindex(X.shape[:-1]):
        x = centring @ X[index]
        size = math.sqrt(x @ x / count + eps)
        jacobian = (np.eye(count) / size - np.outer(x, x) / count / size**3) @ centring
        dX[index] = (upstream[index] * gain) @ jacobian
        dgain += upstream[index] * x / size
    return dX, dgain


def dropout(X, rate, training, rng):
    out = X.astype(float)
    if training:
        for i in range(X.size):
            out.flat[i] *= 1 / (1 - rate) if rng.uniform() < 1 - rate else 0
    return out


def convolve(image, kernels, stride, padding):
    _, height, width = image.shape
    rows = (height + 2 * padding - kernels.shape[2]) // stride + 1
    columns = (width + 2 * padding - kernels.shape[3]) // stride + 1
    out = np.zeros((len(kernels), rows, columns))
    for (k, channel, i, j), weight in np.ndenumerate(kernels):
        for r, c in itertools.product(range(rows), range(columns)):
            down, across = r * stride + i - padding, c * stride + j - padding
            if 0 <= down < height and 0 <= across < width:
                out[k, r, c] += weight * image[channel, down, across]
    return out


def initial_spread(shape, slope):
    variance = 2 / (1 + slope * slope)
    for length in shape[1:] if len(shape) == 4 else shape[:1]:
        variance /= length
    return variance**0.5
