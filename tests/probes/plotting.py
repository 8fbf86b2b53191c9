"""Each probe describes the first part of a drawing that is wrong, however it was drawn."""

import numpy as np

from autograder.testing import close
from tests.support.plotting import bump, drawing


def blank(ax):
    return None if ax.curves or ax.endless or ax.points or ax.bars else "nothing"


def in_order(series):
    """The distinct points of these series, from left to right."""
    return np.unique(np.vstack([np.empty((0, 2)), *series]), axis=0).tolist()


def straight(xy):
    """(slope, intercept) if the line is straight, "upright" if it has none, or else None."""
    x, y = xy.T
    if np.ptp(x) == 0:
        return "upright"
    slope, intercept = np.polyfit(x, y, 1)
    return (float(slope), float(intercept)) if close(slope * x + intercept, y) else None


def line_fault(ax, slope, intercept, x):
    if ax.has_line(slope, intercept, min(x), max(x)):
        return None
    lines = [line for xy in ax.curves + ax.endless if (line := straight(xy))]
    return "line", lines[:1]


def points_fault(ax, groups, alone=False):
    if all(ax.has_points(*group.T, alone) for group in groups):
        return None
    if all(any(in_order([xy]) == in_order([group]) for xy in ax.curves) for group in groups):
        return "joined"
    return "points", sorted(in_order([xy]) for xy in ax.points)


def mean(x):
    ax, index = drawing("plot_mean", x), np.arange(len(x))
    if not ax.has_series(index, x):
        series = [xy for xy in ax.curves + ax.points if len(xy) > 1 and not straight(xy)]
        return blank(ax) or ("series", in_order(series))
    return line_fault(ax, 0, x.mean(), index) or "right"


def density(samples, pdf, bins):
    ax, low, high = drawing("plot_density", samples, pdf, bins), samples.min(), samples.max()
    heights, edges = np.histogram(samples, bins, density=True)
    if not ax.has_bars(edges, heights):
        return blank(ax) or ("bars", [bars.tolist() for bars in ax.bars[:1]])
    if ax.has_curve(pdf, low, high):
        return "right"
    if not ax.curves:
        return "no curve", len(ax.points)
    x, y = max(ax.curves, key=len).T
    if not close(y, pdf(x)):
        return "against the index" if close(x, np.arange(len(x))) else "another curve"
    if (np.diff(x) < 0).any():
        return "zigzag"
    return "coarse" if x.min() <= low and x.max() >= high else "short"


def fit(x, y, w, b):
    ax = drawing("plot_fit", x, y, w, b)
    fault = blank(ax) or points_fault(ax, [np.column_stack([x, y])]) or line_fault(ax, w, b, x)
    return fault or ("right" if all(ax.labels) else "unlabelled")


def boundary(X, y, w, b, slope, intercept):
    ax = drawing("plot_boundary", X, y, w, b)
    fault = blank(ax) or points_fault(ax, [X[y == -1], X[y == 1]], alone=True)
    return fault or line_fault(ax, slope, intercept, X[:, 0]) or "right"


SAMPLES = 20 + 9 * (np.arange(41) * 17 % 41 / 40) ** 1.5
X = np.array([[13.5, 4.0], [11.0, -6.0], [19.0, 6.5], [16.0, -3.5], [14.5, -1.0]])

PROBES = {
    "plot_mean": [
        lambda: mean(np.array([12.5, 20.0, 13.0, 16.5, 11.0])),
        lambda: mean(np.array([7, 2, 9, 3])),
    ],
    "plot_density": [lambda: density(SAMPLES, bump(24.5, 1.25), 3)],
    "plot_fit": [
        lambda: fit(np.array([14.0, 11.5, 19.0, 16.5]), np.array([3.0, 8.5, 1.0, 6.0]), 1.5, -4.0)
    ],
    "plot_boundary": [
        lambda: boundary(X, np.array([1, -1, 1, 1, -1]), np.array([-3.0, 4.0]), 42.0, 0.75, -10.5)
    ],
}
