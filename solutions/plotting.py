"""Plotting: showing data, and a model of it, with Matplotlib.

Each function draws on the Axes `ax` that it is given, and need return nothing. Call the methods
of `ax`: plt.plot and its like draw on whichever axes are current, which may be others. To look
at your work:

    import matplotlib.pyplot as plt

    figure, ax = plt.subplots()
    plot_mean(ax, np.array([2, 10, 3, 6]))
    plt.show()

The tests read what the axes then hold, in the units of the data. They ignore colours, styles,
the order of drawing, titles, legends and limits. Any ordinary call passes: `plot`, `axhline` or
`hlines` for a level; `scatter`, or `plot` with markers only, for points; `hist`, `bar` or
`stairs` for bars; `plot` or `axline` for a line. A line or curve covers at least the range of
the data, and may go further. Points and bars may be drawn all at once or one call each, except
in plot_boundary, where one call makes one class.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64. A number may be an int or a float.
- Leave the arguments unchanged, except `ax`.
- A coordinate passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/plotting.md

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Array = NDArray[Any]


def plot_mean(ax: "Axes", x: Array) -> None:
    """Draw the series x against its index, and a horizontal line at its mean.

    x is 1-D, with two values or more. Draw x[i] at position i, counting from 0, as a line or as
    points. The horizontal line reaches at least from the first index to the last.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> plot_mean(ax, np.array([2, 10, 3]))  # (0, 2), (1, 10), (2, 3), and a line at height 5
    >>> ax.has_data()
    True
    """
    ### BEGIN SOLUTION
    # Given only heights, plot puts each at its index. axhline spans the whole plot.
    ax.plot(x, marker="o", label="series")
    ax.axhline(x.mean(), color="black", linestyle="--", label="mean")
    ### END SOLUTION


def plot_density(ax: "Axes", samples: Array, pdf: Callable[[Array], Array], bins: int) -> None:
    """Draw a histogram of the samples with a total area of 1, and the curve of pdf over it.

    `samples` is 1-D and not constant. The histogram has `bins` upright bars of equal width,
    from the smallest sample to the largest. No sample lies on an edge between two bars.

    `pdf` takes an array of positions and returns the density at each. Draw it as one line, in
    order, at least from the smallest sample to the largest. Use enough points for it to look
    like the curve: 50 evenly spaced ones will do.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> samples = np.array([0, 0.5, 1.5, 4])  # bars of height 0.375 and 0.125, each 2 wide
    >>> plot_density(ax, samples, lambda x: np.exp(-x), 2)
    >>> ax.has_data()
    True
    """
    ### BEGIN SOLUTION
    # density=True gives the bars a total area of 1, which puts them on the curve's scale.
    ax.hist(samples, bins=bins, density=True, alpha=0.5, label="samples")
    grid = np.linspace(samples.min(), samples.max(), 200)
    ax.plot(grid, pdf(grid), label="density")
    ### END SOLUTION


def plot_fit(ax: "Axes", x: Array, y: Array, w: float, b: float) -> None:
    """Draw the points (x[i], y[i]) and the line of height w * x + b, and label both axes.

    x and y are 1-D and equally long; x is not constant, and in no particular order. The points
    are not joined up. The line reaches at least from the smallest x to the largest. Any text
    will do for the two labels.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> plot_fit(ax, np.array([40, 120, 80]), np.array([275, 750, 470]), 5.9, 40)
    >>> bool(ax.get_xlabel() and ax.get_ylabel())
    True
    """
    ### BEGIN SOLUTION
    # A straight line needs only its two ends.
    ax.scatter(x, y, label="data")
    ends = np.array([x.min(), x.max()])
    ax.plot(ends, w * ends + b, color="black", label="fit")
    ax.set_xlabel("x")
    ax.set_ylabel("y")
    ### END SOLUTION


def plot_boundary(ax: "Axes", X: Array, y: Array, w: Array, b: float) -> None:
    """Draw two classes of points, and the line on which w[0] * x0 + w[1] * x1 + b = 0.

    X has shape (N, 2): column 0 is x0, drawn across, and column 1 is x1, drawn upwards. y holds
    the class of each row, -1 or +1, and both occur. Draw each class as a series of its own (one
    call for each), with the points not joined up.

    w has shape (2,), and w[1] is not 0. The line reaches at least from the smallest x0 to the
    largest, and these differ.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> X, y = np.array([[0, 0], [2, 3], [1, 4]]), np.array([-1, 1, 1])
    >>> plot_boundary(ax, X, y, np.array([1, 2]), -4)  # the line through (0, 2) and (2, 1)
    >>> ax.has_data()
    True
    """
    ### BEGIN SOLUTION
    # Each scatter takes a new colour. The line is w @ x + b = 0, solved for the second feature.
    for label in np.unique(y):
        points = X[y == label]
        ax.scatter(points[:, 0], points[:, 1], label=f"class {label}")
    ends = np.array([X[:, 0].min(), X[:, 0].max()])
    ax.plot(ends, -(w[0] * ends + b) / w[1], color="black", label="boundary")
    ### END SOLUTION
