"""The only data that crosses between judge and worker: msgpack, plus a few tagged kinds."""

import math
import numbers
import re
from collections.abc import Callable, ItemsView, KeysView, Mapping, Sequence, ValuesView
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any
from zoneinfo import ZoneInfo

import msgpack
import numpy as np

from autograder.sandbox.worker import arrays, tables

TAG = "\0"
# Extension types: a byte for the length of the layout, the layout, and then the data.
ARRAY, SCALAR = 1, 2
# What one decoded message may occupy, by the estimate in `Codec.weight`.
WEIGHT_PER_MESSAGE_BYTE = 10
_MAX_INTEGER_BYTES = 512
_MAX_EXPORTED_TYPES = 100
# Up to this many bytes, the lists in a message are not worth weighing.
_SMALL_MESSAGE = 500
_DTYPES = {
    np.dtype(name).str: np.dtype(name)
    for name in ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16")
}
_TICKS = re.compile(r"[<>][mM]8(\[\w+\])?")
_CALENDAR: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}
NUMBERS = (int, float, complex, np.number, np.bool_)
_SCALARS = (np.float64, np.int64, np.bool_)
_PLAIN_NUMBERS = {float, int, bool, np.float64, np.int64}
_DTYPE_NAMES = {dtype: name for name, dtype in _DTYPES.items()}
# msgpack.ExtType, without the checks that would take a third of an array's time.
_extension = partial(tuple.__new__, msgpack.ExtType)


class Surface:
    """Stands for a Matplotlib Axes: made in the worker, and returned as what it `holds`."""

    holds: Any = None


class PlainNamedTuple(tuple[Any, ...]):
    """A named tuple that has crossed: its fields can still be read by name."""

    _fields: tuple[str, ...] = ()

    def __getattr__(self, name: str) -> Any:
        # No real field starts so. NumPy would read any address that `__array_interface__` names.
        if name not in self._fields or name.startswith("_"):
            raise AttributeError(f"the result has no field {name!r}")
        return self[self._fields.index(name)]

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self))


class Unsendable(Exception):
    """A value is not plain data, or is past the limits."""


def _no_export(value: object) -> list[Any]:
    raise Unsendable(f"a {type(value).__name__} is not plain data")


def _no_import(kind: str, *fields: Any) -> object:
    raise Unsendable(f"unknown kind {kind!r}")


class Codec:
    """Encodes plain data; `export` and `restore` handle the kinds that only one side knows."""

    def __init__(
        self,
        export: Callable[[Any], list[Any]] = _no_export,
        restore: Callable[..., object] = _no_import,
        max_bytes: float = math.inf,
    ) -> None:
        self._export = export
        self._restore = restore
        # Types that have been found not to be plain data, which takes many tests to find.
        self._exported: set[type] = set()
        self._max_weight = max_bytes * WEIGHT_PER_MESSAGE_BYTE
        self._packer = msgpack.Packer(
            default=self._tag, strict_types=True, unicode_errors="surrogatepass"
        )
        self._unpack = partial(
            msgpack.unpackb,
            object_hook=self._untag,
            ext_hook=self._array,
            strict_map_key=False,
            unicode_errors="surrogatepass",
        )
        # Roughly the memory that the last decoded message takes: a byte can become a whole list.
        self.weight = 0

    def encode(self, value: object) -> bytes:
        try:
            data: bytes = self._packer.pack(value)
        except (ValueError, TypeError, OverflowError, RuntimeError) as error:
            raise Unsendable(f"it is too large, too deep or too unusual ({error})") from None
        return data

    def decode(self, data: bytes) -> Any:
        self.weight = len(data)
        try:
            if len(data) <= _SMALL_MESSAGE or self._max_weight == math.inf:
                return self._unpack(data)
            return self._unpack(
                data,
                list_hook=self._weigh,
                max_array_len=int(min(len(data), self._max_weight / 80)),
                max_map_len=int(min(len(data), self._max_weight / 400)),
            )
        except Exception as error:  # a library may raise anything at parts that were forged
            raise Unsendable(f"it is too large or malformed ({error})") from None

    def _weigh(self, items: Any) -> Any:
        self._add_weight(100 + 40 * len(items))
        return items

    def _add_weight(self, size: int) -> None:
        self.weight += size
        if self.weight > self._max_weight:
            raise ValueError("too many elements")

    def _tag(self, value: Any) -> object:
        if type(value) is np.ndarray and value.dtype in _DTYPE_NAMES:
            return _extension((ARRAY, _pack_layout(value.dtype, value.shape) + value.tobytes()))
        if type(value) in self._exported:
            return {TAG: self._export(value)}
        if isinstance(value, np.ndarray):
            return self._tag_array(value)
        if isinstance(value, tuple):
            if fields := getattr(value, "_fields", None):
                return {TAG: ["record", list(fields), *value]}
            return {TAG: ["tuple", *value]}
        if isinstance(value, np.generic) and value.dtype in _DTYPE_NAMES:
            return _extension((SCALAR, _pack_layout(value.dtype, ()) + value.tobytes()))
        if isinstance(value, int):
            size = value.bit_length() // 8 + 1
            if size > _MAX_INTEGER_BYTES:
                raise ValueError("an integer with over a thousand digits")
            return {TAG: ["int", value.to_bytes(size, signed=True)]}
        if isinstance(value, np.datetime64 | np.timedelta64):
            return {TAG: ["ticks", value.dtype.str, value.astype("i8")]}
        if isinstance(value, (numbers.Real, Decimal)):
            is_rounded = 2**53 < abs(float(value)) < math.inf and value == math.floor(value)
            return self._tag(math.floor(value)) if is_rounded else float(value)
        if isinstance(value, complex):
            return {TAG: ["complex", value.real, value.imag]}
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, (set, frozenset)):
            return {TAG: ["set", *value]}
        if arrays.library_of(value):  # before Mapping, which a sparse array may be
            return {TAG: ["array", *arrays.take_apart(value)]}
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, (Sequence, KeysView, ValuesView, ItemsView)):
            return list(value)
        if tables.is_from_pandas(value):
            return {TAG: ["table", *tables.take_apart(value)]}
        if isinstance(value, timedelta):
            return {TAG: ["timedelta", value.days, value.seconds, value.microseconds]}
        for name, kind in _CALENDAR.items():
            if isinstance(value, kind):
                zone = getattr(getattr(value, "tzinfo", None), "key", None)
                return {TAG: ["calendar", name, kind.isoformat(value), zone]}
        if isinstance(value, np.dtype):
            return {TAG: ["dtype", value.str]}
        if len(self._exported) < _MAX_EXPORTED_TYPES:
            self._exported.add(type(value))
        return {TAG: self._export(value)}

    def _tag_array(self, array: Any) -> object:
        if type(array) is not np.ndarray:
            if hasattr(array, "mask") and np.any(array.mask):
                array = array.astype(float).filled(np.nan)
            array = np.asarray(array)
        if array.dtype.kind in "mM":
            return {TAG: ["ticks", array.dtype.str, array.astype("i8")]}
        if array.dtype not in _DTYPE_NAMES:
            if array.size and array.ndim and array.dtype.kind in "OUT":
                return {TAG: ["words", array.dtype == object, array.shape, *array.ravel().tolist()]}
            if array.dtype.kind != "f":
                return array.tolist()
            array = array.astype(float)
        return _extension((ARRAY, _pack_layout(array.dtype, array.shape) + array.tobytes()))

    def _array(self, code: int, data: bytes) -> object:
        start = data[0] + 1
        dtype, shape = _unpack_layout(data[1:start])
        array: Any = np.ndarray(shape, dtype, data, start)
        self.weight += 200
        return array[()] if code == SCALAR else array.copy()

    def _untag(self, table: dict[Any, Any]) -> object:
        if not table:
            self.weight += 100
            return table
        self._add_weight(200 + 100 * len(table))
        fields = table.get(TAG)
        if type(fields) is not list:
            return table
        match fields:
            case ["tuple", *items]:
                return tuple(items)
            case ["object", *_]:  # the commonest of those that only one side knows
                pass
            case ["int", bytes(data)] if len(data) <= _MAX_INTEGER_BYTES:
                return int.from_bytes(data, signed=True)
            case ["record", list(names), *items] if len(names) == len(items):
                record = PlainNamedTuple(items)
                record._fields = tuple(map(str, names))
                return record
            case ["words", False, tuple(shape), *words] if {*map(type, words)} == {str}:
                self._add_weight(4 * len(words) * max(map(len, words)))
                return np.array(words).reshape(shape)
            case ["words", True, tuple(shape), *items] if items:
                array = np.fromiter(items, object, len(items)).reshape(shape)
                self._add_weight(50 * array.size * (array.ndim - 1))  # for the lists
                return array if block_shape(items) is None else array.tolist()
            case ["table", *parts]:
                return tables.put_together(self._add_weight, *parts)
            case ["array", *parts]:
                self._add_weight(500)
                return arrays.put_together(self._add_weight, *parts)
            case ["ticks", str(kind), ticks] if _TICKS.fullmatch(kind):
                return ticks.view(kind)
            case ["timedelta", int(days), int(seconds), int(microseconds)]:
                return timedelta(days, seconds, microseconds)
            case ["calendar", str(kind), str(text), zone]:
                value = _CALENDAR[kind].fromisoformat(text)
                return value.astimezone(ZoneInfo(zone)) if zone and kind == "datetime" else value
            case ["dtype", str(name)] if len(name) <= 10:
                return np.dtype(name)
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
            case ["set", *items]:
                return set(items)
        return self._restore(*fields)


@lru_cache(1024)
def _pack_layout(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    layout: bytes = msgpack.packb([_DTYPE_NAMES[dtype], *shape])
    return bytes([len(layout)]) + layout


@lru_cache(1024)
def _unpack_layout(layout: bytes) -> tuple[np.dtype[Any], tuple[int, ...]]:
    name, *sides = msgpack.unpackb(layout)
    shape = tuple(map(int, sides))
    smallest = min(shape, default=1)
    if smallest < 0 or (smallest == 0 and math.prod(filter(None, shape)) > 10_000):
        raise ValueError("not an array of a sensible shape")
    return _DTYPES[name], shape


def plain_result(value: object) -> object:
    """Turn a NumPy scalar into Python's, which is the same answer and quicker to send."""
    return value.item() if isinstance(value, _SCALARS) else value


def block_shape(value: object, depth: int = 0) -> tuple[int, ...] | None:
    """Return the shape of a value that holds only numbers, in rows of one length, or else None."""
    if isinstance(value, np.ndarray):
        return value.shape if value.dtype.kind in "biufc" else None
    if isinstance(value, list | tuple) and depth < 16:
        if _PLAIN_NUMBERS.issuperset(map(type, value)):
            return (len(value),)
        shapes = {block_shape(item, depth + 1) for item in value}
        inner = shapes.pop()
        return None if shapes or inner is None else (len(value), *inner)
    return () if isinstance(value, NUMBERS) and not isinstance(value, np.timedelta64) else None
