"""`plot`: a module's picture, drawn panel by panel with the student's own functions."""

import io
import os
import runpy
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import matplotlib
import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.backends.registry import backend_registry
from matplotlib.figure import Figure

from autograder.errors import InputError
from autograder.sandbox.worker.loader import Loader, describe_error
from autograder.source.source import Submission
from autograder.study.panels import Student, explain
from autograder.text import printable
from autograder.timeout import TimeLimit

__all__ = ["Axes", "Picture", "Student", "draw", "load", "save", "screen", "show"]

Panel = Callable[[Axes, Student], None]
SECONDS = 10.0
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.fontsize": 8.5,
    "figure.constrained_layout.hspace": 0.06,
    "figure.constrained_layout.wspace": 0.05,
}


class Picture(Figure):
    # Why some panels are not drawn; empty if all are.
    notes: tuple[str, ...] = ()

    def _repr_png_(self) -> bytes:
        """Lets a notebook display it, whether or not pyplot has been used there."""
        self.savefig(png := io.BytesIO(), format="png")
        return png.getvalue()


def draw(script: Path | str, namespace: Mapping[str, Any], seconds: float = SECONDS) -> Picture:
    """Draw a course/pictures/ script with the functions in `namespace`, such as `globals()`."""
    panels = _read_panels(script)
    columns = min(2, len(panels))
    rows = -(-len(panels) // columns)
    notes = []
    with _undisturbed(), plt.style.context(["default", _STYLE]):
        picture = Picture(figsize=(4.6 * columns, 3.4 * rows), layout="constrained")
        for number, panel in enumerate(panels, 1):
            ax = picture.add_subplot(rows, columns, number)
            limit = TimeLimit(seconds)
            student = Student(namespace, limit)
            if error := limit.attempt(partial(panel, ax, student)):
                notes.append(printable(explain(student, error), 250))
                ax.remove()
                ax = picture.add_subplot(rows, columns, number)
                _write_note(ax, notes[-1])
            ax.set_title((panel.__doc__ or "").partition("\n")[0])
    picture.notes = tuple(dict.fromkeys(notes))
    return picture


def load(work: Submission, module: str, seconds: float = SECONDS) -> dict[str, Any]:
    """Run a module's code in this process, unconfined, and return its namespace."""
    limit = TimeLimit(seconds)
    loader = Loader(work.sources, may_run=limit.renew, catches=BaseException)
    with _undisturbed(), matplotlib.rc_context():
        limit.attempt(lambda: loader.load(module))
    return vars(loader.load(module))


def screen() -> str | None:
    """Find the Matplotlib backend that can open a window here, if there is one."""
    try:
        plt.switch_backend(backend := plt.get_backend())
    except (ImportError, RuntimeError):
        return None
    _, toolkit = backend_registry.resolve_backend(backend)  # type: ignore[no-untyped-call]
    return backend if toolkit else None


def show(picture: Picture, title: str, backend: str) -> None:
    """Open a window, and wait until it is closed."""
    plt.switch_backend(backend)
    plt.figure(title, FigureClass=lambda **_: picture)  # type: ignore[arg-type]
    plt.show(block=True)


def save(picture: Picture, path: Path) -> None:
    # Rendered first, so that a failure leaves an earlier file as it was.
    rendered = io.BytesIO()
    try:
        with warnings.catch_warnings(action="ignore"):
            picture.savefig(rendered, format=path.suffix[1:] or "png")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(rendered.getvalue())
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"Cannot write {path}: {error}") from None


def _read_panels(script: Path | str) -> list[Panel]:
    try:
        panels = runpy.run_path(str(script)).get("PANELS")
    except Exception as error:
        raise InputError(f"Cannot run {script}: {describe_error(error)}") from None
    if not panels:
        raise InputError(f"{script} has no list of PANELS.")
    return list(panels)


def _write_note(ax: Axes, note: str) -> None:
    ax.set(xticks=[], yticks=[], facecolor="0.95")
    ax.spines[:].set_visible(False)
    text = textwrap.fill(note, 44)
    ax.text(0.5, 0.5, text, ha="center", va="center", fontsize=10.5, parse_math=False)


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Keep the student's code from printing, waiting for input or opening windows."""
    figures = set(plt.get_fignums())
    with (
        open(os.devnull, "w", encoding="utf-8", errors="ignore") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
        patch("sys.stdin", io.StringIO()),
        patch("matplotlib.use"),
        patch("matplotlib.pyplot.show"),
    ):
        try:
            yield
        finally:
            for number in set(plt.get_fignums()) - figures:
                plt.close(number)
