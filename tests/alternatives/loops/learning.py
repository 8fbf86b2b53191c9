"""Model-written correct answers to the learning exercises, with plain loops."""

import math

import numpy as np

from .vectors import dot


def train_test_split(X, y, n_test, rng):
    train, test = list(range(len(y))), []
    for _ in range(n_test):
        test.append(train.pop(rng.integers(len(train))))
    train, test = np.array(train, dtype=int), np.array(test, dtype=int)
    return X[train], X[test], [y[i] for i in train], [y[i] for i in test]


def accuracy(truth, predicted):
    right = 0
    for label, guess in zip(truth, predicted, strict=True):
        if label == guess:
            right += 1
    return right / len(truth)


def confusion_matrix(truth, predicted, classes):
    counts = [[0] * classes for _ in range(classes)]
    for i in range(len(truth)):
        counts[truth[i]][predicted[i]] += 1
    return counts


def knn_predict(X, y, Q, k):
    labels = []
    for query in Q:
        neighbours = sorted((math.dist(query, X[i]), y[i]) for i in range(len(X)))
        votes = sorted(label for _, label in neighbours[:k])
        labels.append(max(votes, key=votes.count))
    return labels


def linear_classify(X, w, b):
    return [1 if dot(row, w) + b >= 0 else -1 for row in X]


def svm_loss(X, y, w, b, lam):
    loss, dw, db = lam * dot(w, w), [2 * lam * weight for weight in w], 0
    for i in range(len(X)):
        margin = y[i] * (dot(X[i], w) + b)
        if margin < 1:
            loss += (1 - margin) / len(X)
            db -= y[i] / len(X)
            for d in range(len(w)):
                dw[d] -= y[i] * X[i][d] / len(X)
    return loss, dw, db


def nearest(row, centers):
    distances = [math.dist(row, center) for center in centers]
    return distances.index(min(distances))


def kmeans(X, centers, steps):
    centers = [list(center) for center in centers]
    for _ in range(steps):
        groups = [[] for _ in centers]
        for row in X:
            groups[nearest(row, centers)].append(row)
        for k, rows in enumerate(groups):
            if rows:
                centers[k] = [sum(column) / len(rows) for column in zip(*rows, strict=True)]
    return centers, [nearest(row, centers) for row in X]


def novelty_scores(X, Q, k):
    return [sum(sorted(math.dist(query, row) for row in X)[:k]) / k for query in Q]


def self_train(X, y):
    rows, labels = X.tolist(), list(y)
    while -1 in labels:
        pairs = []
        for i in range(len(rows)):
            for j in range(len(rows)):
                if labels[i] == -1 and labels[j] != -1:
                    pairs.append((math.dist(rows[i], rows[j]), i, j))
        _, i, j = min(pairs)
        labels[i] = labels[j]
    return labels


def value_iteration(P, R, gamma):
    values, policy = [0.0] * len(R), [0] * len(R)
    change = math.inf
    while change > 1e-8:
        change = 0
        for s in range(len(R)):
            worth = [R[s][a] + gamma * dot(P[s][a], values) for a in range(len(R[s]))]
            change = max(change, abs(max(worth) - values[s]))
            values[s] = max(worth)
            policy[s] = worth.index(values[s])
    return values, policy
