"""Slopes, the choice of step, areas and gradients."""

import numpy as np

from autograder.study.pictures import Axes, Student


def _parabola(x: float) -> float:
    return 2 * x**2


def secants(ax: Axes, student: Student) -> None:
    """Secants of 2x² close on the tangent at 1"""
    x = np.linspace(0, 4.3, 100)
    ax.plot(x, _parabola(x), color="black")
    for b in (4, 3, 2):
        slope = student.rate_of_change(_parabola, 1, b)
        (line,) = ax.plot(x, 2 + slope * (x - 1), linewidth=1, label=f"to {b}: slope {slope:.3g}")
        ax.plot([1, b], [2, _parabola(b)], "o", color=line.get_color())
    slope = student.forward_difference(_parabola, 1.0, 1e-6)
    ax.plot(x, 2 + slope * (x - 1), "--", label=f"tangent: slope {slope:.3g}")
    ax.set(xlabel="x", ylabel="f(x)", ylim=(-4, 38))
    ax.legend(loc="upper left")


def step_size(ax: Axes, student: Student) -> None:
    """A smaller step helps, until rounding takes over"""
    steps = np.geomspace(1e-13, 1, 40)
    for name, line in [("forward_difference", "-"), ("central_difference", "--")]:
        slopes = np.array([getattr(student, name)(np.exp, 1.0, h) for h in steps])
        ax.loglog(steps, np.abs(slopes - np.e), line, label=name.replace("_", " "))
    ax.set(xlabel="step h", ylabel="error in the slope of exp at 1")
    ax.legend(loc="upper left")


def trapezoids(ax: Axes, student: Student) -> None:
    """Trapezoids under sin x, whose area is 2"""
    x = np.linspace(0, np.pi, 100)
    ax.plot(x, np.sin(x), color="black")
    for n, colour in [(6, "navajowhite"), (3, "lightblue")]:
        area = student.trapezoid(np.sin, 0, np.pi, n)
        knots = np.linspace(0, np.pi, n + 1)
        label = f"n = {n}: {area:.3f}"
        ax.fill_between(knots, np.sin(knots), color=colour, label=label)
        ax.vlines(knots, 0, np.sin(knots), color="0.5", linewidth=0.7)
    ax.set(xlabel="x", ylabel="sin x", ylim=(0, 1.25))
    ax.legend(ncols=2, loc="upper center")


def gradients(ax: Axes, student: Student) -> None:
    """Gradients of x² + 2y² point straight uphill"""

    def bowl(point: np.ndarray) -> float:
        return point[0] ** 2 + 2 * point[1] ** 2

    grid = np.array(np.meshgrid(np.linspace(-3.3, 3.3, 60), np.linspace(-2.3, 2.3, 60)))
    lines = ax.contour(*grid, bowl(grid), [1, 3, 6, 10], colors="0.6", linewidths=1)
    ax.clabel(lines, manual=[(0.95 * h**0.5, 0.2 * h**0.5) for h in lines.levels])
    turn = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    points = np.column_stack([3**0.5 * np.cos(turn), 1.5**0.5 * np.sin(turn)])
    arrows = np.array([student.gradient(bowl, point, shape=(2,)) for point in points])
    ax.quiver(*points.T, *arrows.T, color="C0", angles="xy", scale_units="xy", scale=6)
    ax.set(xlabel="x", ylabel="y", aspect="equal")


PANELS = [secants, step_size, trapezoids, gradients]
