"""Reading the projects' data, and scoring a model's parameters on rows that it has not seen."""

from pathlib import Path

import numpy as np

from autograder.testing import as_array, as_parts, require, student

ROOT = Path(__file__).parents[2]
MAX_PARAMETERS = 100_000


def read(name):
    """(X, y) from a file such as data/penguins.csv."""
    table = np.loadtxt(ROOT / name, delimiter=",", skiprows=1)
    return table[:, :-1].copy(), table[:, -1].astype(np.int64)


def split(X, y):
    """(X, y, new X, new y), where every fourth row is new."""
    new = np.arange(len(y)) % 4 == 3
    return X[~new], y[~new], X[new], y[new]


def penguin_model(X, y, seed):
    """Call fit_penguins, and return its answer as a network of one layer."""
    W, b = as_parts(student.fit_penguins(X, y, np.random.default_rng(seed)), 2)
    return [(as_array(W, (4, 3), what="W"), as_array(b, (3,), what="b"))]


def digit_model(X, y, seed):
    """Call fit_digits, and check that its layers fit together."""
    answer = student.fit_digits(X, y, np.random.default_rng(seed))
    require(isinstance(answer, list | tuple) and len(answer), "a list of one or more (W, b) pairs")
    layers, inputs = [], 64
    for number, layer in enumerate(answer):
        W, b = as_parts(layer, 2)
        outputs = 10 if number == len(answer) - 1 else None
        W = as_array(W, (inputs, outputs), what=f"layer {number}'s W")
        inputs = W.shape[1]
        layers.append((W, as_array(b, (inputs,), what=f"layer {number}'s b")))
    count = sum(W.size + b.size for W, b in layers)
    require(count <= MAX_PARAMETERS, f"at most {MAX_PARAMETERS} parameters, but there are {count}")
    return layers


def accuracy(layers, X, y):
    with np.errstate(all="ignore"):
        for number, (W, b) in enumerate(layers):
            X = (X.clip(min=0) if number else X).dot(W) + b
    return float(np.mean(X.argmax(axis=1) == y))


def expect_learning(model, task, percent, seed):
    """`task` is (X, y, new X, new y). Only the first two reach the student's code."""
    X, y, new_X, new_y = task
    layers = model(X, y, seed)
    share = accuracy(layers, new_X, new_y)
    require(
        share >= percent / 100,
        f"at least {percent} % of {len(new_y)} new rows labelled rightly, but the model gets "
        f"{100 * share:.1f} % (and {100 * accuracy(layers, X, y):.1f} % of the rows it was given)",
    )
