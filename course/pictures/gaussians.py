"""Draws and a conditional, a Gaussian process, a mixture that EM fits, and a diffusion."""

import numpy as np

from autograder.study.pictures import Axes, Student


def _outline(ax: Axes, student: Student, mean: np.ndarray, S: np.ndarray, **style: object) -> None:
    """Draw the ellipse that is two standard deviations out."""
    turns = np.linspace(0, 2 * np.pi, 60)
    circle = 2 * np.array([np.cos(turns), np.sin(turns)])
    ax.plot(*(student.cholesky(S, shape=(2, 2)) @ circle + mean[:, None]), **style)


def cloud(ax: Axes, student: Student) -> None:
    """Knowing one coordinate narrows the other"""
    mean, S = np.array([1.0, 2.0]), np.array([[4.0, 2.4], [2.4, 2.0]])
    X = student.sample_gaussian(mean, S, 250, np.random.default_rng(0), shape=(250, 2))
    ax.scatter(*X.T, s=5, color="0.6")
    _outline(ax, student, mean, S, color="C0")
    for value in (-2.0, 1.0, 4.0):
        middle, V = student.condition(
            mean, S, np.array([0]), np.array([value]), shape=[(1,), (1, 1)]
        )
        ax.errorbar(value, middle, 2 * np.sqrt(abs(V[0])), fmt="C1o", capsize=4)
    ax.set(xlabel="known coordinate", ylabel="other coordinate")


def process(ax: Axes, student: Student) -> None:
    """A Gaussian process is unsure between readings"""
    x, queries = np.array([-3.5, -3.0, -2.2, -1.5, 1.5, 2.2]), np.linspace(-5, 6, 80)
    means, variances = student.gp_posterior(x, np.sin(x), queries, 1, 0.1, shape=[(80,), (80,)])
    band = 2 * np.sqrt(abs(variances))
    ax.fill_between(queries, means - band, means + band, alpha=0.2, label="± 2 standard deviations")
    ax.plot(queries, means)
    ax.plot(x, np.sin(x), "ko", markersize=4)
    ax.set(xlabel="x", ylabel="f(x)", ylim=(-3, 2.5))
    ax.legend(loc="lower left")


def mixture(ax: Axes, student: Student) -> None:
    """EM finds two overlapping clouds"""
    first, second = np.random.default_rng(1).normal(size=(2, 70, 2))
    X = np.vstack([first @ [[1.3, 0.9], [0, 0.35]], second @ [[0.5, -0.6], [0, 0.5]] + [2.5, -0.5]])
    ax.scatter(*X.T, s=6, color="0.6")
    start = state = (
        np.full(2, 0.5),
        np.array([[-1.0, 1.0], [2.0, 1.0]]),
        np.array([np.eye(2)] * 2) / 4,
    )
    for _ in range(25):
        state = student.em_step(X, *state, shape=[(2,), (2, 2), (2, 2, 2)])
    for (_, means, covariances), style, name in [(start, ":", "start"), (state, "-", "25 steps")]:
        for k, label in enumerate([name, None]):
            _outline(ax, student, means[k], covariances[k], color=f"C{k}", ls=style, label=label)
    ax.legend(loc="lower right")


def diffusion(ax: Axes, student: Student) -> None:
    """Diffusion forgets, and the way back remembers"""
    betas, rng = np.linspace(0.02, 0.3, 25), np.random.default_rng(2)
    x0 = np.repeat([-3.0, 3.0], 20)
    for t in range(26):
        xt = student.diffuse(x0, betas, t, rng.normal(size=40), shape=(40,))
        ax.scatter(np.full(40, t), xt, s=4, c=np.where(x0 < 0, "C0", "C1"), alpha=0.5)
    path = [np.array([2.0, -2.0])]
    for t in range(25, 0, -1):
        path.append(student.denoise_mean(np.array([-3.0, 3.0]), path[-1], betas, t, shape=(2,)))
    ax.plot(range(25, -1, -1), path, "black")[0].set_label("means on the way back")
    ax.set(xlabel="steps t", ylabel="x")
    ax.legend(loc="lower right")


PANELS = [cloud, process, mixture, diffusion]
