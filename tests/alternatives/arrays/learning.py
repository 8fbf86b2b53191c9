"""Model-written correct answers to the learning exercises, with whole-array NumPy."""

import numpy as np


def _distances(Q, X):
    return np.linalg.norm(Q[:, None] - X, axis=-1)


def train_test_split(X, y, n_test, rng):
    held = rng.permuted(np.arange(len(y)) < n_test)
    return X[~held], X[held], y[~held], y[held]


def accuracy(truth, predicted):
    return 1 - np.diff(np.stack([truth, predicted]), axis=0).astype(bool).mean()


def confusion_matrix(truth, predicted, classes):
    return np.eye(classes)[truth].T @ np.eye(classes)[predicted]


def knn_predict(X, y, Q, k):
    labels = np.unique(y)
    votes = y[np.argpartition(_distances(Q, X), k - 1, axis=1)[:, :k]]
    return labels[(votes[..., None] == labels).sum(axis=1).argmax(axis=1)].astype(float)


def linear_classify(X, w, b):
    return 2 * np.heaviside(X @ w + b, 1) - 1


def svm_loss(X, y, w, b, lam):
    signed = y[:, None] * np.c_[X, np.ones(len(X))]
    hinge = (1 - signed @ np.append(w, b)).clip(min=0)
    slope = -np.sign(hinge) @ signed / len(X)
    return hinge.mean() + lam * (w @ w), slope[:-1] + 2 * lam * w, slope[-1]


def kmeans(X, centers, steps):
    centers = centers.astype(float)
    for _ in range(steps):
        members = np.eye(len(centers))[_distances(X, centers).argmin(axis=1)].T
        counts = members.sum(axis=1, keepdims=True)
        np.divide(members @ X, counts, out=centers, where=counts > 0)
    return centers, _distances(X, centers).argmin(axis=1)


def novelty_scores(X, Q, k):
    return np.partition(_distances(Q, X), k - 1, axis=1)[:, :k].mean(axis=1)


def self_train(X, y):
    # Kruskal's order gives the same forest: join groups unless both already have a label.
    labels, group = y.astype(float), np.arange(len(y))
    first, second = np.triu_indices(len(y), 1)
    order = _distances(X, X)[first, second].argsort()
    for i, j in zip(first[order], second[order], strict=True):
        if group[i] != group[j] and min(labels[i], labels[j]) < 0:
            group[group == group[j]] = group[i]
            labels[group == group[i]] = max(labels[i], labels[j])
    return labels


def value_iteration(P, R, gamma):
    # Policy iteration, starting from the last action everywhere.
    states = np.arange(len(R))
    policy = np.full(len(R), R.shape[1] - 1)
    while True:
        values = np.linalg.solve(np.eye(len(R)) - gamma * P[states, policy], R[states, policy])
        worth = R + gamma * P @ values
        better = worth.max(axis=1) > worth[states, policy] + 1e-10
        if not better.any():
            return values, policy
        policy = np.where(better, worth.argmax(axis=1), policy)
