"""Expectation, conditioning, entropy and divergence."""

import numpy as np

from autograder.study.pictures import Axes, Student


def two_dice(ax: Axes, student: Student) -> None:
    """The sum of two dice balances at its expectation"""
    values = np.arange(2, 13)
    p = (6 - np.abs(values - 7)) / 36
    mu, variance = student.expectation(values, p), student.pmf_variance(values, p)
    ax.bar(values, p, alpha=0.6)
    ax.axvline(mu, color="C1", label=f"expectation {mu:.2f}")
    ax.errorbar(mu, 0.18, xerr=variance**0.5, color="black", capsize=4, label="± √variance")
    ax.set(xlabel="sum", ylabel="probability", xticks=values, ylim=(0, 0.24))
    ax.legend(loc="upper right")


def conditioning(ax: Axes, student: Student) -> None:
    """Learning Y changes the distribution of X"""
    J = np.array([[0.25, 0.05], [0.15, 0.30], [0.10, 0.15]])
    values = np.arange(3)
    p_x, _ = student.marginals(J, shape=[(3,), (2,)])
    ax.bar(values - 0.25, p_x, 0.25, color="0.6", label="marginal")
    for j in (0, 1):
        given = student.conditional(J, j, shape=(3,))
        ax.bar(values + 0.25 * j, given, 0.25, label=f"given Y = {j}")
    ax.set(xlabel="value of X", ylabel="probability", xticks=values)
    ax.legend()


def coin_entropy(ax: Axes, student: Student) -> None:
    """A fair coin is the hardest to predict"""
    heads = np.linspace(0, 1, 101)
    ax.plot(heads, [student.entropy(np.array([p, 1 - p])) for p in heads])
    ax.set(xlabel="probability of heads", ylabel="entropy (nats)")


def divergence(ax: Axes, student: Student) -> None:
    """KL divergence is not symmetric"""
    p = np.array([0.1, 0.9])
    heads = np.linspace(0.02, 0.98, 97)
    coins = np.column_stack([heads, 1 - heads])
    ax.plot(heads, [student.kl_divergence(p, q) for q in coins], label="KL(p ‖ q)")
    ax.plot(heads, [student.kl_divergence(q, p) for q in coins], "--", label="KL(q ‖ p)")
    ax.set(xlabel="probability of heads under q", ylabel="divergence (nats)")
    ax.legend(title="p = (0.1, 0.9)", loc="upper center")


PANELS = [two_dice, conditioning, coin_entropy, divergence]
