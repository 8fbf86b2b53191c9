"""One call for each point and each bar."""

import numpy as np


def plot_mean(ax, x):
    for index, value in enumerate(x):
        ax.plot(index, value, "o")
    ax.axhline(sum(x) / len(x))


def plot_density(ax, samples, pdf, bins):
    heights, edges = np.histogram(samples, bins, density=True)
    for height, left, right in zip(heights, edges, edges[1:]):
        ax.bar(left, height, width=right - left, align="edge")
    grid = np.linspace(edges[0], edges[-1], 50)
    ax.plot(grid, pdf(grid))


def plot_fit(ax, x, y, w, b):
    for across, up in zip(x, y):
        ax.scatter(across, up)
    ax.axline((0, b), slope=w)
    ax.set(xlabel="x", ylabel="y")
