"""Model-written correct answers to the gaussians exercises, with whole arrays."""

import numpy as np


def cholesky(S):
    values, vectors = np.linalg.eigh(S)
    if values[0] < 1e-12:
        raise ValueError("not positive definite")
    R = np.linalg.qr((vectors * np.sqrt(values)).T, mode="r")
    return R.T * np.sign(np.diag(R))


def sample_gaussian(mean, S, n, rng):
    values, vectors = np.linalg.eigh(S)
    return ((vectors * np.sqrt(values)) @ rng.normal(size=(mean.size, n))).T + mean


def log_density(X, mean, S):
    squares = np.einsum("ni,ij,nj->n", X - mean, np.linalg.inv(S), X - mean)
    return -0.5 * (squares + np.linalg.slogdet(2 * np.pi * S)[1])


def condition(mean, S, known, values):
    rest = ~np.isin(np.arange(mean.size), known)
    precision = np.linalg.inv(S)[rest]
    new = np.linalg.inv(precision[:, rest])
    return mean[rest] - new @ precision[:, known] @ (values - mean[known]), new


def gp_posterior(x, y, queries, length, noise):
    K, Q = (np.exp(-(np.subtract.outer(x, b) ** 2) / (2 * length**2)) for b in (x, queries))
    L = np.linalg.cholesky(K + noise**2 * np.eye(x.size))
    V = np.linalg.solve(L, Q)
    return np.linalg.solve(L, y) @ V, 1 - (V * V).sum(0)


def em_step(X, weights, means, covariances):
    logs = np.stack([log_density(X, *pair) for pair in zip(means, covariances)], 1)
    logs += np.log(weights)
    R = np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))
    counts = R.sum(0)
    centres = R.T @ X / counts[:, None]
    gaps = X[:, None] - centres
    return counts / len(X), centres, np.einsum("nk,nki,nkj->kij", R / counts, gaps, gaps)


def gaussian_kl(mu_q, sigma_q, mu_p, sigma_p):
    ratio, gap = (sigma_q / sigma_p) ** 2, (mu_q - mu_p) / sigma_p
    return 0.5 * (ratio.sum() + gap @ gap - gap.size - np.log(ratio).sum())


def elbo(x, W, mu, sigma, E):
    R = (x - W @ mu)[:, None] - (W * sigma) @ E.T
    fit = -0.5 * ((R**2).sum() / len(E) + x.size * np.log(2 * np.pi))
    value = fit - gaussian_kl(mu, sigma, 0 * mu, np.ones_like(mu))
    return value, R.mean(1) @ W - mu, np.diag(W.T @ R @ E) / len(E) + (1 - sigma**2) / sigma


def diffuse(x0, betas, t, noise):
    kept = np.append(1, np.cumprod(1 - betas))[t]
    return kept**0.5 * x0 + (1 - kept) ** 0.5 * noise


def denoise_mean(x0, xt, betas, t):
    kept, beta = np.append(1, np.cumprod(1 - betas)), betas[t - 1]
    blend = kept[t - 1] ** 0.5 * beta * x0 + (1 - beta) ** 0.5 * (1 - kept[t - 1]) * xt
    return blend / (1 - kept[t])
