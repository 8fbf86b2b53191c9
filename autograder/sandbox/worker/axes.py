"""Make Matplotlib axes for student code, and say what it drew on them as plain data."""

import pickle
from collections.abc import Iterator
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.lines import AxLine, Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import Transform
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_spare: list[Axes] = []


class _UnseenFigure(Figure):
    def show(self, warn: bool = True) -> None:
        """Do nothing, where a figure that pyplot did not make would raise an error."""


def new_axes() -> Axes:
    """Return empty axes. They are not pyplot's current ones, so `plt.plot` does not reach them."""
    matplotlib.use("agg")  # or plt.show() would open a window and wait
    ax: Axes = _spare.pop() if _spare else pickle.loads(_blank_axes())
    FigureCanvasAgg(ax.figure.figure)
    return ax


def make_spares(count: int) -> None:
    """Make empty axes before workers are forked, so that every worker has them ready."""
    _spare.extend([new_axes() for _ in range(count)])


@cache
def _blank_axes() -> bytes:
    """Pickle empty axes, which are quicker to copy than to make. The bytes never leave here."""
    return pickle.dumps(_UnseenFigure().add_subplot())


def contents(ax: Axes) -> dict[str, Any]:
    """Return what the axes hold, in data coordinates, whichever calls drew it.

    curves    (n, 2) arrays: the vertices of each unbroken line
    endless   (2, 2) arrays: two points of each straight line that runs right across the axes
    points    (n, 2) arrays: each series of markers that no line joins
    bars      (n, 4) arrays: left, right, bottom and top of each series of bars
    labels    the text along the horizontal axis, and along the vertical one
    """
    found: dict[str, list[Floats]] = {"curves": [], "endless": [], "points": [], "bars": []}
    rectangles = []
    for artist in [*ax.lines, *ax.collections, *ax.patches]:
        if not artist.get_visible():
            continue
        if isinstance(artist, Rectangle):
            if artist.get_data_transform() is ax.transData:  # not a shaded span
                box = artist.get_bbox()
                rectangles.append([box.xmin, box.xmax, box.y0, box.y1])
        else:
            for kind, shape in _shapes(ax, artist):
                found[kind].append(shape)
    # Rectangles are one series, so that bars may be drawn one at a time.
    found["bars"].append(np.array(rectangles, dtype=float).reshape(-1, 4))
    finite = {
        kind: [shape[np.isfinite(shape).all(axis=1)] for shape in shapes]
        for kind, shapes in found.items()
    }
    drawn = {kind: [shape for shape in shapes if len(shape)] for kind, shapes in finite.items()}
    return {**drawn, "labels": [ax.get_xlabel(), ax.get_ylabel()]}


def redraw(ax: Axes, holds: dict[str, Any]) -> None:
    """Draw on `ax` what `contents` found on other axes."""
    for curve in holds["curves"]:
        ax.plot(*curve.T)
    for first, second in holds["endless"]:
        ax.axline(first, second)
    for points in holds["points"]:
        ax.scatter(*points.T)
    for left, right, bottom, top in (bars.T for bars in holds["bars"]):
        ax.bar(left, top - bottom, right - left, bottom, align="edge")
    x_label, y_label = holds["labels"]
    ax.set(xlabel=x_label or ax.get_xlabel(), ylabel=y_label or ax.get_ylabel())


def _shapes(ax: Axes, artist: Artist) -> Iterator[tuple[str, Floats]]:
    if isinstance(artist, AxLine):
        yield "endless", _axline(ax, artist)
    elif isinstance(artist, Line2D):
        yield from _line(ax, artist)
    elif isinstance(artist, PathCollection):
        yield "points", _in_data(ax, artist.get_offset_transform(), artist.get_offsets())
    elif isinstance(artist, LineCollection):
        for path in artist.get_paths():
            yield from _curves(_in_data(ax, artist.get_transform(), path.vertices))
    elif isinstance(artist, ContourSet) and not artist.filled:
        for level in artist.allsegs:
            for piece in level:
                yield from _curves(_in_data(ax, artist.get_transform(), piece))
    elif isinstance(artist, PolyCollection):
        for path in artist.get_paths():
            yield "bars", _steps(_in_data(ax, artist.get_transform(), path.vertices))
    elif isinstance(artist, Patch):
        yield "bars", _steps(_in_data(ax, artist.get_transform(), _corners(artist.get_path())))


def _line(ax: Axes, line: Line2D) -> Iterator[tuple[str, Floats]]:
    transform, given = line.get_transform(), np.asarray(line.get_xydata())
    xy = _in_data(ax, transform, given)
    if line.get_linestyle() == "None" or line.get_linewidth() == 0 or len(xy) == 1:
        if line.get_marker() not in ("None", "none", " ", "", None):
            yield "points", xy
    elif transform is ax.get_yaxis_transform() and _spans_axes(given):
        yield "endless", np.column_stack([[0.0, 1.0], given[:, 1]])
    else:
        yield from _curves(xy)
        if line.get_drawstyle() != "default":
            yield "bars", _steps(_in_data(ax, transform, line.get_path().vertices))


def _spans_axes(xy: Floats) -> bool:
    """Whether this is a level from edge to edge, its x being a share of the axes' width."""
    return len(xy) == 2 and xy[0, 1] == xy[1, 1] and min(xy[:, 0]) <= 0 and max(xy[:, 0]) >= 1


def _axline(ax: Axes, line: AxLine) -> Floats:
    transform = Artist.get_transform(line)  # AxLine's own depends on the limits of the view
    slope = line.get_slope()
    if slope is None:
        return _in_data(ax, transform, [line.get_xy1(), line.get_xy2()])
    start = _in_data(ax, transform, [line.get_xy1()])
    return np.vstack([start, start + ((0, 1) if np.isinf(slope) else (1, slope))])


def _in_data(ax: Axes, transform: Transform, vertices: Any) -> Floats:
    xy: Floats = np.ma.asarray(vertices, dtype=float).filled(np.nan).reshape(-1, 2)
    if transform is ax.transData:
        return xy
    ax.get_xlim()  # settles the limits, which Matplotlib works out lazily
    return np.asarray((transform - ax.transData).transform(xy))


def _curves(xy: Floats) -> Iterator[tuple[str, Floats]]:
    """Break a line where Matplotlib does: at each vertex that is not a number."""
    gaps = np.flatnonzero(~np.isfinite(xy).all(axis=1))
    for start, stop in zip([0, *gaps + 1], [*gaps, len(xy)]):
        if stop - start > 1:
            yield "curves", xy[start:stop]


def _corners(path: Path) -> Floats:
    """Return a path's vertices, less the placeholder that closes it."""
    vertices = np.asarray(path.vertices)
    return vertices if path.codes is None else vertices[np.asarray(path.codes) != Path.CLOSEPOLY]


def _steps(outline: Floats) -> Floats:
    """Read an outline that runs only across and upright as bars, one under each level stretch."""
    start, end = outline[:-1], outline[1:]
    upright, level = (start == end).T
    if not (upright | level).all():
        return np.empty((0, 4))
    tops = level & ~upright
    sides = np.sort([start[tops, 0], end[tops, 0]], axis=0)
    return np.column_stack([*sides, np.zeros(tops.sum()), start[tops, 1]])
