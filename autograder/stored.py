"""Reading and writing the JSON files that users keep. Each has its version under `format`."""

from typing import TypeVar

import msgspec

from autograder.errors import InputError
from autograder.text import decode

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int = 0


def from_json(data: bytes, kind: type[T], newest: int, name: object, remedy: str = "") -> T:
    """Decode the file called `name`, and refuse it if it is damaged or later than `newest`."""
    text = decode(data)
    try:
        # The version comes first, since a later format may have other fields.
        if (found := msgspec.json.decode(text, type=_Versioned).format) > newest:
            raise InputError(f"{name} has format {found}; upgrade to read it.")
        return msgspec.json.decode(text, type=kind)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"{name} is damaged: {error}. {remedy}".rstrip()) from None


def to_json(value: object, indent: int = 2) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=indent) + b"\n"
