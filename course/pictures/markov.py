"""A chain that forgets, a hidden state tracked, a Metropolis walk, and a policy that learns."""

import numpy as np

from autograder.study.pictures import Axes, Student


def settling(ax: Axes, student: Student) -> None:
    """A chain forgets where it started"""
    P = np.array([[0.6, 0.4, 0], [0, 0.8, 0.2], [0.3, 0, 0.7]])
    pmfs = np.array([student.n_steps(np.array([1.0, 0, 0]), P, n, shape=(3,)) for n in range(16)])
    for state, limit in enumerate(student.stationary(P, shape=(3,))):
        ax.plot(pmfs[:, state], marker="os^"[state], markersize=4, label=f"state {state}")
        ax.axhline(limit, color=f"C{state}", linestyle=":")
    ax.set(xlabel="steps", ylabel="probability")
    ax.legend(loc="upper right")


def tracking(ax: Axes, student: Student) -> None:
    """Noisy symbols reveal a hidden state"""
    P, E = np.array([[0.95, 0.05], [0.05, 0.95]]), np.array([[0.8, 0.2], [0.2, 0.8]])
    truth = np.repeat([0, 1, 0, 1], [14, 18, 16, 12])
    symbols = truth ^ (np.random.default_rng(1).random(60) < 0.2)
    found = [
        student.forward(np.full(2, 0.5), P, E, symbols[:n], shape=[(), (2,)]) for n in range(1, 61)
    ]
    ax.fill_between(range(60), truth, step="mid", color="0.9", label="truly in state 1")
    ax.plot(symbols, "k.", markersize=4, label="symbol")
    ax.plot([belief[1] for _, belief in found], label="belief")
    ax.set(xlabel="step", ylim=(-0.05, 1.25), yticks=[0, 0.5, 1])
    ax.legend(loc="upper center", ncols=3, columnspacing=1)


def visits(ax: Axes, student: Student) -> None:
    """A long walk visits states by their weight"""
    states = np.arange(14)
    weights = np.exp(-((states - 3) ** 2) / 4) + 2 * np.exp(-((states - 9) ** 2) / 5)
    path = student.metropolis(np.log(weights), 0, 20000, np.random.default_rng(0), shape=(20000,))
    ax.bar(states, np.mean(path[:, None] == states, axis=0), color="C0", label="your walk")
    ax.plot(states, weights / weights.sum(), "C1o", label="target")
    ax.set(xlabel="state", ylabel="share of the steps")
    ax.legend(loc="upper left")


def learning(ax: Axes, student: Student) -> None:
    """REINFORCE learns to wait for the larger reward"""
    rng, logits, history = np.random.default_rng(0), np.zeros((3, 2)), []
    for _ in range(300):
        # In each of three states, action 0 stops for a reward of 1. Waiting to the end earns 5.
        history.append(waits := (1 + np.tanh(np.diff(logits).ravel() / 2)) / 2)
        waited = int(np.cumprod(rng.random(3) < waits).sum())
        states = np.arange(min(waited + 1, 3))
        rewards = (states == states[-1]) * (5.0 if waited == 3 else 1.0)
        episode = states, (states < waited).astype(int), rewards
        logits = logits + 0.03 * student.reinforce_gradient(
            logits, *episode, 0.9, 1.0, shape=(3, 2)
        )
    for state, style in enumerate(["-", "--", ":"]):
        ax.plot(np.array(history)[:, state], style, label=f"state {state}")
    ax.set(xlabel="episodes", ylabel="probability of waiting")
    ax.legend(loc="lower right")


PANELS = [settling, tracking, visits, learning]
