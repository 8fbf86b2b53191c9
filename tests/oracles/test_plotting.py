"""The solutions' drawings, read straight from Matplotlib rather than through the grader."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats
from sklearn.linear_model import LinearRegression, LogisticRegression

from solutions import plotting


@pytest.fixture
def ax():
    return Figure().subplots()


def test_plot_mean(ax):
    plotting.plot_mean(ax, np.array([2, 10, 3]))
    series, level = ax.lines
    assert series.get_xydata().tolist() == [[0, 2], [1, 10], [2, 3]]
    assert list(level.get_ydata()) == [5, 5]


def test_plot_density(ax):
    samples = np.random.default_rng(0).normal(size=500)
    plotting.plot_density(ax, samples, stats.norm.pdf, 12)
    assert len(ax.patches) == 12
    assert sum(bar.get_width() * bar.get_height() for bar in ax.patches) == pytest.approx(1)
    x, y = ax.lines[0].get_data()
    assert np.trapezoid(y, x) == pytest.approx(np.ptp(stats.norm.cdf(samples)), abs=1e-4)


def test_plot_fit(ax):
    x, y = np.random.default_rng(0).normal(size=(2, 20))
    model = LinearRegression().fit(x[:, None], y)
    plotting.plot_fit(ax, x, y, model.coef_[0], model.intercept_)
    ends, heights = ax.lines[0].get_data()
    assert list(ends) == [x.min(), x.max()]
    assert heights == pytest.approx(model.predict(ends[:, None]))


def test_plot_boundary(ax):
    X = np.random.default_rng(0).normal(size=(40, 2))
    y = np.where(X @ [1, -2] > 0.5, 1, -1)
    model = LogisticRegression().fit(X, y)
    plotting.plot_boundary(ax, X, y, model.coef_[0], model.intercept_[0])
    assert model.predict_proba(ax.lines[0].get_xydata()) == pytest.approx(np.full((2, 2), 0.5))
    assert [len(c.get_offsets()) for c in ax.collections] == [sum(y == -1), sum(y == 1)]
