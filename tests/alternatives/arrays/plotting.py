"""Model-written correct answers to the plotting exercises, with whole-array NumPy."""

import numpy as np


def plot_mean(ax, x):
    ax.scatter(np.arange(x.size), x)
    ax.hlines(x.mean(), -0.5, x.size - 0.5, linestyles="dotted")


def plot_density(ax, samples, pdf, bins):
    margin = 0.1 * np.ptp(samples)
    grid = np.linspace(samples.min() - margin, samples.max() + margin, 400)
    ax.plot(grid, pdf(grid), zorder=3)
    ax.stairs(*np.histogram(samples, bins, density=True), fill=True, alpha=0.4)


def plot_fit(ax, x, y, w, b):
    ax.axline((0, b), slope=w)
    ax.scatter(x, y, c=y - (w * x + b), marker="x")
    ax.set(xlabel="$x$", ylabel="$y$", title="Fit")


def plot_boundary(ax, X, y, w, b):
    foot = -b * w / (w @ w)
    ax.axline(tuple(foot), tuple(foot + np.array([w[1], -w[0]])))
    for label, marker in zip(np.unique(y), "v^", strict=True):
        ax.plot(*X[y == label].T, linestyle="none", marker=marker)
    ax.set_aspect("equal")
