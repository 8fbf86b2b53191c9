"""A fitted line, the way down its loss, and too much freedom."""

import numpy as np

from autograder.study.pictures import Axes, Student

AREA = np.array([40, 70, 80, 100, 115, 120])
PRICE = np.array([275, 500, 470, 650, 690, 750])
# Near zero, descent needs few steps and the bowl is easy to see.
X, Y = AREA / 40 - 1.5, PRICE / 100


def _loss(student: Student, x: np.ndarray, y: np.ndarray, w: float, b: float) -> float:
    return student.mse(y, student.predict_line(x, w, b, shape=x.shape))


def houses(ax: Axes, student: Student) -> None:
    """The line of least squared error"""
    best = student.fit_line(AREA, PRICE, shape=[(), ()])
    ax.plot(AREA, PRICE, "ko", zorder=3)
    for name, line, dashes in [("best", best, "-"), ("guess", (5.9, 40), "--")]:
        label = f"{name}: MSE {_loss(student, AREA, PRICE, *line):.2f}"
        ax.plot(AREA, student.predict_line(AREA, *line, shape=(6,)), dashes, label=label)
    fitted = student.predict_line(AREA, *best, shape=(6,))
    ax.vlines(AREA, PRICE, fitted, color="C3", label="errors")
    ax.set(xlabel="area (m²)", ylabel="price (thousand CHF)")
    ax.legend(loc="upper left")


def descent(ax: Axes, student: Student) -> None:
    """Descent on the loss surface (data rescaled)"""

    def slope(point: np.ndarray) -> np.ndarray:
        return np.array(student.mse_gradient(X, Y, *point, shape=[(), ()]))

    ws, bs = np.linspace(-1, 6, 36), np.linspace(-0.5, 7, 36)
    losses = [[_loss(student, X, Y, w, b) for w in ws] for b in bs]
    path = [np.zeros(2)]
    for _ in range(60):
        path.append(student.gradient_descent(slope, path[-1], 0.1, 1, shape=(2,)))
    lines = ax.contour(ws, bs, losses, [0.5, 2, 5, 10, 20], colors="0.6", linewidths=1)
    ax.clabel(lines, lines.levels[:-1])
    ax.plot(*np.transpose(path), "o-", markersize=3, label="60 steps from (0, 0)")
    ax.plot(*path[-1], "*", markersize=11, label="end")
    ax.set(xlabel="slope w", ylabel="intercept b")
    ax.legend(loc="lower right", framealpha=1)


def rates(ax: Axes, student: Student) -> None:
    """The learning rate: too small, right, too large"""
    steps = range(0, 31, 2)
    for rate, dashes in [(0.01, ":"), (0.2, "-"), (0.65, "--")]:
        lines = [student.fit_line_descent(X, Y, rate, n, shape=[(), ()]) for n in steps]
        losses = [_loss(student, X, Y, *line) for line in lines]
        ax.semilogy(steps, losses, dashes, label=f"rate {rate}")
    ax.set(xlabel="steps", ylabel="MSE (data rescaled)")
    ax.legend(loc="upper left")


def polynomials(ax: Axes, student: Student) -> None:
    """A higher degree also fits the noise"""
    x = np.array([-2.5, -1.6, -0.2, 1.2, 2.4])
    y = 0.5 * x**2 + 0.5 * x + [-0.6, 0.9, -0.8, 1.0, -0.6]
    grid = np.linspace(-2.9, 2.9, 100)
    ax.plot(x, y, "ko", zorder=3)
    for degree, dashes in [(1, ":"), (2, "-"), (4, "--")]:
        coefficients = student.fit_polynomial(x, y, degree, shape=(degree + 1,))
        ax.plot(grid, np.polyval(coefficients[::-1], grid), dashes, label=f"degree {degree}")
    ax.set(xlabel="x", ylabel="y", ylim=(-2, 6))
    ax.legend(loc="upper left")


PANELS = [houses, descent, rates, polynomials]
