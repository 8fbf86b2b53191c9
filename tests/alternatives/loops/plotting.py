"""Model-written correct answers to the plotting exercises, with plain loops."""

import numpy as np

from .descriptive import mean


def plot_mean(ax, x):
    level = mean(x)
    ax.plot([0, len(x) - 1], [level, level], "r--", label="mean")
    ax.plot(list(x), "o-", label="values")
    ax.legend()


def plot_density(ax, samples, pdf, bins):
    low, high = min(samples), max(samples)
    width = (high - low) / bins
    counts = [0] * bins
    for sample in samples:
        counts[min(int((sample - low) / width), bins - 1)] += 1
    for i in range(bins):
        ax.bar(low + (i + 0.5) * width, counts[i] / (len(samples) * width), width, color="grey")
    positions = [low + (high - low) * i / 49 for i in range(50)]
    ax.plot(positions, pdf(np.array(positions)))


def plot_fit(ax, x, y, w, b):
    for i in range(len(x)):
        ax.plot(x[i], y[i], "bo")
    ordered = sorted(x)
    ax.plot(ordered, [w * value + b for value in ordered])
    ax.set_xlabel("x")
    ax.set_ylabel("y")


def plot_boundary(ax, X, y, w, b):
    for label in (1, -1):
        rows = [X[i] for i in range(len(y)) if y[i] == label]
        ax.scatter([row[0] for row in rows], [row[1] for row in rows], label=str(label))
    across = [row[0] for row in X]
    ends = [max(across) + 1, min(across) - 1]
    ax.plot(ends, [-(w[0] * end + b) / w[1] for end in ends], "k")
    ax.grid(True)
    ax.legend()
