"""Eigenvectors, principal axes, and what is lost by keeping a few."""

import numpy as np

from autograder.study.pictures import Axes, Student

X = np.random.default_rng(2).normal(size=(60, 2)) @ [[1.7, 0.9], [-0.3, 0.55]] + [3, 2]


def _cloud(ax: Axes) -> None:
    ax.scatter(*X.T, s=10, color="0.6")
    ax.set(xlabel="feature 0", ylabel="feature 1")
    ax.set_aspect("equal", "datalim")


def eigenvectors(ax: Axes, student: Student) -> None:
    """Eigenvectors are stretched but not turned"""
    # No eigenvector is perpendicular to a start that the exercise allows, such as all ones.
    A = np.array([[2.6, 0.8], [0.8, 1.4]])
    values, vectors = student.top_eigenpairs(A, 2, shape=[(2,), (2, 2)])
    turn = np.linspace(0, 2 * np.pi, 100)
    circle = np.array([np.cos(turn), np.sin(turn)])
    ax.plot(*circle, "k:", linewidth=1, label="unit circle")
    ax.plot(*A @ circle, color="black", linewidth=1, label="its image")
    for value, vector in zip(values, vectors.T):
        ax.plot(*np.outer(value * vector, [-1, 1]), linewidth=2, label=f"λ = {value:.3g}")
    ax.set(xlabel="x", ylabel="y", aspect="equal", xlim=(-3.1, 4.6), ylim=(-2.6, 2.6))
    ax.legend(loc="lower right")


def principal_axes(ax: Axes, student: Student) -> None:
    """Principal axes, out to 2 standard deviations"""
    mean, components, variances = student.fit_pca(X, 2, shape=[(2,), (2, 2), (2,)])
    _cloud(ax)
    for component, variance in zip(components, variances):
        ends = mean + np.outer([-2, 2], variance**0.5 * component)
        ax.plot(*ends.T, linewidth=2.5, label=f"variance {variance:.2f}")
    ax.legend(loc="upper left")


def reconstruction(ax: Axes, student: Student) -> None:
    """One number for each point, and back"""
    mean, components, _ = student.fit_pca(X, 1, shape=[(2,), (1, 2), (1,)])
    Z = student.pca_transform(X, mean, components, shape=(len(X), 1))
    rebuilt = student.pca_reconstruct(Z, mean, components, shape=X.shape)
    _cloud(ax)
    lost = ax.plot(*np.transpose([X, rebuilt], (2, 0, 1)), color="C3", linewidth=0.6)
    lost[0].set_label("what is lost")
    ax.scatter(*rebuilt.T, s=10, zorder=3, label="reconstructed")
    ax.legend(loc="upper left")


def compression(ax: Axes, student: Student) -> None:
    """An image at low rank"""
    row, column = np.mgrid[:32, :32]
    radius = np.hypot(row - 15, column - 16)
    image = 1.0 * ((radius > 8) & (radius < 13)) + 0.7 * (abs(row + column - 30) < 3)
    ax.set_axis_off()
    for place, k in enumerate([1, 3, 8, None]):
        pixels = student.low_rank(image, k, shape=image.shape) if k else image
        left, top = 42 * (place % 2), -40 * (place // 2)
        ax.imshow(pixels, cmap="Blues", vmin=0, vmax=1.7, extent=(left, left + 32, top - 32, top))
        ax.text(left + 16, top - 33, f"rank {k}" if k else "original", ha="center", va="top")
    ax.set(xlim=(-16, 90), ylim=(-78, 1))


PANELS = [eigenvectors, principal_axes, reconstruction, compression]
