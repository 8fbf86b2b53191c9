"""Tables of numbers, seen as images and as points."""

import numpy as np

from autograder.study.pictures import Axes, Student

POINTS = np.random.default_rng(3).uniform(0, 10, (80, 2))


def _grid(ax: Axes, table: np.ndarray, left: float, top: float, largest: float) -> None:
    rows, columns = table.shape
    edges = (left, left + columns, top - rows, top)
    ax.imshow(table, cmap="Blues", vmin=-0.15 * largest, vmax=1.8 * largest, extent=edges)
    for (row, column), value in np.ndenumerate(table):
        ax.text(left + column + 0.5, top - row - 0.5, f"{value:.2g}", ha="center", va="center")


def shapes(ax: Axes, student: Student) -> None:
    """Shapes: two images become two rows"""
    images = np.arange(12).reshape(2, 2, 3)
    _grid(ax, student.flatten_images(images, shape=(2, 6)), 0.5, -3, 11)
    _grid(ax, images[0], 0, 0, 11)
    _grid(ax, images[1], 4, 0, 11)
    ax.text(3.5, -2.5, "(2, 2, 3) above, (2, 6) below", ha="center", va="center")
    ax.set(xlim=(-0.2, 7.2), ylim=(-5.2, 0.2))
    ax.set_axis_off()


def masks(ax: Axes, student: Student) -> None:
    """Masks: column 0 between 3 and 6"""
    count = int(np.histogram(POINTS[:, 0], [3, 6])[0][0])
    kept = student.rows_between(POINTS, 0, 3, 6, shape=(count, 2))
    ax.scatter(*POINTS.T, s=14, color="0.75", label="dropped")
    ax.scatter(*kept.T, s=22, marker="s", label="kept")
    ax.set(xlabel="column 0", ylabel="column 1", ylim=(-0.5, 12))
    ax.legend(loc="upper center", ncols=2)


def axes(ax: Axes, student: Student) -> None:
    """Axes: counts, and each row's shares"""
    counts = np.array([[1, 1, 2], [6, 3, 1], [0, 4, 4], [9, 9, 2]])
    _grid(ax, student.row_shares(counts, shape=(4, 3)), 4, 0, 0.6)
    _grid(ax, counts, 0, 0, 9)
    ax.text(3.5, -2, "→", ha="center", va="center", fontsize=14)
    ax.set(xlim=(-0.2, 7.2), ylim=(-4.6, 0.6))
    ax.set_axis_off()


def broadcasting(ax: Axes, student: Student) -> None:
    """Broadcasting: each point's nearest centre"""
    centres = np.array([[2, 2], [8, 3], [4.5, 8]])
    nearest = student.squared_distances(POINTS, centres, shape=(80, 3)).argmin(axis=1)
    for number, marker in enumerate("os^"):
        ax.scatter(*POINTS[nearest == number].T, s=16, marker=marker)
    ax.scatter(*centres.T, s=130, marker="*", color="black")
    ax.set(xlabel="column 0", ylabel="column 1")


PANELS = [shapes, masks, axes, broadcasting]
