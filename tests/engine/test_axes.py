"""Drawings go through `contents` and into a Canvas, as they do when a submission is graded."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from autograder.sandbox.worker.axes import contents, new_axes
from autograder.sandbox.worker.wire import Codec
from autograder.testing import Canvas

X, Y = np.array([0.0, 1, 2, 3]), np.array([2.0, 5, 1, 4])
SAMPLES = np.array([0, 0.5, 1.5, 2.5, 3, 3.5, 7, 8])
EDGES, HEIGHTS = np.array([0.0, 2, 4, 6, 8]), np.array([3, 3, 0, 2]) / 16
GRID = np.meshgrid(np.linspace(-1, 4, 7), np.linspace(-5, 10, 9))


def drawn(draw):
    ax, canvas, codec = new_axes(), Canvas(), Codec()
    draw(ax)
    canvas.holds = codec.decode(codec.encode(contents(ax)))
    return canvas


@pytest.mark.parametrize(
    ("draw", "right"),
    [
        (lambda ax: ax.axhline(3), True),
        (lambda ax: (ax.axhline(3, 0, 3), ax.set_xlim(1, 2)), True),
        (lambda ax: ax.hlines(3, 0, 3), True),
        (lambda ax: ax.hlines(3, 0, 1, transform=ax.get_yaxis_transform()), True),
        (lambda ax: ax.plot([3] * 4), True),
        (lambda ax: ax.axline((9, 3), slope=0), True),
        (lambda ax: ax.axhline(3.001), False),
        (lambda ax: ax.axhline(3, 0.2, 0.6), False),
        (lambda ax: ax.axhline(3, visible=False), False),
        (lambda ax: ax.axvline(3), False),
        (lambda ax: ax.hlines(3, 0, 2.9), False),
        (lambda ax: ax.plot([3] * 4, "o"), False),
        (lambda ax: ax.plot([3, 3, np.nan, 3]), False),
    ],
)
def test_levels(draw, right):
    assert drawn(lambda ax: (ax.plot(X, Y), draw(ax))).has_line(0, 3, 0, 3) == right


@pytest.mark.parametrize(
    ("draw", "right"),
    [
        (lambda ax: ax.plot([5, -1], [11, -1]), True),
        (lambda ax: ax.plot(X[[1, 3, 0]], 2 * X[[1, 3, 0]] + 1), True),
        (lambda ax: [ax.plot([x, x + 1], [2 * x + 1, 2 * x + 3]) for x in range(3)], True),
        (lambda ax: ax.axline((0, 1), slope=2), True),
        (lambda ax: ax.axline((7, 15), (8, 17)), True),
        (lambda ax: ax.contour(*GRID, 2 * GRID[0] + 1 - GRID[1], levels=[-1, 0, 1]), True),
        (lambda ax: ax.contour(*GRID, 2 * GRID[0] + 1 - GRID[1], levels=[1]), False),
        (lambda ax: ax.axline((0, 1), slope=2.001), False),
        (lambda ax: ax.axline((0, 1), slope=np.inf), False),
        (lambda ax: ax.plot([0, 1, 3], [1, 4, 7]), False),
    ],
)
def test_sloping_lines(draw, right):
    assert drawn(draw).has_line(2, 1, 0, 3) == right


@pytest.mark.parametrize(
    ("draw", "marked", "alone", "series"),
    [
        (lambda ax: ax.scatter(X[::-1], Y[::-1], c=Y), True, True, True),
        (lambda ax: ax.plot(Y, "x"), True, True, True),
        (lambda ax: ax.plot(X, Y, marker="o", linewidth=0), True, True, True),
        (lambda ax: ax.errorbar(X, Y, 0.5, fmt="o"), True, True, True),
        (lambda ax: [ax.plot(x, y, marker="o") for x, y in zip(X, Y)], True, False, True),
        (lambda ax: ax.scatter([*X, 9, np.nan], [*Y, 9, 0]), True, False, True),
        (lambda ax: ax.plot(Y, "o-"), False, False, True),
        (lambda ax: ax.plot(X[[0, 2, 1, 3]], Y[[0, 2, 1, 3]]), False, False, False),
        (lambda ax: ax.plot(Y, linestyle=""), False, False, False),
        (lambda ax: ax.scatter(X[1:], Y[1:]), False, False, False),
        (lambda ax: ax.scatter([], []), False, False, False),
    ],
)
def test_points(draw, marked, alone, series):
    ax = drawn(draw)
    assert ax.has_points(X, Y) == marked
    assert ax.has_points(X, Y, alone=True) == alone
    assert ax.has_series(X, Y) == series


@pytest.mark.parametrize("histtype", ["bar", "barstacked", "step", "stepfilled"])
def test_histograms(histtype):
    def histogram(**options):
        return drawn(lambda ax: ax.hist(SAMPLES, 4, histtype=histtype, **options))

    assert histogram(density=True).has_bars(EDGES, HEIGHTS)
    assert not histogram().has_bars(EDGES, HEIGHTS)
    assert not histogram(density=True, orientation="horizontal").has_bars(EDGES, HEIGHTS)


@pytest.mark.parametrize(
    ("draw", "right"),
    [
        (lambda ax: ax.bar(EDGES[:-1], HEIGHTS, 2, align="edge"), True),
        (lambda ax: [ax.bar(x + 1, h, 2) for x, h in zip(EDGES, HEIGHTS)], True),
        (lambda ax: (ax.hist(SAMPLES, 4, density=True, rwidth=0.9), ax.axvspan(1, 2)), True),
        (lambda ax: ax.stairs(HEIGHTS, EDGES), True),
        (lambda ax: ax.stairs(HEIGHTS, EDGES, fill=True), True),
        (lambda ax: ax.step(EDGES, [*HEIGHTS, 0], where="post"), True),
        (lambda ax: ax.fill_between(EDGES, [*HEIGHTS, 0], step="post"), True),
        (lambda ax: ax.bar(EDGES[:-1], HEIGHTS, 2), False),
        (lambda ax: ax.bar(EDGES[:-1] + 1, HEIGHTS), False),
        (lambda ax: ax.bar(EDGES[:-1] + 1, HEIGHTS, 2, bottom=1), False),
        (lambda ax: ax.stairs(HEIGHTS + [0, 0, 0.1, 0], EDGES), False),
        (lambda ax: ax.stairs(HEIGHTS[:2], EDGES[:3]), False),
    ],
)
def test_bars(draw, right):
    assert drawn(draw).has_bars(EDGES, HEIGHTS) == right


@pytest.mark.parametrize(
    ("x", "scale", "complaint"),
    [
        (np.linspace(0, 3, 50), 1.01, "has height"),
        (np.linspace(0, 2.9, 50), 1, "reaches only from 0 to 2.9"),
        (np.array([0, 3]), 1, "too few points"),
        (np.random.default_rng(0).permutation(np.linspace(0, 3, 50)), 1, "back and forth"),
    ],
)
def test_wrong_curves_are_explained(x, scale, complaint):
    with pytest.raises(AssertionError, match=complaint):
        drawn(lambda ax: ax.plot(x, scale * np.sin(x))).expect_curve(np.sin, 0, 3)


def test_a_curve_may_overshoot_and_run_backwards():
    x = np.linspace(4, -1, 50)
    assert drawn(lambda ax: ax.plot(x, np.sin(x))).has_curve(np.sin, 0, 3)


def test_a_failure_says_what_was_wanted_and_what_was_drawn():
    with pytest.raises(AssertionError, match=r"(?s)\(0, 3\) to \(3, 3\).*points at \(0, 2\), \(1"):
        drawn(lambda ax: ax.scatter(X, Y)).expect_line(0, 3, 0, 3)


def test_labels():
    drawn(lambda ax: ax.set(xlabel="area", ylabel="price")).expect_labels()
    with pytest.raises(AssertionError, match="none for y"):
        drawn(lambda ax: ax.set(xlabel="area", ylabel=" ", title="price")).expect_labels()


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_finishing_touches_do_no_harm():
    def draw(ax):
        plt.sca(ax)
        plt.scatter(X, Y, label="data")
        ax.add_patch(plt.Circle((0, 0), 1))
        ax.annotate("here", (1, 5), (2, 5), arrowprops={})
        ax.legend()
        ax.grid()
        ax.figure.tight_layout()
        ax.figure.canvas.draw()
        ax.figure.show()
        plt.show()
        plt.close("all")

    assert drawn(draw).has_points(X, Y, alone=True)


def test_pyplot_draws_elsewhere():
    assert not drawn(lambda ax: (plt.scatter(X, Y), plt.close("all"))).points


@pytest.mark.parametrize(
    "points",
    [None, "text", [None], [[[0, 2]]], [X], [np.ones((2, 3))], [np.full((1, 2), np.nan)]]
    + [[np.empty((0, 2))], [np.ones((1, 2), complex)]],
)
def test_malformed_contents_fail_the_test(points):
    ax = Canvas()
    with pytest.raises(AssertionError, match="read back"):
        ax.has_points(X, Y)
    ax.holds = {"points": points}
    with pytest.raises(AssertionError, match="read back"):
        ax.has_points(X, Y)
