"""Whole messages over a pair of pipes."""

import os
import struct

# The marker makes stray bytes on the pipe plain at once, instead of being read as a length.
_MARKER = b"\x93MLG"
_HEADER = struct.Struct("<4sI")
_CHUNK = 65536


class Garbled(Exception):
    """The other end sent something that is not a message, or one past the limit."""


class Channel:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self._reader = open(incoming, "rb", buffering=_CHUNK)  # noqa: SIM115 (closed in `close`)
        self._outgoing = outgoing

    def send(self, message: bytes) -> None:
        data: bytes | memoryview = _HEADER.pack(_MARKER, len(message)) + message
        while (sent := os.write(self._outgoing, data)) < len(data):
            data = memoryview(data)[sent:]

    def receive(self, max_bytes: float = 2**32) -> bytes:
        header = self._reader.read(_HEADER.size)
        if len(header) < _HEADER.size:
            raise EOFError
        marker, size = _HEADER.unpack(header)
        if marker != _MARKER or size > max_bytes:
            raise Garbled
        message = self._reader.read(size)
        if len(message) < size:
            raise EOFError
        return message

    def close(self) -> None:
        self._reader.close()
        os.close(self._outgoing)
