import numpy as np

from autograder.testing import mistake


def _elsewhere(ax):
    """Other axes, such as pyplot's current ones."""
    return ax.figure.add_subplot()


def _ends(x):
    return np.array([x.min(), x.max()])


def _curve(ax, samples, pdf):
    grid = np.linspace(samples.min(), samples.max(), 100)
    ax.plot(grid, pdf(grid))


def _bars(ax, samples, bins):
    ax.stairs(*np.histogram(samples, bins, density=True))


def _fit(ax, x, w, b):
    ax.plot(x, w * x + b)
    ax.set(xlabel="x", ylabel="y")


def _classes(ax, X, y):
    for label in (-1, 1):
        ax.scatter(*X[y == label].T)


def _boundary(ax, x0, w, b):
    ax.plot(x0, -(w[0] * x0 + b) / w[1])


@mistake("plot_mean")
def mean_on_other_axes(ax, x):
    """No line or point reaches ax; use its own methods, not pyplot's functions or a new figure."""
    other = _elsewhere(ax)
    other.plot(x)
    other.axhline(x.mean())


@mistake("plot_mean")
def index_from_one(ax, x):
    """The series starts at position 1; the first index is 0."""
    ax.plot(np.arange(1, len(x) + 1), x)
    ax.axhline(x.mean())


@mistake("plot_mean")
def level_at_median(ax, x):
    """The line is at the median; it should be at the mean."""
    ax.plot(x)
    ax.axhline(np.median(x))


@mistake("plot_mean")
def upright_line(ax, x):
    """The line is vertical; the mean is a height, so its line runs across."""
    ax.plot(x)
    ax.axvline(x.mean())


@mistake("plot_mean")
def no_level(ax, x):
    """There is no line at the mean; a line needs two ends, so a single number draws none."""
    ax.plot(x)
    ax.plot(x.mean())


@mistake("plot_mean")
def short_level(ax, x):
    """The line at the mean stops short; it must reach from the first index to the last."""
    ax.plot(x)
    ax.hlines(x.mean(), 0, 1)


@mistake("plot_mean")
def sorted_series(ax, x):
    """The values are drawn sorted; each belongs at its own index."""
    ax.plot(np.sort(x))
    ax.axhline(x.mean())


@mistake("plot_mean")
def truncated_level(ax, x):
    """With integer data the line is at a whole number; the mean keeps its fraction."""
    ax.plot(x)
    ax.plot(np.full_like(x, x.mean()))


@mistake("plot_density")
def density_on_other_axes(ax, samples, pdf, bins):
    """No bar or curve reaches ax; use its own methods, not pyplot's functions or a new figure."""
    other = _elsewhere(ax)
    _bars(other, samples, bins)
    _curve(other, samples, pdf)


@mistake("plot_density")
def bars_are_counts(ax, samples, pdf, bins):
    """The bars show counts; to be compared with a density, their total area must be 1."""
    ax.hist(samples, bins)
    _curve(ax, samples, pdf)


@mistake("plot_density")
def heights_add_to_one(ax, samples, pdf, bins):
    """The heights of the bars add up to 1; their areas should, so allow for their width too."""
    ax.hist(samples, bins, weights=np.full(len(samples), 1 / len(samples)))
    _curve(ax, samples, pdf)


@mistake("plot_density")
def default_bins(ax, samples, pdf, bins):
    """The histogram always has ten bars; it should have as many as bins says."""
    _bars(ax, samples, 10)
    _curve(ax, samples, pdf)


@mistake("plot_density")
def one_edge_short(ax, samples, pdf, bins):
    """There is one bar too few; a histogram has one more edge than it has bars."""
    _bars(ax, samples, max(bins - 1, 1))
    _curve(ax, samples, pdf)


@mistake("plot_density")
def bars_centred_on_edges(ax, samples, pdf, bins):
    """Each bar is centred on the left edge of its bin; it should start there."""
    heights, edges = np.histogram(samples, bins, density=True)
    ax.bar(edges[:-1], heights, width=np.diff(edges))
    _curve(ax, samples, pdf)


@mistake("plot_density")
def bars_of_default_width(ax, samples, pdf, bins):
    """The bars keep Matplotlib's default width; each must be as wide as its bin."""
    heights, edges = np.histogram(samples, bins, density=True)
    ax.bar((edges[:-1] + edges[1:]) / 2, heights)
    _curve(ax, samples, pdf)


@mistake("plot_density")
def curve_through_unsorted_samples(ax, samples, pdf, bins):
    """The curve zigzags, since its points are joined out of order; use an evenly spaced grid."""
    _bars(ax, samples, bins)
    ax.plot(samples, pdf(samples))


@mistake("plot_density")
def curve_over_fixed_range(ax, samples, pdf, bins):
    """The curve does not span the data; it must reach from the smallest sample to the largest."""
    _bars(ax, samples, bins)
    _curve(ax, np.array([-10, 10]), pdf)


@mistake("plot_density")
def curve_at_edges_only(ax, samples, pdf, bins):
    """The curve has too few points to show its shape; give it a fine grid of its own."""
    _bars(ax, samples, bins)
    edges = np.histogram_bin_edges(samples, bins)
    ax.plot(edges, pdf(edges))


@mistake("plot_density")
def curve_against_its_index(ax, samples, pdf, bins):
    """The densities are drawn against 0, 1, 2 and so on; give the plot their positions too."""
    _bars(ax, samples, bins)
    ax.plot(pdf(np.linspace(samples.min(), samples.max(), 100)))


@mistake("plot_density")
def no_curve(ax, samples, pdf, bins):
    """There is no curve on ax; draw pdf as a line over the histogram."""
    _bars(ax, samples, bins)


@mistake("plot_fit")
def fit_on_other_axes(ax, x, y, w, b):
    """No line or point reaches ax; use its own methods, not pyplot's functions or a new figure."""
    other = _elsewhere(ax)
    other.scatter(x, y)
    _fit(other, x, w, b)


@mistake("plot_fit")
def unlabelled(ax, x, y, w, b):
    """An axis of ax has no label; a title, a legend or a label set through pyplot is not one."""
    ax.scatter(x, y)
    ax.plot(x, w * x + b)


@mistake("plot_fit")
def joins_the_points(ax, x, y, w, b):
    """The data points are joined by a line; draw them as separate markers."""
    ax.plot(x, y)
    _fit(ax, x, w, b)


@mistake("plot_fit")
def no_points(ax, x, y, w, b):
    """The data points are missing from ax; draw them as well as the line."""
    _fit(ax, x, w, b)


@mistake("plot_fit")
def swaps_x_and_y(ax, x, y, w, b):
    """The points have their coordinates swapped; x goes across and y goes up."""
    ax.scatter(y, x)
    _fit(ax, x, w, b)


@mistake("plot_fit")
def no_intercept(ax, x, y, w, b):
    """The line goes through the origin; its height at 0 should be b."""
    ax.scatter(x, y)
    _fit(ax, x, w, 0)


@mistake("plot_fit")
def swaps_w_and_b(ax, x, y, w, b):
    """The slope and the intercept are swapped; w is the slope."""
    ax.scatter(x, y)
    _fit(ax, x, b, w)


@mistake("plot_fit")
def fits_its_own_line(ax, x, y, w, b):
    """This draws the best-fitting line; draw the one that w and b describe, however good it is."""
    ax.scatter(x, y)
    _fit(ax, x, *np.polyfit(x, y, 1))


@mistake("plot_fit")
def first_to_last(ax, x, y, w, b):
    """The line stops short; it must reach from the smallest x to the largest, wherever they are."""
    ax.scatter(x, y)
    _fit(ax, x[[0, -1]], w, b)


@mistake("plot_boundary")
def boundary_on_other_axes(ax, X, y, w, b):
    """No line or point reaches ax; use its own methods, not pyplot's functions or a new figure."""
    other = _elsewhere(ax)
    _classes(other, X, y)
    _boundary(other, _ends(X[:, 0]), w, b)


@mistake("plot_boundary")
def one_series(ax, X, y, w, b):
    """All the points are one series; draw each class with a call of its own."""
    ax.scatter(*X.T, c=y)
    _boundary(ax, _ends(X[:, 0]), w, b)


@mistake("plot_boundary")
def classes_zero_and_one(ax, X, y, w, b):
    """The class labelled -1 is missing; the labels are -1 and +1, not 0 and 1."""
    for label in (0, 1):
        ax.scatter(*X[y == label].T)
    _boundary(ax, _ends(X[:, 0]), w, b)


@mistake("plot_boundary")
def joins_each_class(ax, X, y, w, b):
    """The points of each class are joined by a line; draw them as separate markers."""
    for label in (-1, 1):
        ax.plot(*X[y == label].T)
    _boundary(ax, _ends(X[:, 0]), w, b)


@mistake("plot_boundary")
def classes_by_side(ax, X, y, w, b):
    """The points are grouped by their side of the line; group them by their labels in y."""
    _classes(ax, X, np.sign(X @ w + b))
    _boundary(ax, _ends(X[:, 0]), w, b)


@mistake("plot_boundary")
def loses_the_minus(ax, X, y, w, b):
    """The line is upside down; terms change sign when they move across the equation."""
    _classes(ax, X, y)
    _boundary(ax, _ends(X[:, 0]), w * [1, -1], b)


@mistake("plot_boundary")
def sign_of_b(ax, X, y, w, b):
    """The slope is right, but b has the wrong sign; it changes sides along with the x0 term."""
    _classes(ax, X, y)
    _boundary(ax, _ends(X[:, 0]), w, -b)


@mistake("plot_boundary")
def b_is_not_divided(ax, X, y, w, b):
    """The slope is right, but b has not been divided by the second weight along with the rest."""
    _classes(ax, X, y)
    _boundary(ax, _ends(X[:, 0]), w, b * w[1])


@mistake("plot_boundary")
def ignores_b(ax, X, y, w, b):
    """The line goes through the origin; b shifts it away from there."""
    _classes(ax, X, y)
    _boundary(ax, _ends(X[:, 0]), w, 0)


@mistake("plot_boundary")
def swaps_the_weights(ax, X, y, w, b):
    """The two weights are swapped; solve for the second coordinate, which is drawn upwards."""
    _classes(ax, X, y)
    _boundary(ax, _ends(X[:, 0]), w[::-1], b)


@mistake("plot_boundary")
def first_weight_as_slope(ax, X, y, w, b):
    """This takes the first weight as the slope; solve the equation for the second coordinate."""
    _classes(ax, X, y)
    ax.plot(X[:, 0], w[0] * X[:, 0] + b)


@mistake("plot_boundary")
def range_of_wrong_column(ax, X, y, w, b):
    """The line stops short; it must span the range of the first column of X."""
    _classes(ax, X, y)
    _boundary(ax, _ends(X[:, 1]), w, b)
