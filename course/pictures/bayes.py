"""Evidence against priors, and a classifier built on both."""

import numpy as np

from autograder.study.pictures import Axes, Student


def repeated_tests(ax: Axes, student: Student) -> None:
    """The posterior, test by test"""
    belief = np.array([0.0005, 0.9995])
    ill = [belief[0]]
    for _ in range(3):
        belief = student.posterior(belief, np.array([1, 0.02]), shape=(2,))
        ill.append(belief[0])
    ax.bar_label(ax.bar(range(4), ill), fmt="%.4f")
    ax.set(xlabel="positive tests so far", ylabel="P(ill)", xticks=range(4), ylim=(0, 1.1))


def base_rate(ax: Axes, student: Student) -> None:
    """What a positive test means depends on the prior"""
    prevalence = np.geomspace(1e-4, 0.5, 60)
    for specificity, line in [(0.999, "--"), (0.98, "-"), (0.9, ":")]:
        ill = [student.positive_predictive_value(p, 1.0, specificity) for p in prevalence]
        ax.plot(prevalence, ill, line, label=f"{specificity}")
    ax.set(xscale="log", xlabel="prevalence", ylabel="P(ill | positive)")
    ax.legend(title="specificity", loc="upper left")


def coin(ax: Axes, student: Student) -> None:
    """More tosses, a narrower posterior"""
    bias = np.linspace(0.01, 0.99, 99)
    prior = np.full(99, 1 / 99)
    tosses = np.tile([1, 0, 1, 1, 1, 0, 1, 1, 0, 1], 10)
    for n, line in [(3, ":"), (20, "--"), (100, "-")]:
        L = np.where(tosses[:n, None], bias, 1 - bias)
        belief = student.sequential_posterior(prior, L, shape=(99,))
        ax.plot(bias, belief, line, label=f"{tosses[:n].sum()} heads in {n}")
    ax.set(xlabel="the coin's probability of heads", ylabel="posterior probability")
    ax.legend(loc="upper left")


def naive_bayes(ax: Axes, student: Student) -> None:
    """Naive Bayes divides the plane"""
    y = np.repeat([0, 1, 2], 30)
    centres = np.array([[-2, -1], [2, -1.5], [0.5, 2]])
    spreads = np.array([[0.6, 1.2], [1, 0.6], [1.2, 0.7]])
    X = np.random.default_rng(1).normal(centres[y], spreads[y])
    model = student.fit_naive_bayes(X, y, shape=[(3,), (3, 2), (3, 2)])
    grid = np.meshgrid(np.linspace(-5, 5, 100), np.linspace(-5, 6, 100))
    labels = student.predict_naive_bayes(np.dstack(grid).reshape(-1, 2), *model, shape=(10_000,))
    ax.pcolormesh(*grid, labels.reshape(100, 100), cmap="tab10", vmin=-0.5, vmax=9.5, alpha=0.18)
    for label, marker in enumerate("os^"):
        ax.scatter(*X[y == label].T, s=12, marker=marker, label=f"class {label}")
    ax.set(xlabel="feature 0", ylabel="feature 1")
    ax.legend(ncols=3, loc="upper center", columnspacing=0.8, handletextpad=0.1)


PANELS = [repeated_tests, base_rate, coin, naive_bayes]
