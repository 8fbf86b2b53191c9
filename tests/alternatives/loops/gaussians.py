"""Model-written correct answers to the gaussians exercises, with plain loops."""

import math

import numpy as np


def cholesky(S):
    L = np.zeros((len(S), len(S)))
    for i in range(len(S)):
        for j in range(i):
            L[i, j] = (S[i, j] - sum(L[i, :j] * L[j, :j])) / L[j, j]
        square = S[i, i] - sum(L[i] ** 2)
        if square <= 0:
            raise ValueError("not positive definite")
        L[i, i] = square**0.5
    return L


def sample_gaussian(mean, S, n, rng):
    L, X = cholesky(S), np.zeros((n, len(mean)))
    for i in range(n):
        X[i] = mean + L @ rng.normal(size=len(mean))
    return X


def log_density(X, mean, S):
    L, logs = cholesky(S), []
    for x in X:
        z, total = np.zeros(len(x)), 0
        for i in range(len(x)):
            z[i] = (x[i] - mean[i] - L[i] @ z) / L[i, i]
            total -= z[i] ** 2 / 2 + math.log(L[i, i] * math.sqrt(math.tau))
        logs.append(total)
    return logs


def condition(mean, S, known, values):
    for i, value in zip(known, values):
        slopes = S[i] / S[i, i]
        mean, S = mean + slopes * (value - mean[i]), S - np.outer(slopes, S[i])
    rest = [i for i in range(len(mean)) if i not in known]
    return [mean[i] for i in rest], [[S[i, j] for j in rest] for i in rest]


def gp_posterior(x, y, queries, length, noise):
    def row(a):
        return np.array([math.exp(-0.5 * (a - b) ** 2 / length**2) for b in x])

    inverse = np.linalg.inv([row(a) for a in x] + noise * noise * np.eye(len(x)))
    means = [row(q) @ inverse @ y for q in queries]
    return means, [1 - row(q) @ inverse @ row(q) for q in queries]


def em_step(X, weights, means, covariances):
    logs = np.transpose([log_density(X, m, S) for m, S in zip(means, covariances)])
    posteriors = []
    for row in logs:
        terms = weights * np.exp(row - max(row))
        posteriors.append(terms / sum(terms))
    new = [], [], []
    for r in zip(*posteriors):
        mean = sum(share * x for share, x in zip(r, X)) / sum(r)
        new[0].append(sum(r) / len(X))
        new[1].append(mean)
        new[2].append(sum(share * np.outer(x - mean, x - mean) for share, x in zip(r, X)) / sum(r))
    return new


def gaussian_kl(mu_q, sigma_q, mu_p, sigma_p):
    total = 0
    for a, s, b, t in zip(mu_q, sigma_q, mu_p, sigma_p):
        total += math.log(t) - math.log(s) + (s * s + (a - b) ** 2) / (2 * t * t) - 0.5
    return total


def elbo(x, W, mu, sigma, E):
    value = sum(math.log(s) + (1 - s * s - m * m) / 2 for m, s in zip(mu, sigma))
    dmu, dsigma = -1.0 * mu, 1 / sigma - sigma
    for e in E:
        error = x - W @ (mu + sigma * e)
        value -= (error @ error + len(x) * math.log(math.tau)) / 2 / len(E)
        dmu += W.T @ error / len(E)
        dsigma += e * (W.T @ error) / len(E)
    return value, dmu, dsigma


def diffuse(x0, betas, t, noise):
    variance = 0
    for beta in betas[:t]:
        x0, variance = x0 * math.sqrt(1 - beta), variance * (1 - beta) + beta
    return x0 + math.sqrt(variance) * noise


def denoise_mean(x0, xt, betas, t):
    if t == 1:
        return x0
    mean, variance, beta = x0, 0, betas[t - 1]
    for earlier in betas[: t - 1]:
        mean, variance = mean * math.sqrt(1 - earlier), variance * (1 - earlier) + earlier
    return (mean / variance + xt * math.sqrt(1 - beta) / beta) / (1 / variance + (1 - beta) / beta)
