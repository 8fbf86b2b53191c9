"""Inputs for the drawing tests, and what each drawing must hold.

A drawing takes far longer than a calculation, so these tests use few examples.
"""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from autograder.testing import Canvas, formula, numbers, student

few = settings(max_examples=3)


def drawing(name, *args, **kwargs):
    ax = Canvas()
    if kwargs:
        getattr(student, name)(ax=ax, **kwargs)
    else:
        getattr(student, name)(ax, *args)
    return ax


def bump(centre, width):
    """A smooth density with a single peak."""
    return formula("1 / (np.pi * s * (1 + ((x - m) / s) ** 2))", m=centre, s=width)


def check_series(ax, x):
    ax.expect_series(np.arange(len(x)), x, what="x against its index")


def check_level(ax, x):
    ax.expect_line(0, np.mean(x), 0, len(x) - 1, what="a horizontal line at the mean")


def check_histogram(ax, samples, bins):
    heights, edges = np.histogram(samples, bins, density=True)
    ax.expect_bars(edges, heights, what="bars with a total area of 1")


def check_density(ax, samples, pdf):
    ax.expect_curve(pdf, samples.min(), samples.max(), what="the curve of pdf")


def check_fit(ax, x, y, w, b):
    ax.expect_points(x, y)
    ax.expect_line(w, b, x.min(), x.max(), what="the line of height w * x + b")


def check_classes(ax, X, y):
    for label in (-1, 1):
        ax.expect_points(*X[y == label].T, alone=True, what=f"class {label:+d}")


def check_boundary(ax, X, slope, intercept):
    ax.expect_line(slope, intercept, X[:, 0].min(), X[:, 0].max(), what="the boundary")


def distinct(size, low=-10, high=10):
    return st.lists(numbers(low, high), min_size=size, max_size=size, unique=True).map(np.array)


@st.composite
def histograms(draw):
    """(samples, pdf, bins), with no sample near an inner edge and no wide gap between samples."""
    counts = draw(st.lists(st.integers(4, 8), min_size=2, max_size=5))
    low, width, bins = draw(st.integers(-10, 10)), draw(st.sampled_from([2, 0.5, 3])), len(counts)
    inside = [i + (k + 0.5) / count for i, count in enumerate(counts) for k in range(count)]
    samples = (low + width * np.array([*inside[::2], bins, 0, *inside[1::2]])).round(2)
    return samples, bump(low + width, width * bins / 2), bins


@st.composite
def fits(draw):
    """(x, y, w, b)"""
    size = draw(st.integers(2, 6))
    return draw(distinct(size)), draw(distinct(size)), draw(numbers()), draw(numbers())


@st.composite
def boundaries(draw):
    """(X, y, slope, intercept). Points lie above and below all of the line, as `contour` needs."""
    size = draw(st.integers(2, 5))
    slope, intercept = draw(st.integers(-6, 6)) / 4, draw(st.integers(-4, 4)) / 2
    X = np.column_stack([draw(distinct(size + 2, -3, 3)), [7, -7, *draw(distinct(size, -5, 5))]])
    others = draw(st.lists(st.sampled_from([-1, 1]), min_size=size, max_size=size))
    return X, np.array([1, -1, *others]), slope, intercept


def weights(slope, intercept, scale):
    """One (w, b) whose boundary is this line."""
    return scale * np.array([-slope, 1]) + 0.0, -scale * intercept + 0.0
