import numpy as np
from hypothesis import given

from autograder.testing import vectors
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


class TestPlotMean:
    x = np.array([2.0, 10.0, 3.0, 6.0, 4.0, 6.0, 10.0])

    def test_series(self):
        """The series is drawn against its index"""
        check_series(drawing("plot_mean", self.x), self.x)

    def test_level(self):
        """There is a horizontal line at the mean"""
        check_level(drawing("plot_mean", self.x), self.x)

    @few
    @given(vectors(min_size=2, max_size=5, dtype=float))
    def test_any_series(self, x):
        """Any series gets both"""
        ax = drawing("plot_mean", x)
        check_series(ax, x)
        check_level(ax, x)


class TestPlotDensity:
    samples = np.array([2.5, 0.0, 4.5, 1.0, 6.0, 3.5, 1.5, 3.0])
    pdf = bump(3, 2)

    def test_histogram(self):
        """Eight samples in three bars, with a total area of 1"""
        ax = drawing("plot_density", self.samples, self.pdf, 3)
        ax.expect_bars([0, 2, 4, 6], [3 / 16, 3 / 16, 2 / 16], what="bars with a total area of 1")

    def test_curve(self):
        """The curve of pdf runs across the samples"""
        check_density(drawing("plot_density", self.samples, self.pdf, 3), self.samples, self.pdf)

    @few
    @given(histograms())
    def test_any_samples(self, case):
        """Any samples get both"""
        samples, pdf, bins = case
        ax = drawing("plot_density", samples, pdf, bins)
        check_histogram(ax, samples, bins)
        check_density(ax, samples, pdf)


class TestPlotFit:
    areas = np.array([40.0, 70.0, 80.0, 100.0, 115.0, 120.0])
    prices = np.array([275.0, 500.0, 470.0, 650.0, 690.0, 750.0])

    def test_worked(self):
        """Six flats, and the guess 5.9 * area + 40"""
        case = self.areas, self.prices, 5.9, 40.0
        check_fit(drawing("plot_fit", *case), *case)

    def test_labels(self):
        """Both axes have a label"""
        drawing("plot_fit", self.areas, self.prices, 5.9, 40.0).expect_labels()

    @few
    @given(fits())
    def test_any_data(self, case):
        """Any points and line are drawn"""
        check_fit(drawing("plot_fit", *case), *case)


class TestPlotBoundary:
    X = np.array([[0.0, 0.5], [4.0, 3.0], [1.0, -1.0], [2.0, 2.5], [3.0, 4.0]])
    y = np.array([-1, 1, -1, 1, 1])
    w = np.array([1.0, 2.0])

    def test_classes(self):
        """Each class is a series of points"""
        check_classes(drawing("plot_boundary", self.X, self.y, self.w, -5.0), self.X, self.y)

    def test_line(self):
        """The line x0 + 2 * x1 - 5 = 0 falls from (0, 2.5) to (4, 0.5)"""
        check_boundary(drawing("plot_boundary", self.X, self.y, self.w, -5.0), self.X, -0.5, 2.5)

    @few
    @given(boundaries())
    def test_any_line(self, case):
        """Any boundary is drawn"""
        X, y, slope, intercept = case
        ax = drawing("plot_boundary", X, y, *weights(slope, intercept, 2))
        check_boundary(ax, X, slope, intercept)
