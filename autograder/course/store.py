"""Files that only save time. One that is damaged, or has another key, counts as absent.

Nothing is stored or found under the key None.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import MsgspecError, msgpack

T = TypeVar("T")
_SEAL_BYTES = 32


def _seal(key: str, data: bytes) -> bytes:
    return hashlib.sha256(key.encode() + data).digest()


def load(path: Path, key: str | None, kind: type[T]) -> T | None:
    if key is None:
        return None
    with suppress(OSError, MsgspecError):
        content = path.read_bytes()
        if content[:_SEAL_BYTES] == _seal(key, data := content[_SEAL_BYTES:]):
            return msgpack.decode(data, type=kind)
    return None


def save(path: Path, key: str | None, value: object) -> None:
    if key is None:
        return
    data = msgpack.encode(value)
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    with suppress(OSError):  # a folder that cannot be written to is only slower
        path.parent.parent.mkdir(exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        draft.touch(mode=0o600)
        draft.write_bytes(_seal(key, data) + data)
        draft.replace(path)
