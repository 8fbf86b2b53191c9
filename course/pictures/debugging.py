"""Four experiments. Draw them before you mend anything, and again afterwards."""

import numpy as np

from autograder.study.pictures import Axes, Student


def classes(ax: Axes, student: Student) -> None:
    """Two clear classes, after balancing"""
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1], [90, 30])
    X = rng.normal(size=(120, 2)) + 4 * y[:, None]
    X, y = student.balance(X, y, rng, shape=[(60, 2), (60,)])
    for label, marker in enumerate("os"):
        ax.scatter(*X[y == label].T, s=16, marker=marker, label=f"class {label}")
    ax.legend(loc="upper left")


def descent(ax: Axes, student: Student) -> None:
    """Descent on targets that a line fits exactly"""
    X, steps = np.random.default_rng(1).normal(size=(8, 2)), range(0, 61, 2)
    y = X @ [2, -1]
    fits = [student.fit_in_pieces(X, y, 4, 0.2, count, shape=(2,)) for count in steps]
    ax.plot(steps, [np.abs(X @ w - y).mean() for w in fits])
    ax.set(xlabel="steps", ylabel="mean absolute error", ylim=(0, None))


def repeats(ax: Axes, student: Student) -> None:
    """One checkpoint, listed ten times"""
    rng = np.random.default_rng(2)
    X, W1, W2, y = (rng.normal(size=shape) for shape in [(6, 3), (3, 4), 4, 6])
    ax.bar(range(1, 11), student.validation_errors(X, y, [(W1, W2)] * 10, 0.5, rng, shape=(10,)))
    ax.set(xlabel="place in the list", ylabel="validation error")


def impulse(ax: Axes, student: Student) -> None:
    """The forecasts around a single surprise"""
    x = np.eye(12)[5]
    ax.bar(range(12), x, color="0.8", label="the series")
    ax.plot(student.forecast_series(x, 0.5, shape=(12,)), "o-", label="your forecasts")
    ax.set(xlabel="day")
    ax.legend(loc="upper left")


PANELS = [classes, descent, repeats, impulse]
