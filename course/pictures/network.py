"""A network of Values learns exclusive or."""

from typing import Any

import numpy as np

from autograder.study.pictures import Axes, Student

CORNERS, XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
START = [[[1.0, 1.0, -0.5], [1.0, 0.5, -1.5]], [[1.0, -0.5, 0.25]]]
ALIKE = [[[0.5, 0.5, 0.5], [0.5, 0.5, 0.5]], [[0.5, 0.5, 0.5]]]
LINE = [[[1.0, -1.0, 0.5]]]


def _train(student: Student, start: list, X: list, y: list, rate: float, steps: int) -> Any:
    shapes = [np.shape(layer) for layer in start]
    return student.train_network(start, X, y, rate, steps, shape=[shapes, (steps,)])


def _output(student: Student, layers: list, x: list) -> float:
    """With a target of 0, the loss's slope for the last bias is twice the output."""
    shapes = [np.shape(layer) for layer in layers]
    lists = [layer.tolist() for layer in layers]
    return student.network_gradients(lists, [x], [0], shape=[(), shapes])[1][-1][0, -1] / 2


def losses(ax: Axes, student: Student) -> None:
    """Exclusive or needs hidden neurons that differ"""
    for start, dashes, name in [
        (LINE, ":", "no hidden layer"),
        (ALIKE, "--", "two that start alike"),
        (START, "-", "two that start apart"),
    ]:
        ax.plot(_train(student, start, CORNERS, XOR, 0.2, 150)[1], dashes, label=name)
    ax.set(xlabel="steps", ylabel="loss", ylim=(-0.01, 0.45))
    ax.legend(loc="upper right")


def surface(ax: Axes, student: Student) -> None:
    """The trained network's output"""
    trained, _ = _train(student, START, CORNERS, XOR, 0.2, 150)
    side = np.linspace(-0.3, 1.3, 17).tolist()
    heights = [[_output(student, trained, [a, b]) for a in side] for b in side]
    ax.contourf(side, side, heights, np.linspace(-1.1, 1.3, 13), cmap="Blues", extend="both")
    ax.clabel(ax.contour(side, side, heights, [0.5], colors="black", linewidths=1))
    for corner, target in zip(CORNERS, XOR):
        circle = {"boxstyle": "circle", "facecolor": "white"}
        ax.text(*corner, str(target), ha="center", va="center", bbox=circle)
    ax.set(xlabel="input 0", ylabel="input 1")


PANELS = [losses, surface]
