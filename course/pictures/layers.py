"""A gradient checked, a signal through many layers, a ring's edges, and normalised vectors."""

import numpy as np

from autograder.study.pictures import Axes, Student


def checker(ax: Axes, student: Student) -> None:
    """The checker tells right from nearly right"""
    X, G = np.random.default_rng(0).normal(size=(2, 2, 4))
    gain, steps = np.array([1.0, 0.5, 2.0, -1.0]), np.logspace(-12, 0, 13)

    def loss(x: np.ndarray) -> float:
        return np.sum(G * student.normalize(x, gain, True, shape=(2, 4)))

    dX, _ = student.normalize_backward(X, gain, True, G, shape=[(2, 4), (4,)])
    for claim, style, name in [(dX, "o-", "your backward pass"), (1.01 * dX, "s--", "1 % larger")]:
        errors = [student.gradient_error(loss, X, claim, h) for h in steps]
        ax.loglog(steps, errors, style, markersize=3, label=name)
    ax.set(xlabel="step h", ylabel="error", ylim=(1e-12, 10))
    ax.legend(loc="upper left")


def depth(ax: Axes, student: Student) -> None:
    """Only one spread keeps the signal alive"""
    spread = student.initial_spread((100, 100), 0)
    for factor, style in [(1.5, "--"), (1, "-"), (0.7, ":")]:
        rng = np.random.default_rng(1)
        X, sizes = rng.normal(size=(20, 100)), []
        for _ in range(21):
            sizes.append(np.mean(X**2))
            X = (X @ rng.normal(size=(100, 100)) * factor * spread).clip(0)
        ax.semilogy(sizes, style, label=f"{factor:g} × your spread")
    ax.set(xlabel="layers, each with a ReLU", ylabel="mean square", xticks=range(0, 21, 5))
    ax.legend(loc="upper left")


def edges(ax: Axes, student: Student) -> None:
    """A ring, and its edges as two kernels see them"""
    radius = np.hypot(*np.indices((20, 20)) - 9.5)
    ring = (abs(radius - 6) < 2.2).astype(float)
    across = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]) / 4
    found = student.convolve(ring[None], np.array([[across], [across.T]]), 1, 1, shape=(2, 20, 20))
    ax.imshow(np.hstack([ring, *found]), cmap="RdBu", vmin=-1, vmax=1)
    ax.set_xticks([9.5, 29.5, 49.5], ["image", "left to right", "top to bottom"])
    ax.set_yticks([])


def circle(ax: Axes, student: Student) -> None:
    """Normalising keeps only the direction"""
    X = np.random.default_rng(3).normal(0.3, 1.5, (25, 2))
    Y = student.normalize(X, np.ones(2), False, shape=(25, 2))
    ax.plot([X[:, 0], Y[:, 0]], [X[:, 1], Y[:, 1]], color="0.8", zorder=0)
    ax.scatter(*X.T, s=12, label="before")
    ax.scatter(*Y.T, s=14, marker="s", label="after RMS")
    ax.set_aspect("equal", adjustable="datalim")
    ax.legend(loc="upper right")


PANELS = [checker, depth, edges, circle]
