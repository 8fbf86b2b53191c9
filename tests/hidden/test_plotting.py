import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import varied, vectors
from tests.support.plotting import (
    boundaries,
    bump,
    check_boundary,
    check_classes,
    check_density,
    check_fit,
    check_histogram,
    check_level,
    check_series,
    drawing,
    few,
    fits,
    histograms,
    weights,
)


def check_mean(ax, x):
    check_series(ax, x)
    check_level(ax, x)


def check_both(ax, samples, pdf, bins):
    check_histogram(ax, samples, bins)
    check_density(ax, samples, pdf)


class TestPlotMean:
    @varied
    @few
    @given(vectors(min_size=2, max_size=12, dtype=float))
    @example(np.sin(np.arange(150) / 3) * 40 - 7)
    def test_generated(self, x):
        """Generated series"""
        check_mean(drawing("plot_mean", x), x)

    def test_integers(self):
        """Integer series, and arguments given by name"""
        for x in (np.array([4, -3, 9, 1, 1]), np.array([5, 2])):
            check_mean(drawing("plot_mean", x=x), x)


class TestPlotDensity:
    @varied
    @few
    @given(histograms())
    @example((30 + 20 * np.linspace(1, 0, 38) ** 1.1, bump(37, 2.5), 2))
    def test_generated(self, case):
        """Generated samples"""
        check_both(drawing("plot_density", *case), *case)

    def test_integers(self):
        """Integer samples, bars that are empty, and arguments given by name"""
        samples, pdf = np.array([-3, -8, 2, -7, 5, -1, -7, 3, -5, 0, 4, -3]), bump(-2, 6)
        ax = drawing("plot_density", samples=samples, pdf=pdf, bins=15)
        check_both(ax, samples, pdf, 15)

    def test_one_bar(self):
        """A single bar"""
        case = np.array([0.75, 0.25, 1.75, 1.0, 0.5, 1.25, 1.5]), bump(1, 0.75), 1
        check_both(drawing("plot_density", *case), *case)


class TestPlotFit:
    @varied
    @few
    @given(fits())
    @example((np.array([3.5, -4.0, 9.25, 0.5]), np.array([1.0, 6.5, -2.0, 3.0]), -0.75, 2.5))
    def test_generated(self, case):
        """Generated points and lines"""
        check_fit(drawing("plot_fit", *case), *case)

    def test_integers(self):
        """Integer data, and arguments given by name"""
        x, y = np.array([-5, -9, -2, -5]), np.array([3, 1, 8, 4])
        for w, b in [(0.5, 0.25), (0, 3)]:
            ax = drawing("plot_fit", x=x, y=y, w=w, b=b)
            check_fit(ax, x, y, w, b)
            ax.expect_labels()


class TestPlotBoundary:
    X = np.array([[9, -4], [2, 5], [13, 1], [5, -3], [7, 6]])

    @varied
    @few
    @given(boundaries(), st.sampled_from([1.5, -2.0, 0.25]))
    @example(
        (np.array([[-7.5, 3.0], [6.5, -2.5], [0.5, 0.25]]), np.array([-1, 1, -1]), 0.25, 0.5), -3.0
    )
    def test_generated(self, case, scale):
        """Generated points and boundaries"""
        X, y, slope, intercept = case
        ax = drawing("plot_boundary", X, y, *weights(slope, intercept, scale))
        check_classes(ax, X, y)
        check_boundary(ax, X, slope, intercept)

    def test_integers(self):
        """Integer data, and arguments given by name"""
        y = np.array([1, 1, -1, 1, -1])
        ax = drawing("plot_boundary", X=self.X, y=y, w=np.array([1, -3]), b=-4)
        check_classes(ax, self.X, y)
        check_boundary(ax, self.X, 1 / 3, -4 / 3)

    def test_level(self):
        """A horizontal boundary"""
        y = np.array([-1, 1, 1, -1, 1])
        ax = drawing("plot_boundary", self.X.astype(float), y, np.array([0.0, 2.0]), -1.0)
        check_classes(ax, self.X, y)
        check_boundary(ax, self.X, 0, 0.5)
