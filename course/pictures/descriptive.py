"""Centre, spread, shape, and two variables together."""

import numpy as np

from autograder.study.pictures import Axes, Student


def centre_and_spread(ax: Axes, student: Student) -> None:
    """Mean and standard deviation"""
    x = np.array([2, 10, 3, 6, 4, 6, 10])
    mean, std = student.mean(x), student.std(x)
    ax.plot(x, "o", label="values")
    ax.vlines(range(len(x)), mean, x, linewidth=1, label="deviations")
    ax.axhline(mean, color="C1", label=f"mean {mean:.2f}")
    ax.axhspan(mean - std, mean + std, color="C1", alpha=0.15, label=f"± std {std:.2f}")
    ax.set(xlabel="index", ylabel="value", ylim=(0, 14))
    ax.legend(ncols=2, loc="upper center")


def long_tail(ax: Axes, student: Student) -> None:
    """A long tail pulls the mean from the median"""
    x = np.random.default_rng(1).gamma(1.5, 2, 500)
    mean, median = student.mean(x), student.median(x)
    shape = f"skewness {student.skewness(x):.2f}\nkurtosis {student.kurtosis(x):.2f}"
    ax.hist(x, bins=30, alpha=0.5)
    ax.axvline(mean, color="C1", label=f"mean {mean:.2f}")
    ax.axvline(median, color="black", linestyle="--", label=f"median {median:.2f}")
    ax.set(xlabel="value", ylabel="count")
    ax.legend(title=shape)


def correlations(ax: Axes, student: Student) -> None:
    """Correlation sees only straight lines"""
    x = np.linspace(-1, 1, 40)
    noise = np.random.default_rng(2).normal(size=(3, 40))
    clouds = [7 + x + 0.15 * noise[0], 4 - 0.6 * x + 0.5 * noise[1], 2 * x**2 + 0.05 * noise[2]]
    for y, marker in zip(clouds, "os^"):
        ax.scatter(x, y, s=12, marker=marker, label=f"r = {student.correlation(x, y):.2f}")
    ax.set(xlabel="x", ylabel="y", ylim=(-0.5, 10.5))
    ax.legend(ncols=3, loc="upper center", columnspacing=0.8, handletextpad=0.1)


def standardized(ax: Axes, student: Student) -> None:
    """Standardizing centres and rescales each column"""
    X = np.random.default_rng(3).normal(size=(80, 2)) @ [[3, 0.3], [0, 0.4]] + [10, 5]
    ax.scatter(*X.T, s=10, label="before")
    ax.scatter(*student.standardize(X, shape=X.shape).T, s=10, marker="s", label="after")
    ax.set(xlabel="column 0", ylabel="column 1")
    ax.set_aspect("equal", "datalim")
    ax.legend(loc="lower right")


PANELS = [centre_and_spread, long_tail, correlations, standardized]
