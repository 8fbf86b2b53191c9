"""Matrices as maps, as equations and as bases."""

import numpy as np

from autograder.study.pictures import Axes, Student

A = np.array([[2, 1], [1, 3]])
SQUARE = np.array([[0, 1, 1, 0], [0, 0, 1, 1]])


def _arrows(ax: Axes, columns: np.ndarray, colour: str, label: str) -> None:
    for column, text in zip(columns.T, [label, None]):
        ax.arrow(
            0, 0, *column, width=0.03, head_width=0.14, length_includes_head=True,
            color=colour, label=text, zorder=3,
        )  # fmt: skip


def _finish(ax: Axes, left: float, bottom: float) -> None:
    ax.set(xlabel="x", ylabel="y", aspect="equal")
    ax.set(xlim=(left, left + 7), ylim=(bottom, bottom + 5))
    ax.legend(loc="lower right")


def stretching(ax: Axes, student: Student) -> None:
    """A matrix scales areas by its determinant"""
    image = student.matmul(A, SQUARE, shape=(2, 4))
    ax.fill(*image, color="C1", alpha=0.4, label=f"image, area {student.determinant(A):.3g}")
    ax.fill(*SQUARE, color="C0", alpha=0.6, label="unit square")
    _arrows(ax, A, "black", "columns of A")
    _finish(ax, -0.7, -0.5)


def crossing(ax: Axes, student: Student) -> None:
    """Solving finds where the equations agree"""
    x, y = student.solve(A, np.array([4, 7]), shape=(2,))
    ax.axline((0, 4), (2, 0), color="C0", label="2x + y = 4")
    ax.axline((7, 0), (4, 1), color="C1", linestyle="--", label="x + 3y = 7")
    ax.plot(x, y, "ko", label=f"({x:.3g}, {y:.3g})")
    _finish(ax, -1, -1.5)


def straightening(ax: Axes, student: Student) -> None:
    """Gram–Schmidt makes the columns orthonormal"""
    _arrows(ax, A, "0.6", "columns of A")
    _arrows(ax, student.gram_schmidt(A, shape=(2, 2)), "C3", "orthonormal")
    turn = np.linspace(0, 2 * np.pi, 100)
    ax.plot(np.cos(turn), np.sin(turn), "k:", linewidth=1, label="unit circle")
    _finish(ax, -2, -1.5)


def coordinates(ax: Axes, student: Student) -> None:
    """One point, measured in another basis"""
    v = np.array([3, -1])
    first, second = student.change_of_basis(v, A, shape=(2,))
    path = np.array([[0, 0], first * A[:, 0], first * A[:, 0] + second * A[:, 1]])
    _arrows(ax, A, "black", "basis")
    ax.plot(*path.T, "--", color="C1", label=f"coordinates ({first:.3g}, {second:.3g})")
    ax.plot(*v, "o", color="C0", label="the point (3, −1)")
    _finish(ax, -1, -1.5)
    ax.set(xlim=(-1, 7.4), ylim=(-1.5, 4.5))
    ax.legend(loc="upper right")


PANELS = [stretching, crossing, straightening, coordinates]
