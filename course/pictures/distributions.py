"""Masses, densities, areas and cumulative distributions."""

import numpy as np

from autograder.study.pictures import Axes, Student

X = np.linspace(-5, 5, 401)


def binomials(ax: Axes, student: Student) -> None:
    """Binomial: successes in 20 trials"""
    counts = range(21)
    for p in (0.15, 0.6):
        ax.bar(
            counts, [student.binomial_pmf(k, 20, p) for k in counts], alpha=0.7, label=f"p = {p}"
        )
    ax.set(xlabel="successes k", ylabel="probability", xticks=counts[::4])
    ax.legend()


def densities(ax: Axes, student: Student) -> None:
    """Three densities, each with area 1"""
    ax.plot(X, student.normal_pdf(X, 0, 1, shape=X.shape), label="Normal(0, 1)")
    ax.plot(X, student.logistic_pdf(X, 0, 1, shape=X.shape), "--", label="Logistic(0, 1)")
    ax.plot(X, student.uniform_pdf(X, -3, 3, shape=X.shape), ":", label="Uniform(−3, 3)")
    ax.set(xlabel="x", ylabel="density")
    ax.legend(loc="upper right")


def area(ax: Axes, student: Student) -> None:
    """A probability is an area"""
    density = student.normal_pdf(X, 0, 1, shape=X.shape)
    chance = student.interval_probability(lambda x: student.normal_cdf(x, 0, 1), -1, 1)
    ax.plot(X, density, label="Normal(0, 1)")
    ax.fill_between(X, density, where=abs(X) <= 1, alpha=0.3, label=f"area {chance:.4f}")
    ax.set(xlabel="x", ylabel="density")
    ax.legend(loc="upper right")


def staircases(ax: Axes, student: Student) -> None:
    """The empirical cdf approaches the true one"""
    rng = np.random.default_rng(3)
    for n in (10, 500):
        shares = student.empirical_cdf(rng.logistic(size=n), X, shape=X.shape)
        ax.step(X, shares, where="post", label=f"{n} samples")
    ax.plot(X, student.logistic_cdf(X, 0, 1, shape=X.shape), "k--", label="Logistic(0, 1)")
    ax.set(xlabel="x", ylabel="P(X ≤ x)")
    ax.legend(loc="upper left")


PANELS = [binomials, densities, area, staircases]
