"""pandas' tables, labels, arrays and scalars as plain data. It is imported only if one arrives."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

# The types that a column may name, with its items as a list or as a count of ticks. Any other
# crosses as Python objects.
_LISTED = re.compile(
    r"str|string|boolean|U?Int\d\d?|Float\d\d"
    r"|(u?int\d\d?|float|double|bool|(large_)?string)\[pyarrow\]"
)
_TICKED = re.compile(r"(datetime|timedelta)64\[\w\w?(, \w[\w+:-]*(/[\w+-]+)*)?\]|period\[[\w-]+\]")
_BYTES_PER_COLUMN = 1000


def is_table(value: object) -> bool:
    """Whether this is a DataFrame, a Series, an Index or one of pandas' arrays."""
    return "pandas" in sys.modules and (
        _is(value, "pandas", "DataFrame", "Series", "Index")
        or _is(value, "pandas.api.extensions", "ExtensionArray")
    )


def is_numbering(index: Any) -> bool:
    """Whether this is pandas' own count from 0, and not labels that happen to be 0, 1, 2."""
    is_range = _is(index, "pandas", "RangeIndex")
    return is_range and index.name is None and (index.start, index.step) == (0, 1)


def is_from_pandas(value: object) -> bool:
    return "pandas" in sys.modules and (
        is_table(value)
        or _is(value, "pandas", "Timestamp", "Timedelta", "Period", "Interval")
        or _is(value, "pandas.api.typing", "NAType", "NaTType")
        or _is(value, "pandas.api.extensions", "ExtensionDtype")
        or _is(value, "pandas.tseries.offsets", "BaseOffset")
    )


def _is(value: object, module: str, *kinds: str) -> bool:
    found = sys.modules.get(module)
    return found is not None and any(isinstance(value, getattr(found, k, ())) for k in kinds)


def take_apart(value: Any) -> list[Any]:
    pandas = sys.modules["pandas"]
    if isinstance(value, pandas.DataFrame):
        return ["frame", value.index, value.columns, [_column(c.array) for _, c in value.items()]]
    if isinstance(value, pandas.Series):
        return ["series", value.index, value.name, _column(value.array)]
    if is_numbering(value):
        return ["numbering", len(value)]
    if isinstance(value, pandas.Index):
        levels = [_column(value.get_level_values(n).array) for n in range(value.nlevels)]
        if isinstance(value, pandas.MultiIndex):
            return ["levels", list(value.names), levels]
        return ["index", getattr(value, "freqstr", None), value.name, *levels]
    if is_table(value):
        return ["array", _column(value)]
    if value is pandas.NA or value is pandas.NaT:
        return ["missing", value is pandas.NA]
    if isinstance(value, pandas.offsets.BaseOffset):
        return ["offset", value.freqstr]
    if isinstance(value, pandas.api.extensions.ExtensionDtype):
        return ["type", _column(pandas.array([], value))]
    return ["item", _column(pandas.array([value]))]


def _column(array: Any) -> list[Any]:
    kind = str(array.dtype)
    if kind == "category":
        return [kind, array.codes, array.categories, bool(array.ordered)]
    if kind.startswith("interval"):
        return ["interval", array.left, array.right, array.closed]
    if kind.startswith("Sparse"):
        return ["sparse", array.to_dense(), array.fill_value]
    if hasattr(array, "asi8"):
        if not _TICKED.fullmatch(kind):
            raise ValueError(f"its time zone has no name: {kind}")
        return [kind, array.asi8]
    if _LISTED.fullmatch(kind):
        return [kind, array.tolist()]
    values = np.asarray(array)
    return ["numbers", values] if values.dtype.kind in "biufc" else ["object", values.tolist()]


def put_together(weigh: Callable[[int], None], *parts: Any) -> Any:
    """Rebuild a value from parts that may be forged. `weigh` is told the bytes that it needs."""
    import pandas

    def values(column: list[Any]) -> Any:
        weigh(_BYTES_PER_COLUMN)
        found = _values(pandas, *column)
        if found.dtype.kind in "OUT" and any(map(_is_dangerous_label, found.tolist())):
            raise ValueError("a label that NumPy would act on")
        return found

    match parts:
        case "frame", pandas.Index() as index, pandas.Index() as names, list(columns):
            found = {n: pandas.Series(c, dtype=c.dtype) for n, c in enumerate(map(values, columns))}
            frame = pandas.DataFrame(found, None if found else range(len(index)))
            return frame.set_axis(index, axis=0).set_axis(names, axis=1)
        case "series", pandas.Index() as index, name, column:
            return pandas.Series(found := values(column), index, found.dtype, name)
        case "numbering", int(length) if length >= 0:
            weigh(_BYTES_PER_COLUMN + 8 * length)  # as much as it takes once it is written out
            return pandas.RangeIndex(length)
        case "index", frequency, name, column:
            index = pandas.Index(
                found := values(column), found.dtype, name=name, tupleize_cols=False
            )
            if isinstance(index, pandas.DatetimeIndex | pandas.TimedeltaIndex):
                with suppress(ValueError):  # a calendar with its own holidays has no name
                    index.freq = frequency
            return index
        case "levels", list(names), list(levels):
            return pandas.MultiIndex.from_arrays(list(map(values, levels)), names=names)
        case "array", column:
            return pandas.array(found := values(column), found.dtype)
        case "missing", bool(is_plain):
            return pandas.NA if is_plain else pandas.NaT
        case "offset", str(name):
            return pandas.tseries.frequencies.to_offset(name)
        case "type", column:
            return values(column).dtype
        case "item", column:
            return values(column)[0]
    raise ValueError("not a table")


def _is_dangerous_label(item: object) -> bool:
    """Whether NumPy would take this label of a Series for an address in memory, and read it."""
    return isinstance(item, str) and item == "__array_interface__"


def _values(pandas: Any, kind: str, values: Any, *rest: Any) -> Any:
    if not isinstance(values, list | np.ndarray | pandas.Index):
        raise TypeError("a column is a list or an array")
    if kind == "numbers":
        return values
    if kind == "category":
        return pandas.Categorical.from_codes(values, *rest[:2])  # a fourth would skip its checks
    if kind == "interval":
        return pandas.arrays.IntervalArray.from_arrays(values, *rest[:2])
    if kind == "sparse":
        return pandas.arrays.SparseArray(values, fill_value=rest[0])
    if _LISTED.fullmatch(kind):
        return pandas.array(values, dtype=kind)
    if not _TICKED.fullmatch(kind):
        return np.fromiter(values, object, len(values))
    if kind.startswith("period"):
        return pandas.arrays.PeriodArray(values, dtype=kind)
    return pandas.Series(values).astype(kind).array
