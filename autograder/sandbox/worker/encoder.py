"""Encoding what a worker sends. An object that is not plain data is kept, and its number sent."""

from pathlib import Path
from typing import Any

import numpy as np

from autograder.sandbox.worker.wire import Codec, Unsendable
from autograder.text import without_addresses


class Encoder:
    def __init__(self, scratch: str, limit: int) -> None:
        # Which case of a batch is being answered. Each case numbers its own objects.
        self.case: int | None = None
        # An object that is sent while the module loads outlives every case. Its number is negative.
        self.is_loading = False
        self._lasting: list[object] = []
        self._scratch = scratch
        self._limit = limit
        self._codec = Codec(self._export)
        self._objects: dict[int | None, list[object]] = {}
        self._numbers: dict[tuple[int | None, int], int] = {}

    def encode(self, message: list[Any]) -> bytes:
        data = self._codec.encode(message)
        if len(data) > self._limit:
            raise Unsendable(f"it is over the limit of {self._limit / 2**20:g} MB")
        return data

    def kept(self, number: int) -> object:
        """Return the object whose number was sent."""
        return self._lasting[-number - 1] if number < 0 else self._objects[self.case][number]

    def forget_objects(self) -> None:
        self._objects.clear()
        self._numbers.clear()

    def repeatable(self, text: str) -> str:
        """Leave out of a text what differs from run to run: addresses and the scratch folder."""
        return without_addresses(text.replace(self._scratch, "."))

    def _export(self, value: object) -> list[Any]:
        if isinstance(value, np.random.Generator):
            return ["rng", value.bit_generator.state]
        if isinstance(value, Path):
            return ["path", self.repeatable(str(value))]
        return ["object", self._keep(value), *[kind.__name__ for kind in type(value).__mro__]]

    def _keep(self, value: object) -> int:
        if self.is_loading:
            self._lasting.append(value)
            return -len(self._lasting)
        objects = self._objects.setdefault(self.case, [])
        number = self._numbers.setdefault((self.case, id(value)), len(objects))
        if number == len(objects):
            objects.append(value)
        return number
