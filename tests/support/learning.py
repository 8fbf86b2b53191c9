"""Tie-free input for the learning suites, and checks of answers that are not unique.

Each maker takes a seed and sizes, so Hypothesis can shrink a failure to a small case.
"""

import numpy as np

from autograder.testing import as_array, as_parts, close, require, student


def filled(rng, shape, dtype):
    if dtype is int:
        return rng.integers(-50, 51, shape)
    return rng.uniform(-5, 5, shape).round(2)


def all_different(values):
    """Are the values in each row clear of one another?"""
    return (np.diff(np.sort(values)) > 1e-3).all()


def distances(A, B):
    return np.linalg.norm(A[:, None] - B[None], axis=2)


def labelled(seed, rows, columns, dtype=float):
    rng = np.random.default_rng(seed)
    return filled(rng, (rows, columns), dtype), rng.integers(0, 5, rows)


def label_pairs(seed, size, classes):
    """(truth, predicted, classes), agreeing in about half of the places."""
    rng = np.random.default_rng(seed)
    truth, guesses = rng.integers(0, classes, (2, size))
    return truth, np.where(rng.random(size) < 0.3, truth, guesses), classes


def neighbours(seed, rows, columns, queries, k, classes=2, dtype=float):
    """(X, y, Q, k), where no query is equally far from two rows of X."""
    rng = np.random.default_rng(seed)
    while True:
        X, Q = filled(rng, (rows, columns), dtype), filled(rng, (queries, columns), dtype)
        if all_different(distances(Q, X)):
            return X, rng.integers(0, classes, rows), Q, min(k, rows)


def scattered(seed, rows, columns, known, dtype=float):
    """(X, y), with all distances different and labels 0, 1, ... on `known` of the rows."""
    rng = np.random.default_rng(seed)
    y = np.arange(rows)
    y = rng.permutation(np.where(y < known, y, -1))
    while True:
        X = filled(rng, (rows, columns), dtype)
        if all_different(np.append(distances(X, X)[np.triu_indices(rows, 1)], 0)):
            return X, y


def linear_model(seed, rows, columns, dtype=float):
    """(X, y, w, b), with no score near the boundary at 0 or the kinks at 1 and -1."""
    rng = np.random.default_rng(seed)
    while True:
        X, y = filled(rng, (rows, columns), dtype), rng.choice([-1, 1], rows)
        if dtype is int:
            w, b = rng.integers(-3, 4, columns), int(rng.integers(-20, 21))
        else:
            w, b = rng.uniform(-0.6, 0.6, columns).round(2), round(rng.uniform(-1, 1), 2)
        if np.abs((X @ w + b)[:, None] - [-1, 0, 1]).min() > 0.01:
            return X, y, w, b


def decisions(seed, states, actions, dtype=float):
    """(P, R). With integers, each action leads to one state for certain."""
    rng = np.random.default_rng(seed)
    if dtype is int:
        P = np.eye(states, dtype=int)[rng.integers(0, states, (states, actions))]
    else:
        chances = rng.dirichlet(np.full(states, 0.5), (states, actions))
        P = rng.multinomial(10, chances) / 10
    return P, filled(rng, (states, actions), dtype)


def as_rows(part, rows, columns, what):
    """An empty list of rows cannot show how many columns it has."""
    if rows == 0 and close(part, []):
        return np.empty((0, columns))
    return as_array(part, (rows, columns), what=what)


def checked_split(X, y, n_test, seed):
    """Return the student's four parts, having checked that they share out the labelled rows."""
    parts = as_parts(student.train_test_split(X, y, n_test, np.random.default_rng(seed)), 4)
    n_train, columns = len(X) - n_test, X.shape[1]
    X_train = as_rows(parts[0], n_train, columns, "X_train")
    X_test = as_rows(parts[1], n_test, columns, "X_test")
    y_train = as_array(parts[2], (n_train,), what="y_train")
    y_test = as_array(parts[3], (n_test,), what="y_test")

    def in_order(table):
        return table[np.lexsort(table.round(4).T)]

    def same_rows(got, want):
        return np.allclose(in_order(got), in_order(want), rtol=0, atol=1e-6)

    rows, labels = np.vstack([X_train, X_test]), np.append(y_train, y_test)
    require(same_rows(rows, X), "every row of X in exactly one of X_train and X_test")
    require(
        same_rows(np.column_stack([rows, labels]), np.column_stack([X, y])),
        "every row to keep its own label",
    )
    return X_train, X_test, y_train, y_test


def numbered(rows):
    """(X, y), where the first column of X is the row's number."""
    number = np.arange(rows)
    return np.column_stack([number, number % 7 + 0.5]), 2 * number // rows


def held_out(rows, n_test, seed):
    """The numbers of the rows that the student holds out, in rising order."""
    X_test = checked_split(*numbered(rows), n_test, seed)[1]
    return sorted(X_test[:, 0].round().astype(int).tolist())


def expect_best_actions(policy, worth):
    """Check that the policy picks a greatest entry from each row of `worth`."""
    policy = as_array(policy, (len(worth),), what="the policy")
    margin = 1e-5 * max(1, np.abs(worth).max())
    for state, action in enumerate(policy):
        best = np.flatnonzero(worth[state] >= worth[state].max() - margin).tolist()
        require(action in best, f"one of the actions {best} in state {state}, not {action:g}")
