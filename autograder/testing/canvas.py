"""What a test passes as `ax`, and the questions that it can then ask about the drawing.

Each `has_...` method answers yes or no; its `expect_...` twin fails the test with a message.
Whatever else is drawn besides, such as a margin or a second outline, does no harm.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from autograder.sandbox.worker.wire import Surface
from autograder.testing.checks import require

Floats = NDArray[np.float64]
Function = Callable[[Floats], Any]

TOLERANCE = 1e-6
SAG = 0.1  # how far a curve may stray between its vertices, as a share of its greatest height
NARROWEST_BAR = 0.75  # as a share of its bin: gaps between bars are a matter of style
SHOWN = 6  # the most series, or items of one, that a message lists


class Canvas(Surface):
    """Stands for Matplotlib axes: `ax = Canvas(); student.draw(ax, x); ax.expect_points(...)`."""

    @property
    def curves(self) -> list[Floats]:
        """The vertices, (n, 2), of each line that has two ends."""
        return self._arrays("curves", 2)

    @property
    def endless(self) -> list[Floats]:
        """Two points, (2, 2), of each straight line that runs right across the axes."""
        return [line for line in self._arrays("endless", 2) if len(line) == 2]

    @property
    def points(self) -> list[Floats]:
        """Each series, (n, 2), of markers that no line joins."""
        return self._arrays("points", 2)

    @property
    def bars(self) -> list[Floats]:
        """Each series of bars: rows of left, right, bottom and top. Flat bars are left out."""
        series = [bars[bars[:, 2] != bars[:, 3]] for bars in self._arrays("bars", 4)]
        return [bars[np.argsort(bars[:, 0])] for bars in series if len(bars)]

    @property
    def labels(self) -> list[str]:
        """The text along the horizontal axis, and along the vertical one."""
        labels = self._list("labels")
        require(len(labels) == 2 and all(isinstance(text, str) for text in labels), _UNREADABLE)
        return [text.strip() for text in labels]

    def has_points(self, x: ArrayLike, y: ArrayLike, alone: bool = False) -> bool:
        """Whether these points are marked; if `alone`, as one series that holds no others."""
        wanted = _pairs(x, y)
        if alone:
            return any(_among(wanted, drawn) and _among(drawn, wanted) for drawn in self.points)
        return bool(self.points) and _among(wanted, np.vstack(self.points))

    def has_series(self, x: ArrayLike, y: ArrayLike) -> bool:
        """Whether these points are marked, or joined in order by a line."""
        wanted = _pairs(x, y)
        return self.has_points(x, y) or any(
            _near(curve, wanted).all() or _near(curve[::-1], wanted).all()
            for curve in self._strokes()
            if len(curve) == len(wanted)
        )

    def has_line(self, slope: float, intercept: float, low: float, high: float) -> bool:
        """Whether this straight line is drawn, at least from x = low to x = high."""

        def on_line(xy: Floats) -> bool:
            return bool(_near(xy[:, 1], slope * xy[:, 0] + intercept).all())

        return any(on_line(xy) and _covers(xy, low, high) for xy in self._strokes()) or any(
            on_line(_extended(xy, low, high)) for xy in self.endless if xy[0, 0] != xy[1, 0]
        )

    def has_curve(self, f: Function, low: float, high: float) -> bool:
        """Whether one line follows f, in order and closely, at least from x = low to x = high."""
        return any(not _curve_faults(xy, f, low, high) for xy in self._strokes())

    def has_bars(self, edges: ArrayLike, heights: ArrayLike) -> bool:
        """Whether one series has just these bars, each standing on 0 between two of the edges."""
        wanted = _bars(edges, heights)
        return any(_same_bars(drawn, wanted) for drawn in self.bars)

    def expect_points(
        self, x: ArrayLike, y: ArrayLike, alone: bool = False, what: str = "the data"
    ) -> None:
        if not self.has_points(x, y, alone):
            how = "a series of its own, of points" if alone else "points"
            self._fail(f"{what} as {how} that are not joined up: {_show_xy(_pairs(x, y))}")

    def expect_series(self, x: ArrayLike, y: ArrayLike, what: str = "the series") -> None:
        if not self.has_series(x, y):
            self._fail(f"{what}, as a line or as points: {_show_xy(_pairs(x, y))}")

    def expect_line(
        self, slope: float, intercept: float, low: float, high: float, what: str = "a line"
    ) -> None:
        if not self.has_line(slope, intercept, low, high):
            start, end = (_show_xy(_pairs([x], [slope * x + intercept])) for x in (low, high))
            self._fail(f"{what}, straight from {start} to {end} or beyond")

    def expect_curve(self, f: Function, low: float, high: float, what: str = "a curve") -> None:
        if not self.has_curve(f, low, high):
            faults = [_curve_faults(xy, f, low, high) for xy in self._strokes()]
            nearest = f"; the closest line {min(faults, key=len)[0]}" if faults else ""
            self._fail(f"{what} from x = {low:.7g} to {high:.7g} or beyond{nearest}")

    def expect_bars(self, edges: ArrayLike, heights: ArrayLike, what: str = "bars") -> None:
        if not self.has_bars(edges, heights):
            self._fail(f"{what}: {_show_bars(_bars(edges, heights))}")

    def expect_labels(self) -> None:
        bare = [axis for axis, text in zip("xy", self.labels) if not text]
        require(not bare, f"a label on each axis, but there is none for {' or '.join(bare)}")

    def _fail(self, wanted: str) -> None:
        drawn = [
            *(f"points at {_show_xy(xy)}" for xy in self.points),
            *(f"a line joining {_show_xy(xy)}" for xy in self.curves),
            *(f"an endless line through {_show_xy(xy)}" for xy in self.endless),
            *(f"bars: {_show_bars(bars)}" for bars in self.bars),
        ]
        if len(drawn) > SHOWN:
            drawn[SHOWN:] = [f"and {len(drawn) - SHOWN} more"]
        listed = "".join(f"\n  {item}" for item in drawn) or " no points, lines or bars"
        require(False, f"{wanted}\nax holds:{listed}")

    def _strokes(self) -> list[Floats]:
        """List the curves, and also each run of them that was drawn end to end."""
        curves = self.curves
        runs: list[list[Floats]] = []
        for curve in curves:
            if runs and (runs[-1][-1][-1] == curve[0]).all():
                runs[-1].append(curve[1:] if len(curve) > 1 else curve)
            else:
                runs.append([curve])
        return curves + [np.vstack(run) for run in runs if len(run) > 1]

    def _list(self, kind: str) -> list[Any]:
        # `holds` comes from the process where student code ran, so it may be anything.
        holds: Any = self.holds
        require(isinstance(holds, dict) and isinstance(holds.get(kind), list), _UNREADABLE)
        return list(holds[kind])

    def _arrays(self, kind: str, columns: int) -> list[Floats]:
        arrays = self._list(kind)
        require(all(_is_table(array, columns) for array in arrays), _UNREADABLE)
        return arrays


_UNREADABLE = "a drawing on ax that can be read back"


def _is_table(array: Any, columns: int) -> bool:
    return (
        isinstance(array, np.ndarray)
        and array.dtype == np.float64
        and array.shape[1:] == (columns,)
        and len(array) > 0
        and bool(np.isfinite(array).all())
    )


def _pairs(x: ArrayLike, y: ArrayLike) -> Floats:
    return np.column_stack([x, y]).astype(float)


def _slack(wanted: Any) -> Any:
    return TOLERANCE * np.maximum(1, np.abs(wanted))


def _near(drawn: Floats, wanted: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.abs(drawn - wanted) <= _slack(wanted))


def _among(some: Floats, others: Floats) -> bool:
    return all(_near(others, point).all(axis=1).any() for point in some)


def _covers(xy: Floats, low: float, high: float) -> bool:
    return bool(xy[:, 0].min() <= low + _slack(low) and xy[:, 0].max() >= high - _slack(high))


def _extended(xy: Floats, low: float, high: float) -> Floats:
    """Return the points at x = low and x = high on the straight line through these two."""
    (x0, y0), (x1, y1) = xy
    x = np.array([low, high])
    return _pairs(x, y0 + (x - x0) * (y1 - y0) / (x1 - x0))


def _curve_faults(xy: Floats, f: Function, low: float, high: float) -> list[str]:
    """Say each way in which a line fails to be the curve of f."""
    x, y = xy.T if xy[0, 0] <= xy[-1, 0] else xy[::-1].T
    faults = []
    with np.errstate(all="ignore"):
        heights = np.asarray(f(x), dtype=float)
    if not _near(y, heights).all():
        worst = np.argmax(np.abs(y - heights))
        faults.append(f"has height {y[worst]:.7g} at x = {x[worst]:.7g}, not {heights[worst]:.7g}")
    if (np.diff(x) < 0).any():
        faults.append("goes back and forth")
    if not _covers(xy, low, high):
        faults.append(f"reaches only from {x.min():.7g} to {x.max():.7g}")
    grid = np.linspace(low, high, 200)
    if np.abs(np.interp(grid, x, y) - f(grid)).max() > SAG * np.abs(f(grid)).max():
        faults.append(f"has too few points ({len(x)}) to follow the curve")
    return faults


def _bars(edges: ArrayLike, heights: ArrayLike) -> Floats:
    sides, tops = np.asarray(edges, dtype=float), np.asarray(heights, dtype=float)
    bars = np.column_stack([sides[:-1], sides[1:], np.zeros(len(tops)), tops])
    return bars[np.flatnonzero(tops)]


def _same_bars(drawn: Floats, wanted: Floats) -> bool:
    left, right, _, _ = drawn.T[:, :, np.newaxis]
    low, high, _, _ = wanted.T
    fits = (
        (left >= low - _slack(low))
        & (right <= high + _slack(high))
        & (right - left >= (NARROWEST_BAR - TOLERANCE) * (high - low))
        & _near(drawn[:, np.newaxis, 2:], wanted[:, 2:]).all(axis=2)
    )
    return bool(fits.any(axis=0).all() and fits.any(axis=1).all())


def _shortened(show: Callable[..., str], rows: Floats) -> str:
    if len(rows) <= SHOWN:
        return ", ".join(show(*row) for row in rows)
    return f"{_shortened(show, rows[: SHOWN - 2])}, ..., {show(*rows[-1])} ({len(rows)} in all)"


def _show_xy(xy: Floats) -> str:
    return _shortened(lambda x, y: f"({x + 0:.7g}, {y + 0:.7g})", xy)


def _show_bars(bars: Floats) -> str:
    def show(left: float, right: float, bottom: float, top: float) -> str:
        standing = f", standing on {bottom:.7g}," if bottom else ""
        return f"height {top - bottom:.7g}{standing} from {left:.7g} to {right:.7g}"

    return _shortened(show, bars)
