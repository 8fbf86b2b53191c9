"""Two ways down a valley, the cost of conditioning, a line search, and the lasso's weights."""

import numpy as np

from autograder.study.pictures import Axes, Student


def valley(ax: Axes, student: Student) -> None:
    """Descent zigzags where Newton goes straight"""
    H, start = np.array([[5.0, 4.0], [4.0, 5.0]]), np.array([-2.2, 1.0])
    _, rate, _ = student.best_rate(H, shape=[(), (), ()])
    path = np.array([np.linalg.matrix_power(np.eye(2) - rate * H, k) @ start for k in range(13)])
    end = student.newton(lambda x: H @ x, lambda x: H, start, 1, shape=(2,))
    grid = np.stack(np.meshgrid(np.linspace(-2.6, 1.6, 50), np.linspace(-1, 2.4, 50)), axis=-1)
    ax.contour(*grid.T, np.sum(grid @ H * grid, axis=-1).T, [0.3, 1.5, 4, 8, 14], colors="0.8")
    ax.plot(*path.T, "o-", markersize=3, label="12 steps at your best rate")
    ax.plot(*np.transpose([start, end]), "s--", label="1 Newton step")
    ax.set_aspect("equal")
    ax.legend(loc="lower left")


def conditioning(ax: Axes, student: Student) -> None:
    """A narrower valley takes more steps"""
    steps = np.arange(101)
    for steepest, style in [(3, "-"), (10, "--"), (100, ":")]:
        H = student.hessian(
            lambda x, k=steepest: x[0] ** 2 + k * x[1] ** 2, np.ones(2), shape=(2, 2)
        )
        condition, _, factor = student.best_rate(H, shape=[(), (), ()])
        ax.semilogy(steps, factor**steps, style, label=f"condition number {condition:.0f}")
    ax.set(xlabel="steps", ylabel="share of the distance that is left", ylim=(1e-13, 2))
    ax.legend(loc="lower right")


def search(ax: Axes, student: Student) -> None:
    """The first step that falls far enough"""
    x, d, ts = np.array([1.0]), np.array([-3.0]), np.linspace(0, 1, 80)
    t = student.line_search(lambda x: x[0] ** 2, x, 2 * x, d, 0.3, 0.7)
    tries = 0.7 ** np.arange(8)
    ax.plot(ts, (1 - 3 * ts) ** 2, "black", label="f along the line")
    ax.plot(ts, 1 - 6 * ts, ":", color="0.4", label="promised")
    ax.plot(ts, 1 - 0.3 * 6 * ts, "--", label="demanded")
    ax.plot(tries[tries > t * 1.01], (1 - 3 * tries[tries > t * 1.01]) ** 2, "C3x")
    ax.plot(t, (1 - 3 * t) ** 2, "C1o", label="your step")
    ax.set(xlabel="t", ylim=(-1, 4.3))
    ax.legend(loc="upper left")


def weights(ax: Axes, student: Student) -> None:
    """The lasso drops the weights one by one"""
    rng = np.random.default_rng(0)
    X, penalties = rng.normal(size=(40, 5)), np.linspace(0, 4.2, 29)
    y = X @ [3, -2, 1, 0, 0] + rng.normal(size=40)
    found = [student.lasso(X, y, lam, 0.2, 30, shape=(5,)) for lam in penalties]
    ax.plot(penalties, found)
    ax.set(xlabel="penalty λ", ylabel="weight")


PANELS = [valley, conditioning, search, weights]
