"""Choosing a penalty, three ways down a valley, noisy steps, and a threshold's trade."""

import numpy as np

from autograder.study.pictures import Axes, Student

_rng = np.random.default_rng(5)
# Few rows for so many columns, of which only three matter.
X = _rng.normal(size=(30, 18))
Y = X[:, :3] @ [1.5, -1, 1] + _rng.normal(0, 1.5, 30)
LABELS = (_rng.random(200) < 0.3).astype(int)
POINTS = _rng.normal(size=(200, 2)) + np.outer(LABELS, [1.6, 1.0])


def penalty(ax: Axes, student: Student) -> None:
    """Cross-validation chooses the penalty"""
    lams = np.logspace(-3, 1.5, 19)
    fits = [student.fit_ridge(X, Y, lam, shape=[(18,), ()]) for lam in lams]
    ax.semilogx(lams, [np.var(X @ w + b - Y) for w, b in fits], "--", label="rows that were fitted")
    ax.semilogx(lams, [student.cross_validate(X, Y, lam, 5) for lam in lams], label="held-out rows")
    ax.set(xlabel="penalty λ", ylabel="mean squared error", ylim=(0, None))
    ax.legend(loc="best")


def valley(ax: Axes, student: Student) -> None:
    """Thirty steps down a narrow valley"""
    start, steepness = np.array([-9.0, 1.5]), np.array([1, 25])

    def grad(point: np.ndarray) -> np.ndarray:
        return steepness * np.asarray(point)

    def path(walk, *settings) -> np.ndarray:
        return np.transpose([walk(grad, start, *settings, n, shape=(2,)) for n in range(31)])

    ax.plot(*path(student.momentum_descent, 0.03, 0), "o-", markersize=3, label="plain")
    ax.plot(*path(student.momentum_descent, 0.03, 0.7), "s--", markersize=3, label="momentum")
    ax.plot(*path(student.adam, 0.4), "^:", markersize=3, label="Adam")
    across, up = np.meshgrid(np.linspace(-10, 3, 60), np.linspace(-2, 2.4, 60))
    ax.contour(across, up, across**2 + 25 * up**2, [2, 12, 40, 90], colors="0.8", zorder=0)
    ax.plot(0, 0, "k+", markersize=12)
    ax.set(xlabel="parameter 0", ylabel="parameter 1")
    ax.legend(loc="upper right", ncols=3, framealpha=1)


def batch_sizes(ax: Axes, student: Student) -> None:
    """Smaller batches: faster, but noisier"""
    for size, dashes in [(200, "--"), (20, "-"), (2, ":")]:
        rng, w, b, losses = np.random.default_rng(0), np.zeros(2), 0.0, []
        for _ in range(16):
            losses.append(student.logistic_loss(POINTS, LABELS, w, b, 0, shape=[(), (2,), ()])[0])
            batches = student.minibatches(200, size, rng, shape=(200 // size, size)).astype(int)
            w, b = student.sgd_epoch(POINTS, LABELS, w, b, 0.5, list(batches), shape=[(2,), ()])
        ax.plot(losses, dashes, label=f"batches of {size}")
    ax.set(xlabel="epochs", ylabel="loss on all the rows")
    ax.legend(loc="upper right")


def thresholds(ax: Axes, student: Student) -> None:
    """The threshold trades recall for precision"""
    w, b = student.fit_logistic(POINTS, LABELS, 0.001, 1, 100, shape=[(2,), ()])
    scores, cuts = POINTS @ w + b, np.linspace(-6, 4, 60)
    pairs = np.array([student.precision_recall(LABELS, scores, c, shape=[(), ()]) for c in cuts])
    ax.plot(cuts, pairs[:, 0], label="precision")
    ax.plot(cuts, pairs[:, 1], "--", label="recall")
    ax.set(xlabel="threshold on the score z", ylabel="share", ylim=(0, 1.05))
    ax.legend(loc="lower left")


PANELS = [penalty, valley, batch_sizes, thresholds]
