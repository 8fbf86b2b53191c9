"""Model-written correct answers to the layers exercises, with whole arrays."""

import numpy as np


def gradient_error(f, x, claimed, h=1e-5):
    nudges = h * np.eye(x.size).reshape(-1, *x.shape)
    measured = np.array([f(x + nudge) - f(x - nudge) for nudge in nudges]) / (2 * h)
    if not measured.any() and not claimed.any():
        return 0.0
    gap, *sizes = np.sqrt(np.square([measured - claimed.ravel(), measured, claimed.ravel()]).sum(1))
    return gap / sum(sizes)


def unbroadcast(upstream, shape):
    while upstream.ndim > len(shape):
        upstream = upstream.sum(axis=0)
    axes = tuple(axis for axis in range(len(shape)) if shape[axis] != upstream.shape[axis])
    return upstream.sum(axis=axes, keepdims=True)


def matmul_backward(A, B, upstream):
    dA = np.einsum("...nk,...dk->...nd", upstream, B)
    dB = np.einsum("...nd,...nk->...dk", A, upstream)
    return unbroadcast(dA, A.shape), unbroadcast(dB, B.shape)


def softmax_backward(P, upstream):
    jacobians = P[..., None] * (np.eye(P.shape[-1]) - P[..., None, :])
    return np.einsum("...i,...ij->...j", upstream, jacobians)


def bilinear_backward(X, W, Y, upstream):
    mixed = np.tensordot(upstream, W, 1)
    dW = np.tensordot(upstream.T, X[:, :, None] * Y[:, None], 1)
    return (mixed * Y[:, None]).sum(2), dW, (mixed * X[:, :, None]).sum(1)


def normalize(X, gain, centre, eps=1e-5):
    if centre:
        return (X - X.mean(-1)[..., None]) * (X.var(-1)[..., None] + eps) ** -0.5 * gain
    return X * gain / np.sqrt(np.vecdot(X, X)[..., None] / len(gain) + eps)


def normalize_backward(X, gain, centre, upstream, eps=1e-5):
    square = X.var(-1) if centre else (X * X).mean(-1)
    unit, G = normalize(X, np.ones(len(gain)), centre, eps), gain * upstream
    shift = G.mean(-1)[..., None] if centre else 0
    dX = (G - shift - unit * (G * unit).mean(-1)[..., None]) / np.sqrt(square + eps)[..., None]
    return dX, (upstream * unit).reshape(-1, len(gain)).sum(0)


def dropout(X, rate, training, rng):
    return X * rng.binomial(1, 1 - rate, X.shape) / (1 - rate) if training else X.copy()


def convolve(image, kernels, stride, padding):
    padded = np.stack([np.pad(channel, padding) for channel in image])
    shape = np.add(padded.shape[1:], kernels.shape[2:]) - 1
    spectra = np.fft.rfft2(padded, shape) * np.fft.rfft2(kernels[..., ::-1, ::-1], shape)
    full = np.fft.irfft2(spectra.sum(1), shape)
    (h, w), (height, width) = kernels.shape[2:], padded.shape[1:]
    return full[:, h - 1 : height : stride, w - 1 : width : stride]


def initial_spread(shape, slope):
    outputs = shape[-1] if len(shape) == 2 else shape[0]
    return np.sqrt(2 * outputs / np.prod(shape)) / np.hypot(1, slope)
