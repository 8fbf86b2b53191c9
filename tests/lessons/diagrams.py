"""The lessons' diagrams: one function for each module, which draws on a blank Axes.

The Axes is 9 units wide and 3.2 high, and a unit is an inch. redraw.py saves them.
"""

import itertools

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Arc, Polygon, Rectangle

BLUE, ORANGE, GREY = "#1f6fb0", "#c85a00", "#666666"
PALE_BLUE, PALE_ORANGE, PALE_GREY = "#d6e7f5", "#fde0c5", "#f0f0f0"


def draw(module):
    figure = Figure(figsize=(9, 3.2), facecolor="white")
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, 9), ylim=(0, 3.2))
    ax.set_axis_off()
    globals()[module](ax)
    return figure


def label(ax, x, y, text, color="black", **style):
    return ax.text(x, y, text, color=color, **{"ha": "center", "va": "center", "size": 11} | style)


def box(ax, x, y, text, fill=PALE_BLUE, shape="round,pad=0.45"):
    return label(ax, x, y, text, bbox={"boxstyle": shape, "facecolor": fill, "edgecolor": GREY})


def line(ax, *points, color=GREY, **style):
    ax.plot(*np.transpose(points), color=color, **{"linewidth": 1.3} | style)


def arrow(ax, start, end, color=GREY, gap=0, head="-|>", width=1.5):
    """`gap` is the room left at each end, in points."""
    style = {"arrowstyle": head, "color": color, "shrinkA": gap, "shrinkB": gap, "lw": width}
    ax.annotate("", end, start, arrowprops=style)


def tile(ax, x, y, width, height, fill, text="", color="black"):
    ax.add_patch(Rectangle((x, y), width, height, facecolor=fill, edgecolor=GREY, linewidth=0.8))
    label(ax, x + width / 2, y + height / 2, text, color)


def table(ax, left, top, values, fill=PALE_BLUE, side=0.38):
    """`fill` is a colour or a table of them. Grey cells get grey text."""
    fills = np.broadcast_to(fill, np.shape(values))
    for (row, column), value in np.ndenumerate(values):
        ink = "0.55" if fills[row, column] == PALE_GREY else "black"
        corner = left + side * column, top - side * (row + 1)
        tile(ax, *corner, side, side, fills[row, column], str(value), ink)


def right_angle(ax, corner, first, second):
    a, b = (0.16 * np.divide(side, np.hypot(*side)) for side in (first, second))
    line(ax, corner + a, corner + a + b, corner + b, linewidth=1)


def arrays(ax):
    T = np.array([[3, 8, 1], [5, 2, 9], [4, 6, 0], [7, 1, 2]])
    table(ax, 0.6, 2.85, T)
    table(ax, 0.6, 0.9, [T.sum(axis=0)], PALE_ORANGE)
    table(ax, 2.2, 2.28, [T.sum(axis=1)], PALE_ORANGE)
    arrow(ax, (1.17, 1.3), (1.17, 0.93))
    arrow(ax, (1.78, 2.09), (2.17, 2.09))
    label(ax, 1.17, 3.02, "T: (4, 3)")
    label(ax, 1.17, 0.3, "T.sum(axis=0): (3,)")
    label(ax, 2.96, 1.68, "T.sum(axis=1): (4,)")
    column, row = np.broadcast_arrays([[10], [20]], [1, 2, 3])
    table(ax, 4.4, 2.3, column, [[PALE_BLUE, PALE_GREY, PALE_GREY]])
    table(ax, 6.0, 2.3, row, [[PALE_BLUE], [PALE_GREY]])
    table(ax, 7.6, 2.3, column + row, PALE_ORANGE)
    for x, text in [(4.97, "(2, 1)"), (6.57, "(3,)"), (8.17, "(2, 3)")]:
        label(ax, x, 2.52, text)
    label(ax, 5.77, 1.92, "+")
    label(ax, 7.37, 1.92, "=")
    label(ax, 6.57, 1.15, "The grey entries are repeats, made by broadcasting.", GREY)


def descriptive(ax):
    values = np.sort([2, 10, 3, 6, 4, 6, 10])
    places, middle = 0.8 * values - 0.3, 0.8 * values.mean() - 0.3
    line(ax, (0.7, 0.75), (8.3, 0.75), color="black", linewidth=3)
    ax.add_patch(Polygon([(middle, 0.73), (middle - 0.2, 0.35), (middle + 0.2, 0.35)], color=GREY))
    line(ax, (middle, 1.5), (middle, 3.05), linestyle=":")
    label(ax, middle, 0.17, f"mean {values.mean():.2f}")
    for i, (value, x) in enumerate(zip(values, places)):
        color, y = BLUE if x < middle else ORANGE, 1.65 + 0.22 * i
        level = 0.78 + 0.32 * np.sum(values[:i] == value)
        tile(ax, x - 0.18, level, 0.36, 0.32, PALE_BLUE if x < middle else PALE_ORANGE, str(value))
        line(ax, (middle, y), (x, y), color=color, linewidth=3)
        text = f"{value - values.mean():+.2f}".replace("-", "−")
        label(ax, x + 0.36 * np.sign(x - middle), y, text, color, size=10)
    label(ax, 2.1, 2.75, "The deviations on the left\ncancel those on the right.", GREY)


def probability(ax):
    J = np.array([[0.25, 0.05], [0.15, 0.30], [0.10, 0.15]])
    shares = J / J.sum(axis=0)
    for left, width, j, numbers in [(0.7, 1.4, 0, J), (2.1, 1.4, 1, J), (5.6, 2.8, 1, shares)]:
        for i, bottom in enumerate(2.75 - 2.4 * shares[:, j].cumsum()):
            fill, text = [PALE_GREY, PALE_BLUE][j], f"X = {i}:  {numbers[i, j]:.2f}"
            tile(ax, left, bottom, width, 2.4 * shares[i, j], fill, text)
        label(ax, left + width / 2, 2.95, f"Y = {j}" if numbers is J else "given Y = 1")
    arrow(ax, (3.7, 1.5), (5.4, 1.5))
    label(ax, 4.55, 1.85, f"divide by\nP(Y = 1) = {J[:, 1].sum():g}")


def distributions(ax):
    def place(path):
        drop = sum((0.76 / 2**depth) * (-1) ** (1 - hit) for depth, hit in enumerate(path))
        return 0.7 + 1.5 * len(path), 1.6 + drop

    for path in itertools.product([1, 0], repeat=3):
        chosen = sum(path) == 2
        style = {"color": ORANGE, "linewidth": 2.5, "zorder": 3} if chosen else {"color": "0.75"}
        line(ax, *(place(path[:depth]) for depth in range(4)), marker="o", **style)
        x, y = place(path)
        chance = " × ".join("p" if hit else "(1 − p)" for hit in path)
        label(ax, x + 0.55, y, " ".join(map(str, path)), ORANGE if chosen else GREY)
        label(ax, x + 1.15, y, chance, ORANGE if chosen else GREY, ha="left")
    label(ax, 1.1, 2.25, "success: p")
    label(ax, 1.0, 0.92, "failure: 1 − p")


def sampling(ax):
    z = np.linspace(-4.5, 4.5, 200)
    ax.plot(4.8 + 0.8 * z, 0.6 + 2.3 / (1 + np.exp(-z)), color="black")
    line(ax, (1.2, 2.9), (1.2, 0.6), (8.4, 0.6))
    for u in (np.arange(11) + 0.5) / 11:
        x, y = 4.8 + 0.8 * np.log(u / (1 - u)), 0.6 + 2.3 * u
        line(ax, (1.2, y), (x, y), color=BLUE, linewidth=0.8, marker="o", markevery=[0])
        line(ax, (x, y), (x, 0.6), color=ORANGE, linewidth=0.8, marker="o", markevery=[1])
    label(ax, 0.55, 1.75, "U:\nevenly\nspread", BLUE)
    label(ax, 1.02, 2.92, "1")
    label(ax, 1.02, 0.55, "0")
    label(ax, 4.8, 0.27, "X: crowded where the cdf is steep", ORANGE)
    label(ax, 8.1, 2.65, "the cdf F")


def bayes(ax):
    ill, healthy = 5, 9995
    box(ax, 4.5, 2.85, f"{ill + healthy:,} people", PALE_GREY)
    groups = [(2.3, ill, "ill", 1), (6.7, healthy, "healthy", 0.02)]
    for x, count, name, rate in groups:
        line(ax, (4.5, 2.85), (x, 1.95))
        box(ax, x, 1.95, f"{count:,} {name}", PALE_GREY)
        inward = np.sign(4.5 - x)
        for side, share, word in [(inward, rate, "positive"), (-inward, 1 - rate, "negative")]:
            line(ax, (x, 1.95), (x + 1.2 * side, 0.95))
            fill = PALE_ORANGE if word == "positive" else PALE_GREY
            box(ax, x + 1.2 * side, 0.95, f"{count * share:,.0f} {word}", fill)
            label(ax, x + 0.98 * side, 1.5, f"{100 * share:g} %", GREY)
    positives = ill + 0.02 * healthy
    label(ax, 4.5, 0.33, f"Of about {positives:.0f} who test positive, {ill} are ill.", ORANGE)


def inference(ax):
    ones, zeros, corner, side = [9, 7, 4], [7, 5, 2, 1], np.array([2.0, 0.75]), 0.75
    for (row, one), (column, zero) in itertools.product(enumerate(ones), enumerate(zeros)):
        fill = PALE_BLUE if one > zero else PALE_ORANGE if one == zero else "white"
        tile(ax, *corner + side * np.array([column, row]), side, side, fill)
    for row, one in enumerate(ones):
        label(ax, 1.75, 0.75 + side * (row + 0.5), one)
    for column, zero in enumerate(zeros):
        label(ax, 2 + side * (column + 0.5), 0.53, zero)
    points = np.array([(0, 0), (0, 1), (1, 2), (2, 2), (2, 3), (3, 3), (4, 3)])
    line(ax, *corner + side * points, color="black", linewidth=2.5, marker="o")
    label(ax, 0.95, 1.87, "scores of\nclass 1")
    label(ax, 3.5, 0.22, "scores of class 0")
    for y, fill, text in [
        (2.45, PALE_BLUE, "9 pairs in order: count 1"),
        (1.87, PALE_ORANGE, "1 pair tied: counts ½"),
        (1.29, "white", "2 pairs out of order: count 0"),
    ]:
        tile(ax, 5.7, y - 0.17, 0.34, 0.34, fill)
        label(ax, 6.2, y, text, ha="left")


def calculus(ax):
    def f(x):
        return 0.6 + 0.07 * (x - 1.2) ** 2 + 0.002 * (x - 1.2) ** 3

    x, h, grid = 3.8, 2.0, np.linspace(0.8, 6.5, 100)
    slope = (f(x + 1e-6) - f(x)) / 1e-6
    ax.plot(grid, f(grid), color="black")
    line(ax, (2.2, f(x) - 1.6 * slope), (6.6, f(x) + 2.8 * slope), linestyle="--")
    line(ax, (x, f(x)), (x + h, f(x + h)), color=ORANGE, linewidth=2, marker="o")
    line(ax, (x - h, f(x - h)), (x + h, f(x + h)), color=BLUE, linewidth=2, marker="o")
    line(ax, (0.8, 0.4), (6.6, 0.4))
    for at, name in [(x - h, "x − h"), (x, "x"), (x + h, "x + h")]:
        line(ax, (at, 0.4), (at, f(at)), linestyle=":")
        label(ax, at, 0.2, name)
    label(ax, 6.7, f(x) + 2.8 * slope, "tangent at x", GREY, ha="left")
    label(ax, 6.45, 3.0, "f", ha="right")
    label(ax, 0.8, 2.7, "forward difference: too steep", ORANGE, ha="left")
    label(ax, 0.8, 2.35, "central difference: nearly parallel to the tangent", BLUE, ha="left")


def vectors(ax):
    u, v = 0.8 * np.array([4, 2]), 0.8 * np.array([1, 3])
    for origin in np.array([[0.7, 0.4], [5.1, 0.4]]):
        arrow(ax, origin, origin + u, "black")
        arrow(ax, origin, origin + v, "black")
        label(ax, *origin + u + (0.15, 0), "u")
        label(ax, *origin + v + (-0.1, 0.13), "v")
    arrow(ax, v + (0.7, 0.4), u + (0.7, 0.4), ORANGE)
    label(ax, 2.85, 2.62, "u − v", ORANGE)
    ax.add_patch(Arc((0.7, 0.4), 1.1, 1.1, theta1=26.6, theta2=71.6, color=GREY))
    label(ax, 1.2, 0.97, "θ")
    foot = origin + u * (u @ v) / (u @ u)
    arrow(ax, origin, foot, BLUE, width=3)
    arrow(ax, foot, origin + v, ORANGE)
    right_angle(ax, foot, u, origin + v - foot)
    label(ax, 6.1, 0.6, "projection t u", BLUE, ha="left")
    label(ax, 6.35, 2.3, "leftover v − t u", ORANGE, ha="left")


def matrices(ax):
    A, B = np.array([[1, 2, 0], [3, 1, 2]]), np.array([[2, 1], [0, 1], [1, 2]])
    table(ax, 0.7, 1.55, A, [["white"], [PALE_BLUE]])
    table(ax, 2.05, 2.9, B, [[PALE_BLUE, "white"]])
    table(ax, 2.05, 1.55, A @ B, [["white", "white"], [PALE_ORANGE, "white"]])
    label(ax, 0.45, 1.17, "A")
    label(ax, 3.05, 2.33, "B")
    label(ax, 3.1, 1.17, "AB")
    terms = " + ".join(f"{a} × {b}" for a, b in zip(A[1], B[:, 0]))
    label(ax, 1.8, 0.42, f"{terms} = {A[1] @ B[:, 0]}")
    first, second = 0.68 * np.array([[2, 1], [1, 3]])
    for origin, side, name in [
        (np.array([4.2, 0.3]), second, "row 2"),
        (np.array([7.2, 0.3]), second - first / 2, "row 2 −\n½ row 1"),
    ]:
        corners = origin + np.array([0 * side, first, first + side, side])
        ax.add_patch(Polygon(corners, color=PALE_BLUE))
        arrow(ax, origin, origin + first, BLUE)
        arrow(ax, origin, origin + side, ORANGE)
        label(ax, *origin + first / 2 + (0.25, -0.2), "row 1", BLUE)
        label(ax, *origin + side / 2 - (0.12, 0), name, ORANGE, ha="right")
        label(ax, *corners.mean(axis=0), "area 5")


def regression(ax):
    origin, foot, top = np.array([[2.2, 0.6], [5.6, 1.0], [5.6, 2.9]])
    ax.add_patch(Polygon([(0.6, 0.25), (6.9, 0.25), (8.4, 1.65), (2.1, 1.65)], color=PALE_BLUE))
    arrow(ax, origin, top, "black")
    arrow(ax, origin, foot, BLUE, width=2.5)
    arrow(ax, top, foot, ORANGE)
    right_angle(ax, foot, origin - foot, top - foot)
    label(ax, 4.2, 2.4, "targets y")
    label(ax, 4.3, 0.6, "best predictions Aθ", BLUE)
    label(ax, 5.75, 2.3, "errors Aθ − y, at right\nangles to every column", ORANGE, ha="left")
    label(ax, 6.85, 1.25, "all combinations\nof A's columns", GREY)


def pca(ax):
    origin, A = np.array([4.4, 0.4]), np.cov([[3, 1, 5, 7], [1, 3, 7, 5]])
    for direction, name, side in [((1, 1), "first", "left"), ((-1, 1), "second", "right")]:
        end = origin + 2.35 * np.array(direction)
        line(ax, origin, end, linestyle="--")
        label(ax, *end + (0.1 * direction[0], 0), f"{name} eigenvector", GREY, ha=side)
    v = np.array([-1, 1.1])
    for step in range(5):
        v = v / np.hypot(*v)
        arrow(ax, origin, origin + 2.3 * v, ORANGE if step == 0 else BLUE)
        place = origin + 2.45 * v + (0.12 * (step == 0), 0.08)
        label(ax, *place, str(step or "start"), ORANGE if step == 0 else BLUE)
        v = A @ v
    label(ax, 7.4, 1.0, "Each step multiplies by our C,\nand rescales to length 1.", GREY)


def curvature(ax):
    def place(x, y):
        return 1.5 + 1.25 * x, 0.3 + 0.42 * y

    x, grid = 1.5, np.linspace(-0.9, 2.02, 80)
    height, slope, bend = np.exp(x) - x, np.exp(x) - 1, np.exp(x)
    ax.plot(*place(grid, np.exp(grid) - grid), color="black")
    d, move = grid[grid > -0.4] - x, -slope / bend
    ax.plot(*place(x + d, height + slope * d + bend * d**2 / 2), color=ORANGE, linestyle="--")
    line(ax, (0.3, 0.45), (4.2, 0.45))
    for at, top, name in [(x, height, "x"), (x + move, height + slope * move / 2, "next x")]:
        line(ax, (place(at, top)[0], 0.45), place(at, top), ls=":", marker="o", markevery=[1])
        label(ax, place(at, top)[0], 0.25, name)
    label(ax, 0.35, 1.05, "f")
    label(ax, 2.1, 2.45, "the quadratic\nthat fits at x", ORANGE)
    line(ax, (5.2, 3.0), (5.2, 0.45), (8.8, 0.45))
    rates = np.linspace(0, 0.235, 236)
    for eigenvalue, color in [(1, BLUE), (9, ORANGE)]:
        ax.plot(5.2 + 14 * rates, 0.45 + 2.2 * abs(1 - rates * eigenvalue), color=color)
    line(ax, (8.0, 0.45), (8.0, 2.21), linestyle=":", marker="o", markevery=[1])
    label(ax, 8.0, 0.25, "best rate")
    label(ax, 5.2, 0.25, "rate η = 0")
    label(ax, 5.05, 2.65, "1")
    label(ax, 6.8, 2.7, "flattest: |1 − η|", BLUE)
    label(ax, 6.76, 1.75, "steepest:\n|1 − 9η|", ORANGE)


def learning(ax):
    ax.add_patch(Polygon([(0.9, 0.5), (2.3, 0.5), (3.5, 2.9), (2.1, 2.9)], color=PALE_GREY))
    for x, name, dashes in [(0.9, "−1", "--"), (1.6, "0", "-"), (2.3, "+1", "--")]:
        line(ax, (x, 0.5), (x + 1.2, 2.9), linestyle=dashes)
        label(ax, x - 0.05, 0.3, name)
    label(ax, 0.4, 0.3, "score")
    ax.scatter([0.5, 1.2, 0.9, 1.6, 0.6], [1.3, 1.1, 2.1, 2.6, 2.7], color=BLUE, zorder=3)
    ax.scatter([2.5, 3.4, 3.9, 3.1], [0.9, 1.6, 2.3, 0.8], color=ORANGE, marker="s", zorder=3)
    arrow(ax, (1.85, 2.4), (2.97, 1.84), "black", head="<|-|>")
    label(ax, 2.75, 3.05, "margin 2 / ‖w‖")
    line(ax, (5, 0.6), (8.7, 0.6))
    line(ax, (5.2, 2.85), (7.45, 0.6), (8.6, 0.6), color=ORANGE, linewidth=2.5)
    for score in (-1, 0, 1, 2):
        x, cost = 6.55 + 0.9 * score, max(0, 1 - score)
        line(ax, (x, 0.6), (x, 0.6 + 0.9 * cost), linestyle=":", marker="o", markevery=[1])
        label(ax, x, 0.4, str(score).replace("-", "−"))
        label(ax, x + 0.25, 0.8 + 0.9 * cost, f"costs {cost}", ORANGE)
    label(ax, 6.9, 0.15, "score of an example of class +1")


def gaussians(ax):
    turns, L = np.linspace(0, 2 * np.pi, 80), np.array([[1.5, 0], [0.9, 0.8]])
    circle = np.column_stack([np.cos(turns), np.sin(turns)])
    for origin, M, mean, name in [
        ((1.2, 1.6), np.eye(2), (0, 0), "z: standard normal"),
        ((4.2, 1.6), L, (0, 0), "L z: covariance L Lᵀ"),
        ((6.9, 1.1), L, (0.9, 0.9), "μ + L z"),
    ]:
        centre = np.add(origin, mean)
        ax.add_patch(Polygon(centre + 0.7 * circle @ M.T, facecolor=PALE_GREY, edgecolor=GREY))
        for column, color in zip(M.T, [BLUE, ORANGE]):
            arrow(ax, centre, centre + 0.7 * column, color, width=2)
        ax.plot(*origin, "k+")
        label(ax, centre[0], 0.4, name)
    arrow(ax, (6.9, 1.1), (7.8, 2.0), "black")
    label(ax, 7.45, 1.45, "μ")
    label(ax, 4.0, 2.8, "The two unit arrows become the columns of L.", GREY)
    arrow(ax, (2.15, 1.6), (2.9, 1.6))
    arrow(ax, (5.55, 1.6), (6.3, 1.6))


def backprop(ax):
    places = [1.6, 3.65, 5.7, 7.75]
    for x, name in zip(places, ["dense\nW1, b1", "ReLU", "dense\nW2, b2", "cross-\nentropy"]):
        tile(ax, x - 0.45, 1.15, 0.9, 1.3, PALE_GREY, name)
    flows = [("X", "D"), ("Z1", "H"), ("A", "H"), ("Z2", "K")]
    for x, (name, width) in zip(places, flows):
        arrow(ax, (x - 1.55, 2.1), (x - 0.48, 2.1), BLUE)
        label(ax, x - 1.02, 2.4, f"{name}\n(N, {width})", BLUE)
        if name != "X":
            arrow(ax, (x - 0.48, 1.5), (x - 1.55, 1.5), ORANGE)
            label(ax, x - 1.02, 1.2, f"d{name}\n(N, {width})", ORANGE)
    arrow(ax, (8.23, 2.1), (8.9, 2.1), BLUE)
    label(ax, 8.55, 2.3, "loss", BLUE)
    for x, text in [(1.6, "dW1 (D, H), db1 (H,)"), (5.7, "dW2 (H, K), db2 (K,)")]:
        arrow(ax, (x, 1.12), (x, 0.6), ORANGE)
        label(ax, x, 0.4, text, ORANGE)
    label(ax, 4.5, 2.98, "Values go forwards. Gradients of the same shapes come back.", GREY)


def autodiff(ax):
    x, y, product, result = (1.2, 2.45), (1.2, 0.7), (4.5, 0.7), (7.8, 2.0)
    for start, end, slope in [
        (x, product, 4),
        (y, product, 3),
        (product, result, 1),
        (x, result, 1),
    ]:
        step = np.subtract(end, start)
        arrow(ax, start + step * 0.62 / step[0], end - step * 0.62 / step[0])
        label(ax, *start + step / 2, f"slope {slope}", backgroundcolor="white")
    nodes = [(x, "x", 3, 5), (y, "y", 4, 3), (product, "xy", 12, 1), (result, "L = xy + x", 15, 1)]
    for (left, middle), name, data, grad in nodes:
        tile(ax, left - 0.6, middle - 0.45, 1.2, 0.9, PALE_GREY)
        label(ax, left, middle + 0.26, name, weight="bold")
        label(ax, left, middle, f"data {data}", BLUE)
        label(ax, left, middle - 0.26, f"grad {grad}", ORANGE)


def markov(ax):
    P = np.array([[0.9, 0.1], [0.5, 0.5]])
    for i, (x, way, name) in enumerate([(1.7, 1, "dry"), (4.1, -1, "wet")]):
        color, fill = [(BLUE, PALE_BLUE), (ORANGE, PALE_ORANGE)][i]
        box(ax, x, 1.6, name, fill, "circle,pad=1.1")
        arrow(ax, (x + 0.42 * way, 1.6 + 0.2 * way), (x + 1.98 * way, 1.6 + 0.2 * way), color)
        label(ax, 2.9, 1.6 + 0.4 * way, P[i, 1 - i], color)
        turns = np.linspace(0.95, 2 * np.pi - 0.95, 40)
        loop = np.column_stack(
            [x + way * (0.32 * np.cos(turns) - 0.55), 1.6 + 0.32 * np.sin(turns)]
        )
        line(ax, *loop[:-2], color=color)
        arrow(ax, loop[-5], loop[-1], color)
        label(ax, x - 1.1 * way, 1.6, P[i, i], color)
        label(ax, 6.95, 1.9 - 0.6 * i, f"from {name}", color, ha="right")
        label(ax, 7.4 + 0.6 * i, 2.5, f"to\n{name}")
    table(ax, 7.1, 2.2, P, [[PALE_BLUE], [PALE_ORANGE]], side=0.6)
    label(ax, 4.5, 0.45, "The arrows that leave a state are its row, and they sum to 1.", GREY)


def plotting(ax):
    tile(ax, 2.3, 0.15, 6.4, 2.9, PALE_GREY)
    label(ax, 2.7, 2.85, "Figure", weight="bold")
    for left, width, name in [(3.1, 3, "Axes: ax"), (6.6, 1.8, "another Axes")]:
        tile(ax, left, 0.7, width, 1.9, "white")
        label(ax, left + width / 2, 2.4, name, weight="bold")
    ax.scatter([3.5, 4.1, 4.6, 5.2, 5.8], [1.15, 1.05, 1.6, 1.55, 2.1], color=BLUE)
    line(ax, (3.3, 0.85), (5.9, 2.0), color=ORANGE, linewidth=2)
    label(ax, 4.6, 0.45, "area")
    label(ax, 2.88, 1.95, "price", rotation=90)
    calls = [("set_ylabel", 2.75, 1.95), ("scatter", 3.42, 1.15), ("plot", 3.27, 0.85)]
    for name, x, y in [*calls, ("set_xlabel", 4.35, 0.45)]:
        label(ax, 1.75, y, f"ax.{name}", ha="right", family="monospace")
        arrow(ax, (1.85, y), (x, y), width=1)


def training(ax):
    folds = np.array_split(np.arange(8), 3)
    for i, fold in enumerate(folds):
        fills, top = np.where(np.isin(range(8), fold), PALE_ORANGE, PALE_BLUE), 2.9 - 0.7 * i
        table(ax, 1.3, top, [range(8)], fills, side=0.5)
        label(ax, 0.75, top - 0.25, f"pair {i}")
        arrow(ax, (5.4, top - 0.25), (5.95, top - 0.25))
        label(ax, 6.35, top - 0.25, f"error {i}")
        arrow(ax, (6.75, top - 0.25), (7.6, 2.1 - 0.15 * i))
    box(ax, 8.05, 1.95, "mean", PALE_GREY)
    tile(ax, 1.3, 0.3, 1.9, 0.4, PALE_BLUE, "training: fit here")
    tile(ax, 3.4, 0.3, 1.9, 0.4, PALE_ORANGE, "validation: judge here")


def network(ax):
    layers = [[[1.0, 1.0, -0.5], [1.0, 0.5, -1.5]], [[1.0, -0.5, 0.25]]]
    places = [[(1.0, 2.4), (1.0, 0.7)], [(4.3, 2.4), (4.3, 0.7)], [(7.7, 1.55)]]
    signals = np.array([1, 0.5])
    for place, signal in zip(places[0], signals):
        box(ax, *place, f"input\n{signal:g}", PALE_GREY)
    for layer, before, after in zip(layers, places, places[1:]):
        hidden = layer is not layers[-1]
        sums = np.array(layer) @ [*signals, 1]
        signals = np.tanh(sums) if hidden else sums
        for neuron, end, total, signal in zip(layer, after, sums, signals):
            for weight, start in zip(neuron, before):
                line(ax, start, end)
                middle = np.add(start, np.subtract(end, start) * (0.3 if hidden else 0.52))
                label(ax, *middle, f"× {weight:g}".replace("-", "−"), BLUE, backgroundcolor="white")
            result = f"tanh({total:g}) = {signal:.3f}" if hidden else f"output {signal:.3f}"
            text = f"bias {neuron[-1]:g}\n{result}".replace("-", "−")
            box(ax, *end, text, PALE_BLUE if hidden else PALE_ORANGE)


def layers(ax):
    G = np.array([[1, 0, 2], [3, 1, 0], [1, 1, 4]])
    for left, name, row, rows, fill in [
        (0.4, "b", [5, 8, 2], [[5, 8, 2]] * 3, PALE_BLUE),
        (5.0, "db", G.sum(axis=0), G, PALE_ORANGE),
    ]:
        table(ax, left, 1.85, [row], fill)
        table(ax, left + 2.4, 2.23, rows, fill)
        label(ax, left + 0.57, 0.75, f"{name}: (3,)")
        for height in (1.28, 1.66, 2.04):
            ends = (left + 1.2, 1.66 + (height - 1.66) / 4), (left + 2.34, height)
            arrow(ax, *(ends if name == "b" else ends[::-1]))
    label(ax, 3.37, 0.75, "as used: (3, 3)")
    label(ax, 7.97, 0.75, "upstream: (3, 3)")
    label(ax, 2.17, 2.7, "forwards: copy", BLUE, weight="bold")
    label(ax, 6.77, 2.7, "backwards: sum", ORANGE, weight="bold")


def checking(ax):
    right = [(-0.4, 0.2), (0.0, -0.25), (0.1, 0.25), (0.45, -0.1)]
    wrong = [(-1.0, 0.35), (-0.95, -0.4), (0.95, 0.5), (1.05, -0.3), (0.1, 0.78)]
    for x, title, (left, bottom, width, height), verdict in [
        (1.5, "too loose", (-1.2, -0.6, 2.0, 1.2), "lets faults through"),
        (4.5, "just right", (-0.72, -0.52, 1.44, 1.04), "accepts what the contract allows"),
        (7.5, "too strict", (-0.55, 0.05, 0.8, 0.35), "raises false alarms"),
    ]:
        tile(ax, x - 0.65, 1.25, 1.3, 0.9, PALE_BLUE)
        ax.add_patch(
            Rectangle((x + left, 1.7 + bottom), width, height, fill=False, ls="--", lw=1.5)
        )
        for points, marker, color in [(right, "o", BLUE), (wrong, "X", ORANGE)]:
            ax.scatter(*np.add(points, (x, 1.7)).T, marker=marker, color=color, s=55, zorder=3)
        label(ax, x, 2.9, title, weight="bold")
        label(ax, x, 0.8, verdict)
    label(ax, 4.5, 0.25, "dots are right, crosses are wrong, and the dashes are your check", GREY)


def debugging(ax):
    steps = [
        "make it\nshow",
        "shrink\nthe case",
        "predict\na value",
        "look",
        "mend, and\nkeep the test",
    ]
    for i, text in enumerate(steps):
        tile(ax, 0.25 + 1.8 * i, 1.5, 1.3, 0.8, PALE_ORANGE if i in (2, 3) else PALE_BLUE, text)
        if i:
            arrow(ax, (1.8 * i - 0.25, 1.9), (1.8 * i + 0.25, 1.9))
    line(ax, (6.3, 2.3), (6.3, 2.65), (4.5, 2.65), color=ORANGE)
    arrow(ax, (4.5, 2.65), (4.5, 2.3), ORANGE)
    label(ax, 5.4, 2.9, "halve what is left to search", ORANGE)
    line(ax, (8.1, 1.5), (8.1, 0.85), (0.9, 0.85))
    arrow(ax, (0.9, 0.85), (0.9, 1.5))
    label(ax, 4.5, 0.55, "if any of the report is still unexplained", GREY)


def attention(ax):
    top, low = 2.75, 1.15
    for x, name in [(0.3, "X"), (5.35, "Y"), (8.62, "output")]:
        label(ax, x, top + 0.22, name, weight="bold")
    for start, end in [(0.2, 4.85), (5.15, 8.0), (8.3, 8.85)]:
        arrow(ax, (start, top), (end, top), BLUE, width=2.5)
    for fork, join in [(0.55, 5.0), (5.65, 8.15)]:
        box(ax, join, top, "+", "white", "circle,pad=0.2")
        arrow(ax, (fork, top), (fork, low + 0.25))
        arrow(ax, (join, low + 0.25), (join, top - 0.17))
    steps = [(0.55, "norm"), (3.85, "attend"), (5.0, "Wo"), (5.65, "norm")]
    for x, text in [*steps, (6.5, "W1"), (7.3, "ReLU"), (8.15, "W2")]:
        half = 0.35 if text == "attend" else 0.28
        fill = PALE_ORANGE if text == "attend" else PALE_BLUE if "W" in text else PALE_GREY
        tile(ax, x - half, low - 0.25, 2 * half, 0.5, fill, text)
    for rise, name in [(0.65, "Wq"), (0, "Wk"), (-0.65, "Wv")]:
        arrow(ax, (0.83, low + rise / 4), (1.4, low + rise))
        tile(ax, 1.4, low + rise - 0.25, 0.56, 0.5, PALE_BLUE, name)
        text = "split" if name == "Wv" else "split,\nrotate"
        tile(ax, 2.25, low + rise - 0.25, 0.7, 0.5, PALE_GREY, text)
        arrow(ax, (1.96, low + rise), (2.25, low + rise))
        arrow(ax, (2.95, low + rise), (3.5, low + rise / 4))
    for start, end in [(4.2, 4.72), (5.93, 6.22), (6.78, 7.02), (7.58, 7.87)]:
        arrow(ax, (start, low), (end, low))
    label(ax, 4.46, low + 0.17, "merge", size=9)
    for x, name in [(1.0, "A"), (4.46, "C"), (6.07, "B")]:
        label(ax, x, low - 0.5, name, weight="bold")


def language(ax):
    window, side = "rabbit", 0.5
    table(ax, 0.3, 1.85, [list(window)], "white")
    label(ax, 1.44, 1.2, "a window of T + 1 tokens")
    for top, letters, fill, name in [
        (0.65, window[:-1], PALE_BLUE, "read: the first T"),
        (3.05, window[1:], PALE_ORANGE, "predict: the last T"),
    ]:
        for i, letter in enumerate(letters):
            tile(ax, 4.0 + 0.95 * i, top - side, side, side, fill, letter)
        label(ax, 3.85, top - side / 2, name, ha="right")
    for i in range(5):
        x = 4.25 + 0.95 * i
        for j in range(i + 1):
            line(ax, (4.25 + 0.95 * j, 0.65), (x, 1.55), color=BLUE, linewidth=0.9)
        tile(ax, x - 0.35, 1.55, 0.7, 0.45, "white", "logits")
        arrow(ax, (x, 2.0), (x, 2.55))


def projects(ax):
    tile(ax, 0.2, 1.75, 8.6, 1.3, PALE_BLUE)
    tile(ax, 0.2, 0.15, 8.6, 1.3, PALE_ORANGE)
    label(ax, 0.35, 2.87, "Your code", ha="left", weight="bold")
    label(ax, 0.35, 1.27, "The tests", ha="left", weight="bold")
    steps = ["X and y", "scale", "train", "undo the\nscaling", "parameters"]
    for i, text in enumerate(steps):
        tile(ax, 0.5 + 1.7 * i, 2.0, 1.2, 0.6, "white", text)
        if i:
            arrow(ax, (1.7 * i, 2.3), (0.5 + 1.7 * i, 2.3))
    for left, text in [
        (0.5, "accuracy"),
        (3.9, "compare with\nthe true labels"),
        (7.0, "label new,\nraw rows"),
    ]:
        tile(ax, left, 0.4, 1.5, 0.6, "white", text)
    arrow(ax, (7.9, 2.0), (7.9, 1.0))
    arrow(ax, (7.0, 0.7), (5.4, 0.7))
    arrow(ax, (3.9, 0.7), (2.0, 0.7))
