"""Model-written correct answers to the bayes exercises, with plain loops."""

import math

import numpy as np

from .descriptive import mean, std, variance


def posterior(prior, likelihood):
    joint = [prior[h] * likelihood[h] for h in range(len(prior))]
    evidence = sum(joint)
    if evidence == 0:
        raise ValueError("the evidence is impossible")
    return np.array([part / evidence for part in joint])


def sensitivity_specificity(truth, result):
    people, right = [0, 0], [0, 0]
    for i in range(len(truth)):
        people[int(truth[i])] += 1
        if result[i] == truth[i]:
            right[int(truth[i])] += 1
    return right[1] / people[1], right[0] / people[0]


def positive_predictive_value(prevalence, sensitivity, specificity):
    return float(posterior([prevalence, 1 - prevalence], [sensitivity, 1 - specificity])[0])


def sequential_posterior(prior, L):
    # Logs, because a hypothesis that falls far behind may recover later.
    logs = [math.log(chance) for chance in prior]
    for row in L:
        for h in range(len(logs)):
            logs[h] += math.log(row[h])
    weights = [math.exp(value - max(logs)) for value in logs]
    return np.array([weight / sum(weights) for weight in weights])


def gaussian_mle(x):
    return mean(x), std(x)


def bernoulli_map(x, alpha, beta):
    ones = list(x).count(1)
    return (ones + alpha - 1) / (len(x) + alpha + beta - 2)


def fit_naive_bayes(X, y):
    priors, means, variances = [], [], []
    for k in range(max(y) + 1):
        rows = [X[i] for i in range(len(y)) if y[i] == k]
        columns = list(zip(*rows, strict=True))
        priors.append(len(rows) / len(y))
        means.append([mean(column) for column in columns])
        variances.append([variance(column) for column in columns])
    return np.array(priors), np.array(means), np.array(variances)


def predict_naive_bayes(X, priors, means, variances):
    labels = np.zeros(len(X))
    for i, row in enumerate(X):
        scores = []
        for k in range(len(priors)):
            score = math.log(priors[k])
            for value, mu, spread in zip(row, means[k], variances[k], strict=True):
                score -= math.log(2 * math.pi * spread) / 2 + (value - mu) ** 2 / (2 * spread)
            scores.append(score)
        labels[i] = scores.index(max(scores))
    return labels.astype(int)
