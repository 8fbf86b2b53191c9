"""Activations, probabilities, and a small network learning a ring."""

import numpy as np

from autograder.study.pictures import Axes, Student

STEPS = 250
Y = np.repeat([0, 1], 30)
_TURN = np.linspace(0, 4 * np.pi, 60, endpoint=False)
_RADIUS = np.random.default_rng(1).normal(0.6 + 1.2 * Y, 0.2)
X = np.column_stack([_RADIUS * np.cos(_TURN), _RADIUS * np.sin(_TURN)])
SHAPES = {"W1": (2, 8), "b1": (8,), "W2": (8, 2), "b2": (2,)}


def _train(student: Student, rate: float) -> tuple[dict[str, np.ndarray], np.ndarray]:
    rng = np.random.default_rng(2)
    start = {name: rng.normal(0, 0.5, shape) for name, shape in SHAPES.items()}
    return student.train_two_layer(X, Y, start, rate, STEPS, shape=[SHAPES, (STEPS,)])


def activations(ax: Axes, student: Student) -> None:
    """The sigmoid, and what ReLU lets back"""
    z = np.linspace(-6, 6, 400)
    ax.plot(z, student.sigmoid(z, shape=z.shape), label="sigmoid")
    ax.plot(z, student.relu_backward(z, np.ones(400), shape=z.shape), "--", label="slope of ReLU")
    ax.set(xlabel="z", ylabel="value")
    ax.legend(loc="upper left")


def probabilities(ax: Axes, student: Student) -> None:
    """Softmax of the logits (z, 1, 0)"""
    z = np.linspace(-4, 6, 100)
    P = student.softmax(np.column_stack([z, np.ones(100), np.zeros(100)]), shape=(100, 3))
    for label, dashes in enumerate(["-", "--", ":"]):
        ax.plot(z, P[:, label], dashes, label=f"class {label}")
    ax.set(xlabel="z", ylabel="probability")
    ax.legend(loc="center right")


def loss_curves(ax: Axes, student: Student) -> None:
    """The loss falls in training"""
    for rate, dashes in [(0.05, "--"), (0.5, "-")]:
        ax.plot(_train(student, rate)[1], dashes, label=f"rate {rate}")
    ax.set(xlabel="step", ylabel="cross-entropy")
    ax.legend()


def boundary(ax: Axes, student: Student) -> None:
    """The boundary drawn by 8 hidden units"""
    params, _ = _train(student, 0.5)
    grid = np.array(np.meshgrid(np.linspace(-3.9, 3.9, 70), np.linspace(-2.5, 3.1, 70)))
    logits = student.two_layer_forward(grid.reshape(2, -1).T, params, shape=(4900, 2))
    lead = (logits[:, 1] - logits[:, 0]).reshape(70, 70)
    ax.contourf(*grid, lead, [-1e9, 0, 1e9], colors=["C0", "C1"], alpha=0.18)
    ax.contour(*grid, lead, [0], colors="black", linewidths=1)
    for label, marker in enumerate("os"):
        ax.scatter(*X[label == Y].T, s=12, marker=marker, label=f"class {label}")
    ax.set(xlabel="feature 0", ylabel="feature 1", aspect="equal")
    ax.legend(ncols=2, loc="upper center")


PANELS = [activations, probabilities, loss_curves, boundary]
