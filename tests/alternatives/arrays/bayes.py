"""Model-written correct answers to the bayes exercises, with whole-array NumPy."""

import numpy as np


def _normalise(logs):
    return np.exp(logs - np.logaddexp.reduce(logs))


def posterior(prior, likelihood):
    with np.errstate(divide="ignore"):
        logs = np.log(prior) + np.log(likelihood)
    if np.isneginf(logs).all():
        raise ValueError("impossible evidence")
    return _normalise(logs)


def sensitivity_specificity(truth, result):
    ill = truth.astype(bool)
    return result.mean(where=ill).item(), 1 - result.mean(where=~ill).item()


def positive_predictive_value(prevalence, sensitivity, specificity):
    false_alarms = (1 - prevalence) * (1 - specificity)
    return 1 - false_alarms / (false_alarms + prevalence * sensitivity)


def sequential_posterior(prior, L):
    return _normalise(np.log(np.vstack([prior, L])).sum(axis=0))


def gaussian_mle(x):
    mu = np.average(x)
    return mu.item(), (np.linalg.norm(x - mu) / np.sqrt(x.size)).item()


def bernoulli_map(x, alpha, beta):
    counts = np.bincount(x.astype(int), minlength=2) + np.array([beta, alpha]) - 1
    return (counts[1] / counts.sum()).item()


def fit_naive_bayes(X, y):
    members = np.unique(y)[:, None] == y
    weights = members / members.sum(axis=1, keepdims=True)
    means = weights @ X
    return members.mean(axis=1), means, weights @ (X - means[y]) ** 2


def predict_naive_bayes(X, priors, means, variances):
    distances = np.einsum("nkd,kd->nk", (X[:, None] - means) ** 2, 1 / variances)
    return np.argmin(distances + np.log(variances).sum(axis=1) - 2 * np.log(priors), axis=1)
