"""Running a case on the reference, to learn which calls it makes and one set of passing replies.

A round trip to the worker costs more than most exercises do, so the calls of all of a test's
cases are later sent together. And a case whose replies equal the reference's, byte for byte,
would run exactly as it did here, so it has passed. So has one whose replies are close to them,
if all its calls come from `agree`, which shows the test no result.
"""

from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from autograder.judge.cases import Script, script
from autograder.judge.subject import InProcess
from autograder.sandbox.host.callbacks import call_back
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.worker.wire import (
    Codec,
    Unsendable,
    generator_state,
    object_fields,
    plain_result,
)
from autograder.testing.inputs import formula

_MAX_BYTES = 200_000
_MAX_ANSWERS, _MAX_QUESTION_BYTES = 200, 500
_PLAIN = Codec()


class Rehearsal(InProcess):
    """It numbers objects and functions as a worker and `Remote` do, so that messages match."""

    def __init__(self, module: ModuleType) -> None:
        super().__init__(module)
        self._asking = Codec(self._export_argument)
        self._replying = Codec(self._export_result, self._restore_result)
        self.begin_case()

    def begin_case(self) -> None:
        super().begin_case()
        self._requests: list[bytes] = []
        self._replies: list[bytes] = []
        self._objects: list[object] = []
        self._functions: list[formula] = []
        self._answers: dict[bytes, bytes] = {}
        self._generators: list[np.random.Generator] = []
        self._tolerances: list[tuple[float, Any]] = []
        # Axes, and functions that a test may be watching, need the test's body to be running.
        self._in_turns = False

    def call(self, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self._generators = []
        self._requests.append(self._encode(self._asking, [target, list(args), kwargs]))
        self._replies.append(b"")  # stands if the call raises, and equals no reply
        known, generators = len(self._objects), self._generators
        value = super().call(
            target, tuple(map(self._unwrap, args)), {k: self._unwrap(v) for k, v in kwargs.items()}
        )
        states = [rng.bit_generator.state for rng in generators]
        effects = {"generators": states, "global_random": False} if states else {}
        reply = self._encode(self._replying, ["done", "", plain_result(value), effects])
        self._replies[-1] = reply
        return self._replying.decode(reply)[2] if reply and len(self._objects) > known else value

    def agreed(self, tol: float, atol: Any) -> None:
        if not (self._generators or self._objects):
            self._tolerances.append((tol, atol))

    def script(self) -> Script | None:
        """For the case that has just passed."""
        size = sum(map(len, self._requests + self._replies))
        if self._in_turns or size > _MAX_BYTES or not self._requests:
            return None
        tolerances = self._tolerances if len(self._tolerances) == len(self._requests) else []
        return script(self._requests, self._replies, self._answers, self._functions, tolerances)

    def _encode(self, codec: Codec, message: list[object]) -> bytes:
        try:
            return codec.encode(message)
        except Unsendable:
            self._in_turns = True
            return b""

    def _unwrap(self, value: Any) -> Any:
        if isinstance(value, Handle):
            return self._objects[value._number]
        if isinstance(value, formula) and value in self._functions:
            last = len(self._functions) - 1 - self._functions[::-1].index(value)
            return partial(self._call_formula, last)
        if self._objects and type(value) in (list, tuple):
            return type(value)(map(self._unwrap, value))
        if self._objects and type(value) is dict:
            return {key: self._unwrap(item) for key, item in value.items()}
        return value

    def _call_formula(self, number: int, *args: object, **kwargs: object) -> object:
        with suppress(Unsendable):
            question = _PLAIN.encode([number, list(args), kwargs])
            if len(question) < _MAX_QUESTION_BYTES and len(self._answers) < _MAX_ANSWERS:
                self._answers[question] = call_back(_PLAIN, self._functions, question)
        return self._functions[number](*args, **kwargs)

    def _export_argument(self, value: object) -> list[Any]:
        if isinstance(value, Handle):
            return ["object", value._number]
        if isinstance(value, np.random.Generator):
            self._generators.append(value)
            return generator_state(value)
        if isinstance(value, formula):
            self._functions.append(value)
            return ["callback", len(self._functions) - 1]
        raise Unsendable

    def _export_result(self, value: object) -> list[Any]:
        self._objects.append(value)
        return object_fields(len(self._objects) - 1, value)

    def _restore_result(self, kind: str, number: int, name: str, *bases: str) -> Handle:
        return Handle(self, number, name, has_operators=True)
