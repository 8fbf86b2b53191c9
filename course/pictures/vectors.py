"""Arrows, their angles and shadows, and distances to a line."""

import numpy as np

from autograder.study.pictures import Axes, Student

U, V = np.array([4, 2]), np.array([1, 3])


def _arrow(ax: Axes, vector: np.ndarray, colour: str, label: str, start: object = (0, 0)) -> None:
    ax.arrow(
        *start, *vector, width=0.04, head_width=0.2, length_includes_head=True,
        color=colour, label=label,
    )  # fmt: skip


def _finish(ax: Axes) -> None:
    ax.set(xlabel="x", ylabel="y", aspect="equal", xlim=(-1, 8), ylim=(-0.7, 5.7))
    ax.grid(alpha=0.25)
    ax.legend(loc="lower right")


def combination(ax: Axes, student: Student) -> None:
    """Vectors add tip to tail"""
    total = student.linear_combination(1, U, 1, V, shape=(2,))
    _arrow(ax, U, "C0", "u")
    _arrow(ax, V, "C1", "v", start=U)
    _arrow(ax, total, "C2", "u + v")
    _finish(ax)


def turning(ax: Axes, student: Student) -> None:
    """The dot product of u with a turning unit vector"""
    turn = np.arctan2(2, 4) + np.linspace(0.02, np.pi - 0.02, 60)
    units = np.column_stack([np.cos(turn), np.sin(turn)])
    products = [student.dot(U, unit) for unit in units]
    length = student.norm(U)
    ax.plot(np.degrees([student.angle(U, unit) for unit in units]), products, label="dot product")
    ax.axhline(length, color="C1", linestyle="--", label=f"length of u, {length:.2f}")
    ax.set(xlabel="angle (degrees)", ylabel="dot product", xticks=range(0, 181, 45))
    ax.grid(alpha=0.25)
    ax.legend(loc="lower left")


def projection(ax: Axes, student: Student) -> None:
    """The projection of v onto u is its shadow"""
    shadow = student.project(V, U, shape=(2,))
    _arrow(ax, U, "C0", "u")
    _arrow(ax, V, "C1", "v")
    _arrow(ax, shadow, "C3", "projection")
    ax.plot(*np.transpose([V, shadow]), "k:", label="what is left")
    _finish(ax)


def nearest(ax: Axes, student: Student) -> None:
    """The shortest way to 3x + 4y − 10 = 0"""
    ax.axline((2, 1), (6, -2), color="black")
    for point in np.array([[5, 5], [1, 4], [0, 0]]):
        foot = student.closest_point_on_line(3, 4, -10, point, shape=(2,))
        distance = student.distance_to_line(3, 4, -10, point)
        ax.plot(
            *np.transpose([point, foot]), "o--", markevery=[0], label=f"distance {distance:.3g}"
        )
    _finish(ax)


PANELS = [combination, turning, projection, nearest]
