"""Running a case on the reference, to learn which calls it makes and one set of passing replies.

A round trip to the worker costs more than most exercises do, so the calls of all of a property's
cases are later sent together. And a case whose replies equal the reference's, byte for byte,
would run exactly as it did here, so it has passed.
"""

from types import ModuleType
from typing import Any

import numpy as np

from autograder.judge.subject import InProcess
from autograder.worker.wire import Codec, Unsendable, generator_state, plain_result

_MAX_BYTES = 20_000


class Rehearsal(InProcess):
    def __init__(self, module: ModuleType) -> None:
        super().__init__(module)
        self._codec = Codec(self._export)
        self.begin_case()

    def begin_case(self) -> None:
        super().begin_case()
        self._requests: list[bytes] = []
        self._replies: list[bytes] = []
        # Callbacks, objects and axes need the judge and the worker to take turns.
        self._in_turns = False

    def _export(self, value: object) -> list[Any]:
        if isinstance(value, np.random.Generator):
            return generator_state(value)
        raise Unsendable

    def _encode(self, message: list[object]) -> bytes:
        try:
            return self._codec.encode(message)
        except Unsendable:
            self._in_turns = True
            return b""

    def call(self, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self._requests.append(self._encode([target, list(args), kwargs]))
        self._replies.append(b"")  # stands if the call raises, and equals no reply
        value = super().call(target, args, kwargs)
        self._replies[-1] = self._encode(["done", "", plain_result(value), {}])
        return value

    def script(self) -> tuple[list[bytes], list[bytes]]:
        """The requests and replies of the case that has just passed, or nothing."""
        size = sum(map(len, self._requests + self._replies))
        return ([], []) if self._in_turns or size > _MAX_BYTES else (self._requests, self._replies)
