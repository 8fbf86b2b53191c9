"""A mean's bell, intervals that catch the truth, ROC curves, and a tree's first split."""

import numpy as np

from autograder.study.pictures import Axes, Student


def bell(ax: Axes, student: Student) -> None:
    """The mean of a lopsided die turns normal"""
    values, p = np.arange(4), np.array([0.6, 0.2, 0.05, 0.15])
    limits = np.linspace(-0.5, 3, 70)
    for n, colour in [(2, "C0"), (30, "C1")]:
        sums = np.ones(1)
        for _ in range(n):
            sums = np.convolve(sums, p)
        means = np.arange(len(sums)) / n
        ax.step([-0.5, *means], [0, *sums.cumsum()], colour, where="post", label=f"n = {n}, exact")
        estimates = [student.clt_probability(values, p, n, limit) for limit in limits]
        ax.plot(limits, estimates, colour, linestyle="--", label=f"n = {n}, your estimate")
    ax.set(xlabel="limit", ylabel="P(mean ≤ limit)")
    ax.legend(loc="lower right")


def intervals(ax: Axes, student: Student) -> None:
    """Most 80 % intervals catch the true median"""
    data, rng, truth = np.random.default_rng(4), np.random.default_rng(0), np.log(2)
    for number, x in enumerate(data.exponential(size=(25, 31)), 1):
        low, high = student.bootstrap_interval(x, 0.8, 400, rng, shape=[(), ()])
        ax.plot([number, number], [low, high], "C0-" if low <= truth <= high else "C1x-")
    ax.axhline(truth, color="0.4", linestyle=":")
    ax.set(xlabel="sample", ylabel="median waiting time")


def curves(ax: Axes, student: Student) -> None:
    """Coarse scores cut the ROC curve's corners"""
    truth = np.arange(60) % 2
    scores = np.random.default_rng(2).normal(1.4 * truth)
    for name, given, style in [("fine", scores, "-"), ("rounded", (scores / 2).round(), "o--")]:
        points = (len(set(given)) + 1,)
        false, true = student.roc_curve(truth, given, shape=[points, points])
        ax.plot(false, true, style, label=f"{name}: area {student.auc(truth, given):.2f}")
    ax.plot([0, 1], [0, 1], ":", color="0.4")
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    ax.legend(loc="lower right")


def split(ax: Axes, student: Student) -> None:
    """The question that tells most about the class"""
    y = np.arange(60) % 3
    X = np.random.default_rng(1).normal(np.array([[0, 0], [1.5, 0.5], [0.8, 3]])[y], 0.7)
    column, threshold, gain = student.best_split(X, y, shape=[(), (), ()])
    for label, marker in enumerate("os^"):
        ax.scatter(*X[y == label].T, s=16, marker=marker)
    (ax.axhline if column else ax.axvline)(threshold, color="black", label=f"gain {gain:.2f}")
    ax.set(xlabel="column 0", ylabel="column 1")
    ax.legend(loc="upper left")


PANELS = [bell, intervals, curves, split]
