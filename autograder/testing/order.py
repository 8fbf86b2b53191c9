"""Putting an answer into the order of the one that is wanted, for when order is free."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.sandbox.worker.arrays import as_numpy, library_of
from autograder.sandbox.worker.tables import is_numbering, is_table
from autograder.sandbox.worker.wire import block_shape

Same = Callable[[Any, Any], bool]


def in_order_of(got: Any, want: Any, same: Same) -> Any:
    """Move the items of a list, or the rows of an array or table, to where their equals are.

    The parts of a tuple or dict have their places, so each of them is put in order by itself.
    """
    if isinstance(want, tuple) and isinstance(got, tuple | list) and len(got) == len(want):
        parts = [in_order_of(*pair, same) for pair in zip(got, want)]
        return parts if isinstance(got, list) else tuple(parts)
    if isinstance(want, dict) and isinstance(got, dict):
        return {key: in_order_of(item, want.get(key), same) for key, item in got.items()}
    if isinstance(want, tuple) or not 0 < _length(want) == _length(got):
        return got
    if hasattr(want, "iloc") and hasattr(got, "iloc"):
        return _table_in_order_of(got, want, same)
    mine, right = (np.asarray(side) if is_table(side) else as_numpy(side) for side in (got, want))
    places = _places(mine, right, same)
    if isinstance(got, list | tuple):
        return (list if isinstance(got, list) else tuple)(got[place] for place in places)
    return got.take(places) if is_table(got) else got[np.array(places)]


def _length(value: Any) -> int:
    if isinstance(value, list | tuple) or is_table(value):
        return len(value)
    is_dense = isinstance(value, np.ndarray) or library_of(value) in ("torch", "jax")
    return len(value) if is_dense and value.ndim else 0


def _table_in_order_of(got: Any, want: Any, same: Same) -> Any:
    """Reorder a table's rows with their labels, or without if the wanted rows are only numbered."""
    if got.ndim == want.ndim == 2 and got.columns.is_unique:
        known = [name for name in want.columns.unique() if name in list(got.columns)]
        got = got[known] if len(known) == got.shape[1] else got
    is_numbered = is_numbering(want.index)

    def rows(table: Any) -> list[Any]:
        cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
        return [(row,) for row in cells] if is_numbered else list(zip(table.index, cells))

    got = got.iloc[_places(rows(got), rows(want), same)]
    return got.set_axis(want.index) if is_numbered else got


def _places(got: Any, want: Any, same: Same) -> list[int]:
    """Find, for each wanted item, the place of the answer's item that goes with it."""
    if (shape := block_shape(want)) and shape == block_shape(got):  # the quick way, for numbers
        if len(shape) == 1:
            return list(np.argsort(got)[np.argsort(np.argsort(want))])
        if not same(np.sort(got, axis=0), np.sort(want, axis=0)):
            return list(range(len(got)))
    got, want = list(got), list(want)
    left, places, is_wrong = deque(_sorting(got)), [0] * len(want), False
    for place in _sorting(want):
        # Sorting pairs nearly all, but rounding may have put a few on the wrong side of each other.
        match = None if is_wrong else next((n for n in left if same(got[n], want[place])), None)
        is_wrong = match is None
        places[place] = left[0] if match is None else match
        left.remove(places[place])
    return places


def _sorting(items: list[Any]) -> list[int]:
    return sorted(range(len(items)), key=lambda place: _key(items[place]))


def _key(value: Any) -> tuple[int, Any]:
    """Sort anything, with numbers that are close as equals."""
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return 0, [_key(item) for item in value]
    if isinstance(value, dict):
        return 1, sorted((str(key), _key(item)) for key, item in value.items())
    if isinstance(value, int):
        return 2, value
    if block_shape(value) == () and np.isfinite(value):
        return 2, float(f"{round(float(value.real), 4):.5g}")
    return 3, value if isinstance(value, str) else repr(value)
