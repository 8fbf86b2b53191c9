"""Each exercise draws one panel; this adds only the labels that it leaves out."""

import numpy as np

from autograder.study.pictures import Axes, Student


def _label(ax: Axes, across: str, up: str) -> None:
    ax.set(xlabel=ax.get_xlabel() or across, ylabel=ax.get_ylabel() or up)
    if ax.get_legend_handles_labels()[0]:
        ax.legend()
    ax.get_tightbbox()  # a label that cannot be typeset fails here, and spoils only its panel


def series(ax: Axes, student: Student) -> None:
    """A series and its mean"""
    student.plot_mean(ax, np.array([2, 10, 3, 6, 4, 6, 10]), shape=None)
    _label(ax, "index", "value")


def density(ax: Axes, student: Student) -> None:
    """A histogram under its density"""
    waits = np.random.default_rng(1).gamma(2, 1, 1000)
    student.plot_density(ax, waits, lambda x: x * np.exp(-x), 25, shape=None)
    _label(ax, "x", "density")


def fit(ax: Axes, student: Student) -> None:
    """Points and a fitted line"""
    area, price = np.array([[40, 70, 80, 100, 115, 120], [275, 500, 470, 650, 690, 750]])
    student.plot_fit(ax, area, price, 5.6975, 57.2979, shape=None)
    _label(ax, "", "")


def boundary(ax: Axes, student: Student) -> None:
    """Two classes and a boundary"""
    y = np.repeat([-1, 1], 25)
    X = np.random.default_rng(3).normal([2, 1] + np.outer(y, [0.6, 1.2]), 0.6)
    student.plot_boundary(ax, X, y, np.array([1, 2]), -4, shape=None)
    _label(ax, "x0", "x1")


PANELS = [series, density, fit, boundary]
