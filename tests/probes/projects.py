"""Right models differ in every number, so each probe only names what is wrong with one."""

import numpy as np

from autograder.testing import student
from tests.support.projects import accuracy, read

GOOD, GOAL = 0.9, 0.95


def fitted(name, X, y):
    answer = getattr(student, name)(X, y, np.random.default_rng(0))
    layers = [answer] if name == "fit_penguins" else answer
    return [(np.asarray(W, dtype=float), np.asarray(b, dtype=float)) for W, b in layers]


def is_finite(layers):
    return all(np.isfinite(part).all() for layer in layers for part in layer)


def fault(name, layers, X, y):
    """What keeps well-formed layers from labelling the rows that they were fitted to."""
    if accuracy(layers, X, y) > GOOD:
        relabelled = np.roll(np.unique(y), 1)[y]
        return "ignores y" if accuracy(fitted(name, X, relabelled), X, y) > GOOD else "right"
    centred = X - X.mean(axis=0)
    if accuracy(layers, centred, y) > GOOD:
        return "expects centred rows"
    if accuracy(layers, centred / np.where(X.std(axis=0) > 0, X.std(axis=0), 1), y) > GOOD:
        return "expects standardized rows"
    return None


def penguins():
    X, y = read("data/penguins.csv")
    ((W, b),) = layers = fitted("fit_penguins", X, y)
    if (W.shape, b.shape) != ((4, 3), (3,)):
        return W.shape, b.shape
    if is_finite(layers) and (found := fault("fit_penguins", layers, X, y)):
        return found
    if accuracy([(-W, -b)], X, y) > 0.7:
        return "upside down"
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    # A wrong way of undoing the scaling also does no harm on these rows.
    if accuracy(fitted("fit_penguins", standard, y), standard, y) > GOOD:
        return "needs standardized rows"
    return "does not learn"


def digits():
    X, y = (part[:600] for part in read("data/digits.csv"))
    layers = fitted("fit_digits", X, y)
    if layers[0][0].shape[:1] != (64,):
        return "inputs along the columns" if layers[0][0].shape[1:] == (64,) else "misshapen"
    if not is_finite(layers):
        speckled = np.where(X.std(axis=0) == 0, np.arange(600)[:, None] % 2, X)
        return "blank pixels" if is_finite(fitted("fit_digits", speckled, y)) else "not finite"
    if len(layers) > 1 and np.ptp(layers[0][0], axis=1).max() < 1e-9:
        return "hidden units alike"
    found = fault("fit_digits", layers, X, y)
    if found and (found != "right" or accuracy(layers, X, y) >= GOAL):
        return found
    return "learns a little" if accuracy(layers, X, y) > 0.3 else "does not learn"


PROBES = {"fit_penguins": [penguins], "fit_digits": [digits]}
