"""The only data that crosses between judge and worker: msgpack, plus a few tagged kinds."""

import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import msgpack
import numpy as np

TAG = "\0"
# What one decoded message may occupy, by the estimate in `Codec.weight`.
WEIGHT_PER_MESSAGE_BYTE = 10
_MAX_INTEGER_BYTES = 512
_DTYPES = {
    np.dtype(name).str: np.dtype(name)
    for name in ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16")
}


class Surface:
    """Stands for a Matplotlib Axes: made in the worker, and returned as what it `holds`."""

    holds: Any = None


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
        self._max_weight = max_bytes * WEIGHT_PER_MESSAGE_BYTE
        self._packer = msgpack.Packer(
            default=self._tag, strict_types=True, unicode_errors="surrogatepass"
        )
        # Roughly the memory that the last decoded message takes: a byte can become a whole list.
        self.weight = 0

    def encode(self, value: object) -> bytes:
        try:
            data: bytes = self._packer.pack(value)
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            raise Unsendable(f"it is too large or nested too deeply ({error})") from None
        return data

    def decode(self, data: bytes) -> Any:
        self.weight = len(data)
        try:
            return msgpack.unpackb(
                data,
                object_hook=self._untag,
                list_hook=self._weigh,
                strict_map_key=False,
                unicode_errors="surrogatepass",
                max_array_len=int(min(len(data), self._max_weight / 80)),
                max_map_len=int(min(len(data), self._max_weight / 400)),
                max_ext_len=0,
            )
        except (ValueError, TypeError, LookupError, OverflowError) as error:
            raise Unsendable(f"it is too large or malformed ({error})") from None

    def _weigh(self, items: Any) -> Any:
        self.weight += 100 + 40 * len(items)
        if self.weight > self._max_weight:
            raise ValueError("too many elements")
        return items

    def _tag(self, value: Any) -> object:
        if isinstance(value, np.ndarray):
            return self._tag_array(value)
        if isinstance(value, tuple):
            return {TAG: ["tuple", *value]}
        if isinstance(value, np.generic) and value.dtype.str in _DTYPES:
            return {TAG: ["scalar", value.dtype.str, value.item()]}
        if isinstance(value, int):
            size = value.bit_length() // 8 + 1
            if size > _MAX_INTEGER_BYTES:
                raise ValueError("an integer with over a thousand digits")
            return {TAG: ["int", value.to_bytes(size, signed=True)]}
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, complex):
            return {TAG: ["complex", value.real, value.imag]}
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, set | frozenset):
            return {TAG: ["set", *value]}
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, Sequence):
            return list(value)
        return {TAG: self._export(value)}

    def _tag_array(self, array: Any) -> object:
        if type(array) is not np.ndarray:
            if hasattr(array, "mask") and np.any(array.mask):
                array = array.astype(float).filled(np.nan)
            array = np.asarray(array)
        if array.dtype.kind == "f" and array.dtype.str not in _DTYPES:
            array = array.astype(float)
        if array.dtype.str not in _DTYPES:
            return array.tolist()
        return {TAG: ["array", array.dtype.str, list(array.shape), array.tobytes()]}

    def _untag(self, table: dict[Any, Any]) -> object:
        self.weight += 100 + 60 * len(table)
        fields = self._weigh(table).get(TAG)
        if type(fields) is not list:
            return table
        match fields:
            case ["array", str(dtype), list(shape), bytes(data)]:
                if not data and math.prod(max(1, int(n)) for n in shape[:64]) > 10_000:
                    raise ValueError("an empty array with enormous sides")
                return np.frombuffer(data, _DTYPES[dtype]).reshape(shape).copy()
            case ["tuple", *items]:
                return tuple(items)
            case ["scalar", str(dtype), int() | float() | complex() as number]:
                return _DTYPES[dtype].type(number)
            case ["int", bytes(data)] if len(data) <= _MAX_INTEGER_BYTES:
                return int.from_bytes(data, signed=True)
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
            case ["set", *items]:
                return set(items)
        return self._restore(*fields)


def generator_state(rng: np.random.Generator) -> list[Any]:
    return ["rng", rng.bit_generator.state]


def generator_from(state: dict[str, Any]) -> np.random.Generator:
    bits = getattr(np.random, state["bit_generator"])(0)
    bits.state = state
    return np.random.Generator(bits)
