"""Loading libraries before a worker is confined and timed."""

import importlib
from collections.abc import Collection
from contextlib import suppress

_ALWAYS = "numpy.random numpy.typing numpy.ma encodings.ascii fractions"
# What importing a library leaves until its first use, which each worker would pay for again.
_PARTS = {
    "matplotlib": "matplotlib.pyplot",
    "pandas": "pandas.core.reshape.reshape pandas.io.formats.csvs pandas.io.formats.string",
    "scipy": "scipy.integrate scipy.linalg scipy.optimize scipy.special scipy.stats",
    "sklearn": "sklearn.cluster sklearn.compose sklearn.decomposition sklearn.ensemble "
    "sklearn.impute sklearn.linear_model sklearn.metrics sklearn.model_selection "
    "sklearn.naive_bayes sklearn.neighbors sklearn.pipeline sklearn.preprocessing sklearn.svm",
}


def load(libraries: Collection[str], spare_axes: int = 0) -> None:
    """Import trusted libraries. One that is missing is left for the code that wants it to find."""
    parts = [part for name in libraries for part in _PARTS.get(name, "").split()]
    for name in [*_ALWAYS.split(), *libraries, *parts]:
        with suppress(ImportError):
            importlib.import_module(name)
    if "matplotlib" in libraries:
        _draw_once(spare_axes)


def _draw_once(spare_axes: int) -> None:
    """Set up, for every worker, what a first drawing sets up."""
    importlib.import_module("matplotlib.pyplot").switch_backend("agg")
    from autograder.sandbox.worker import axes

    ax = axes.new_axes()
    for draw in (ax.plot, ax.scatter, ax.bar):
        draw([0, 1], [1, 2])
    axes.contents(ax)
    axes.make_spares(spare_axes)
