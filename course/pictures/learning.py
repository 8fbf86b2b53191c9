"""One panel for each way of learning."""

import numpy as np

from autograder.study.pictures import Axes, Student

CLASSES = np.repeat([0, 1, 2], 25)
BLOBS = np.random.default_rng(5).normal(np.array([[-2, -1], [2, -1], [0, 2]])[CLASSES], 0.9)


def _points(ax: Axes, X: np.ndarray, labels: np.ndarray, name: str = "") -> None:
    for number, (label, marker) in enumerate(zip(np.unique(labels), "os^")):
        text = f"{name} {label:g}" if name else None
        ax.scatter(*X[labels == label].T, s=12, marker=marker, color=f"C{number}", label=text)
    ax.set(xlabel="feature 0", ylabel="feature 1")


def _grid(side: int) -> tuple[np.ndarray, np.ndarray]:
    grid = np.array(np.meshgrid(np.linspace(-5, 5, side), np.linspace(-4, 6, side)))
    return grid, grid.reshape(2, -1).T


def _legend(ax: Axes) -> None:
    ax.legend(ncols=3, loc="upper center", columnspacing=0.8, handletextpad=0.3, framealpha=1)


def neighbours(ax: Axes, student: Student) -> None:
    """Supervised: the vote of 5 neighbours"""
    grid, Q = _grid(60)
    votes = student.knn_predict(BLOBS, CLASSES, Q, 5, shape=(len(Q),))
    ax.pcolormesh(*grid, votes.reshape(60, 60), cmap="tab10", vmin=-0.5, vmax=9.5, alpha=0.18)
    _points(ax, BLOBS, CLASSES, "class")
    _legend(ax)


def margin(ax: Axes, student: Student) -> None:
    """Supervised: a support vector machine's margin"""
    X, y = BLOBS[:50], 2 * CLASSES[:50] - 1
    w, b = np.zeros(2), 0.0
    for _ in range(300):
        _, dw, db = student.svm_loss(X, y, w, b, 0.05, shape=[(), (2,), ()])
        w, b = w - 0.05 * dw, b - 0.05 * db
    grid, Q = _grid(30)
    scores = (Q @ w + b).reshape(30, 30)
    lines = ax.contour(*grid, scores, [-1, 0, 1], colors="black", linestyles=[":", "-", ":"])
    ax.clabel(lines, manual=[(-1, 2), (0.3, 2), (1.5, 2)])
    _points(ax, X, y, "class")
    ax.set_ylim(-4, 4.5)
    _legend(ax)


def clusters(ax: Axes, student: Student) -> None:
    """Unsupervised: k-means moves its centres"""
    start = np.array([[-4.0, 2], [0, -3.5], [3.5, 3]])
    rounds = [student.kmeans(BLOBS, start, n, shape=[(3, 2), (75,)]) for n in range(1, 7)]
    path = np.array([start, *(centres for centres, _ in rounds)])
    _points(ax, BLOBS, rounds[-1][1])
    ax.plot(path[..., 0], path[..., 1], "k.-", linewidth=1)
    ax.plot(*start.T, "ko", markerfacecolor="white", label="start")
    ax.plot(*path[-1].T, "kX", markersize=9, label="after 6 rounds")
    ax.set(xlim=(-5, 5), ylim=(-4, 6))
    _legend(ax)


def novelty(ax: Axes, student: Student) -> None:
    """Unsupervised: novelty scores"""
    grid, Q = _grid(40)
    scores = student.novelty_scores(BLOBS, Q, 5, shape=(len(Q),)).reshape(40, 40)
    ax.clabel(ax.contour(*grid, scores, [1, 2, 3, 4], colors="C3", linewidths=1))
    ax.scatter(*BLOBS.T, s=10, color="0.4")
    ax.set(xlabel="feature 0", ylabel="feature 1")


def spreading(ax: Axes, student: Student) -> None:
    """Semi-supervised: two labels spread"""
    turn = np.linspace(0, np.pi, 25)
    arc = np.column_stack([np.cos(turn), np.sin(turn)])
    X = np.random.default_rng(1).normal(np.vstack([arc, [1, 0.4] - arc]), 0.04)
    y = np.full(50, -1)
    y[[24, 49]] = 0, 1
    _points(ax, X, student.self_train(X, y, shape=(50,)), "class")
    ax.scatter(*X[y >= 0].T, s=110, facecolor="none", edgecolor="black", label="given")
    ax.set_ylim(-0.8, 1.5)
    _legend(ax)


def corridor(ax: Axes, student: Student) -> None:
    """Reinforcement: values and policy in a corridor"""
    # Each step goes left or right; walking into the left wall pays 1, into the right wall 2.
    states = np.arange(8)
    P, R = np.zeros((8, 2, 8)), np.zeros((8, 2))
    P[states, 0, np.maximum(states - 1, 0)] = P[states, 1, np.minimum(states + 1, 7)] = 1
    R[0, 0], R[7, 1] = 1, 2
    values, policy = student.value_iteration(P, R, 0.8, shape=[(8,), (8,)])
    bars = ax.bar(states, values, alpha=0.6)
    ax.bar_label(bars, ["→" if action else "←" for action in policy], fontsize=15)
    ax.set(xlabel="state (the left wall pays 1, the right wall 2)", ylabel="value, with γ = 0.8")
    ax.margins(y=0.15)


PANELS = [neighbours, margin, clusters, novelty, spreading, corridor]
