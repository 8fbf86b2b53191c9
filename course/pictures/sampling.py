"""Histograms of draws against their distributions, and what averages of draws do."""

import numpy as np

from autograder.study.pictures import Axes, Student

N = 10_000
# The formulas for these shapes are exercises, so they are traced from NumPy's own samplers.
MANY = 1_000_000


def _compare(ax: Axes, draws: np.ndarray, many: np.ndarray, edges: np.ndarray) -> None:
    # Heights are shares of all the draws, so that any which fall outside are missed.
    width = edges[1] - edges[0]
    heights = np.histogram(draws, edges)[0] / N / width
    ax.stairs(heights, edges, fill=True, alpha=0.5, label="10,000 draws")
    middles, target = edges[:-1] + width / 2, np.histogram(many, edges)[0] / MANY / width
    if many.dtype.kind == "i":
        ax.plot(middles, target, "o", color="C1", markersize=4, label="pmf")
        ax.set(xlabel="k", ylabel="probability")
    else:
        ax.plot(middles, target, color="C1", label="density")
        ax.set(xlabel="x", ylabel="density")
    ax.set_ylim(0, 1.25 * max(heights.max(), target.max()))
    ax.legend(ncols=2, loc="upper center")


def bernoulli(ax: Axes, student: Student) -> None:
    """Bernoulli(0.6)"""
    rng = np.random.default_rng(1)
    draws = student.sample_bernoulli(0.6, N, rng, shape=(N,))
    _compare(ax, draws, rng.binomial(1, 0.6, MANY), np.arange(-0.5, 2))
    ax.set(xticks=[0, 1], xlim=(-1, 2))


def binomial(ax: Axes, student: Student) -> None:
    """Binomial(100, 0.6)"""
    rng = np.random.default_rng(2)
    draws = student.sample_binomial(100, 0.6, N, rng, shape=(N,))
    _compare(ax, draws, rng.binomial(100, 0.6, MANY), np.arange(39.5, 81))


def uniform(ax: Axes, student: Student) -> None:
    """Uniform(0.25, 0.8)"""
    rng = np.random.default_rng(3)
    draws = student.sample_uniform(0.25, 0.8, N, rng, shape=(N,))
    _compare(ax, draws, rng.uniform(0.25, 0.8, MANY), np.linspace(0, 1.1, 23))
    ax.lines[0].set_drawstyle("steps-mid")


def logistic(ax: Axes, student: Student) -> None:
    """Logistic(0.5, 0.5)"""
    rng = np.random.default_rng(4)
    draws = student.sample_logistic(0.5, 0.5, N, rng, shape=(N,))
    _compare(ax, draws, rng.logistic(0.5, 0.5, MANY), np.linspace(-3.5, 4.5, 51))


def normal(ax: Axes, student: Student) -> None:
    """Normal(0, 2)"""
    rng = np.random.default_rng(5)
    draws = student.sample_normal(0, 2, N, rng, shape=(N,))
    _compare(ax, draws, rng.normal(0, 2, MANY), np.linspace(-8, 8, 51))


def monte_carlo(ax: Axes, student: Student) -> None:
    """Monte Carlo: the mean of U², with U uniform"""
    u = np.random.default_rng(6).random(N)
    sizes = np.geomspace(10, N, 13).astype(int)
    results = [student.monte_carlo(np.square, u[:n], shape=[(), ()]) for n in sizes]
    means, errors = np.transpose(results)
    ax.errorbar(sizes, means, 2 * errors, fmt="o", markersize=4, label="± 2 standard errors")
    ax.axhline(1 / 3, color="C1", label="truth, 1/3")
    ax.set(xscale="log", xlabel="number of draws", ylabel="estimate")
    ax.legend()


PANELS = [bernoulli, binomial, uniform, logistic, normal, monte_carlo]
