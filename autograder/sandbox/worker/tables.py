"""pandas' DataFrame, Series and Index as plain data. pandas is imported only when one arrives."""

import re
import sys
from typing import Any

import numpy as np

# The types that a column may name. Any other crosses as plain Python objects.
_TYPES = re.compile(
    r"str|string|boolean|U?Int\d\d?|Float\d\d|(datetime|timedelta)64\[\w\w?(, [\w/+:-]+)?\]"
)


def is_table(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return False
    kinds = ("DataFrame", "Series", "Index", "Categorical")
    return any(isinstance(value, getattr(pandas, kind, ())) for kind in kinds)


def take_apart(table: Any) -> list[Any]:
    pandas = sys.modules["pandas"]
    if isinstance(table, pandas.DataFrame):
        return ["frame", table.index, table.columns, [_column(c) for _, c in table.items()]]
    if isinstance(table, pandas.Series):
        return ["series", table.index, table.name, _column(table)]
    if isinstance(table, pandas.Categorical):
        return take_apart(pandas.Series(table))
    levels = [table.get_level_values(level) for level in range(table.nlevels)]
    return ["index", None, list(table.names), [_column(level) for level in levels]]


def _column(values: Any) -> list[Any]:
    kind = values.dtype
    if isinstance(kind, np.dtype) and kind.kind in "biufc":
        return ["numbers", values.to_numpy()]
    if kind == "category":
        return ["category", values.array.codes, kind.categories, bool(kind.ordered)]
    if kind.kind in "mM":
        return [str(kind), values.array.view("int64")]
    pandas = sys.modules["pandas"]
    items = [None if item is pandas.NA or item is pandas.NaT else item for item in values.tolist()]
    items = [
        str(item) if type(item).__module__.startswith(("pandas", "datetime")) else item
        for item in items
    ]
    return [str(kind) if _TYPES.fullmatch(str(kind)) else "object", items]


def put_together(kind: str, index: Any, names: Any, data: Any) -> Any:
    """Rebuild a table from parts that may have been forged."""
    try:
        import pandas

        if kind == "series":
            values = _values(pandas, *data)
            return pandas.Series(values, index, dtype=values.dtype, name=names)
        columns = [_values(pandas, *column) for column in data]
        if kind == "frame":
            parts = {
                n: pandas.Series(column, dtype=column.dtype) for n, column in enumerate(columns)
            }
            frame = pandas.DataFrame(parts, None if parts else range(len(index)))
            return frame.set_axis(index, axis=0).set_axis(names, axis=1)
        if len(columns) > 1:
            return pandas.MultiIndex.from_arrays(columns, names=names)
        return pandas.Index(columns[0], columns[0].dtype, name=names[0], tupleize_cols=False)
    except Exception as error:
        raise ValueError(f"not a table that can be read: {error}") from None


def _values(pandas: Any, kind: str, values: Any, *categories: Any) -> Any:
    if not isinstance(values, list | np.ndarray):
        raise TypeError("a column is a list or an array")
    if kind == "numbers":
        return values
    if kind == "category":
        return pandas.Categorical.from_codes(values, *categories)
    if not _TYPES.fullmatch(kind):
        return np.fromiter(values, object, len(values))
    if kind.startswith(("datetime", "timedelta")):
        return pandas.Series(values).astype(kind).array
    return pandas.array(values, dtype=kind)
