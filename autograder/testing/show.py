"""Values as short text that can be pasted into Python."""

import math
from pathlib import PurePath
from typing import Any

import numpy as np

from autograder.sandbox.worker.arrays import as_numpy, library_of
from autograder.sandbox.worker.tables import is_table
from autograder.sandbox.worker.wire import Surface

_MAX_DEPTH = 5
_MAKERS = {"torch": "torch.tensor", "jax": "jnp.array", "scipy.sparse": "scipy.sparse.csr_array"}


def show(value: object, elements: int = 40, digits: int | None = 10) -> str:
    """Write about `elements` numbers at most, to `digits` digits, or exactly if that is None."""
    return _ValueWriter(elements, digits).write(value, 0)


class _ValueWriter:
    def __init__(self, elements: int, digits: int | None) -> None:
        self.left = elements
        self.digits = digits

    def write(self, value: Any, depth: int) -> str:
        if isinstance(value, np.ndarray) and value.ndim:
            return self._array(value)
        if library := library_of(value):
            if library_of(dense := as_numpy(value)) or dense.size > max(self.left, 6):
                return f"<{type(value).__name__} of shape {tuple(value.shape)}>"
            return f"{_MAKERS[library]}({self.write(dense.tolist(), depth)})"
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind not in "mM":
            value = value.item()
        if is_table(value):
            return self._table(value, depth)
        if isinstance(value, dict):
            pairs = self._each(value.items(), depth, self._pair)
            return f"{{{pairs}}}"
        if isinstance(value, list | tuple | set):
            ordered = sorted(value, key=repr) if isinstance(value, set) else value
            items = self._each(ordered, depth, self.write)
            if isinstance(value, tuple):
                return f"({items},)" if len(value) == 1 else f"({items})"
            return f"[{items}]" if isinstance(value, list) else f"{{{items}}}"
        self.left -= 1
        return self._single(value)

    def _pair(self, pair: tuple[object, object], depth: int) -> str:
        return f"{self.write(pair[0], depth)}: {self.write(pair[1], depth)}"

    def _each(self, items: Any, depth: int, write: Any) -> str:
        parts = []
        for item in items:
            if self.left <= 0 or depth > _MAX_DEPTH:
                parts.append("...")
                break
            before = self.left
            parts.append(write(item, depth + 1))
            self.left = min(self.left, before - 1)
        return ", ".join(parts)

    def _table(self, table: Any, depth: int) -> str:
        if table.size > max(self.left, 6):
            columns = f": {self.write(list(table.columns), depth)}" if table.ndim == 2 else ""
            return f"<{type(table).__name__} of shape {table.shape}{columns}>"
        data = (
            {name: column.tolist() for name, column in table.items()}
            if table.ndim == 2
            else table.tolist()
        )
        labels = list(getattr(table, "index", range(len(table))))
        index = "" if labels == list(range(len(table))) else f", index={show(labels)}"
        maker = type(table).__name__ if hasattr(table, "to_frame") or table.ndim == 2 else "array"
        return f"pd.{maker}({self.write(data, depth)}{index})"

    def _array(self, array: Any) -> str:
        if array.size == 0 or (array.size > 3 and array.dtype == float and not array.any()):
            return f"np.zeros({array.shape})"
        if array.size > max(self.left, 6):
            self.left -= 20  # which is about as long as this summary
            first = ", ".join(map(self._single, array.flat[:6].tolist()))
            return f"<array of shape {array.shape}: {first}, ...>"
        self.left = max(self.left, array.size)
        if array.dtype.kind in "mM":
            return f"np.{array!r}"
        return f"np.array({self.write(array.tolist(), 0)})"

    def _single(self, value: object) -> str:
        if isinstance(value, float):
            if not math.isfinite(value):
                return repr(value).replace("nan", "np.nan").replace("inf", "np.inf")
            return repr(value if self.digits is None else float(f"{value:.{self.digits}g}"))
        if isinstance(value, np.random.Generator):
            seed = getattr(value.bit_generator.seed_seq, "entropy", "")
            return f"np.random.default_rng({seed})"
        if isinstance(value, Surface):
            return "plt.figure().subplots()"
        if isinstance(value, PurePath):  # its folder differs from run to run
            return repr(value.name if value.is_absolute() else value.as_posix())
        if isinstance(value, np.ufunc):
            return f"np.{value.__name__}"
        if getattr(type(value), "__name__", "").endswith(("function", "_method", "Dispatcher")):
            library = {"numpy": "np.", "math": "math."}.get(getattr(value, "__module__", ""), "")
            return f"{library}{getattr(value, '__name__', 'f')}"
        if isinstance(value, str | bytes) and len(value) > 200:
            return f"{value[:200]!r}..."
        return repr(value)
