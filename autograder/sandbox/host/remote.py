"""Student code in a worker, called as if it were here. Every reply is treated as untrusted."""

import builtins
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from msgspec import ValidationError, convert, msgpack

from autograder.errors import GraderFault
from autograder.judge.cases import Script
from autograder.judge.subject import Call, Subject
from autograder.sandbox.host.callbacks import call_back
from autograder.sandbox.host.client import Lost, Worker
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.worker.wire import (
    WEIGHT_PER_MESSAGE_BYTE,
    Codec,
    Surface,
    Unsendable,
    generator_state,
)
from autograder.testing.checks import Mismatch, close
from autograder.text import printable

HURRIED_SHARE = 0.2


class Raised(Exception):
    """What student code raised. It is also an instance of the same built-in exception."""

    kind: str
    frames: list[tuple[str, int, str]]


@cache
def _raised_type(kind: str) -> type[Raised]:
    base = getattr(builtins, kind, None)
    if not (isinstance(base, type) and issubclass(base, Exception)):
        return Raised
    if issubclass(base, UnicodeError):
        base = ValueError
    # These would mean something else to the test that they pass through.
    special = (AssertionError, StopIteration, ExceptionGroup, MemoryError, OSError)
    if base is Exception or issubclass(base, special):
        return Raised
    return type(kind, (Raised, base), {})


class Remote(Subject):
    def __init__(self, worker: Worker, classes: Collection[str]) -> None:
        super().__init__()
        self.worker = worker
        self._classes = classes
        self._codec = Codec(self._export, self._restore, worker.max_bytes)
        self._new_test = self._new_case = True
        self._weight = 0
        self._callbacks: list[Callable[..., object]] = []
        self._generators: list[np.random.Generator] = []
        self._surfaces: list[Surface] = []
        self._scripts: list[Script] = []
        # The calls of this case that were answered ahead, and whether any made an object.
        self._skipped: list[bytes] = []
        self._has_objects = False

    def begin_test(self) -> None:
        super().begin_test()
        self.lost = None
        self._new_test = True
        self._scripts = []
        self.worker.renew_allowance()

    def begin_case(self) -> None:
        super().begin_case()
        self._new_case = True
        self._weight = 0
        self._callbacks.clear()
        self._skipped, self._has_objects = [], False

    def notes(self) -> list[str]:
        """The top-level lines that did not run."""
        return [
            printable(f"{self.worker.sources[module].where(line)} was skipped: {why}")
            for module, line, why in sorted(self.worker.skipped or [])
        ]

    def call(self, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self.lost:
            raise self.lost[0]
        self.calls.append(call := Call(target, args, kwargs))
        self._generators, self._surfaces = [], []
        try:
            request = self._codec.encode([target, list(args), kwargs])
        except Unsendable as error:
            raise GraderFault(f"A test cannot pass this to {target}: {error}.") from None
        try:
            if self.answered and self.answered[0][0] == request:
                self._skipped.append(request)
                reply = self.answered.popleft()[1]
                return self._finish(call, self.worker.decode(self._codec, reply))
            self._catch_up()
            return self._finish(call, self._exchange(request))
        except Lost as lost:
            self.lost = lost, list(self.calls)
            raise

    def _catch_up(self) -> None:
        """The case has left its script, so the worker must make its objects again."""
        skipped, self._skipped = self._skipped, []
        self.answered.clear()
        for request in skipped if self._has_objects else []:
            self._exchange(request)

    def run_ahead(self, scripts: list[Script]) -> list[list[bytes]]:
        if self.hurried:
            return []
        self._surfaces, self._scripts = [], scripts
        try:
            match self._exchange([script.requests for script in scripts]):
                case ["replies", replies]:
                    with suppress(ValidationError):
                        return convert(replies, list[list[bytes]], builtin_types=[bytes])
            self.worker.stop()
        except Lost as lost:
            self.hurried |= lost.timeout
        return []  # asking one by one will show which call is at fault

    def passes(self, script: Script, replies: list[bytes]) -> bool:
        if replies == script.replies:
            return True
        return len(replies) == len(script.agreements) > 0 and all(
            map(self._agrees, replies, script.agreements)
        )

    def _agrees(self, reply: bytes, agreement: tuple[Any, float, Any]) -> bool:
        with suppress(Unsendable):
            match self._codec.decode(reply):
                case ["done", str(), value, dict(effects)] if not effects:
                    return close(value, *agreement)
        return False

    def _exchange(self, asked: bytes | list[list[bytes]]) -> Any:
        worker = self.worker
        if self._surfaces and not worker.graphics:
            worker.graphics = True
            worker.stop()
        worker.ensure_loaded()
        share = HURRIED_SHARE if self.hurried else 1
        worker.send(msgpack.encode([self._new_test, self._new_case, asked]), share)
        self._new_test = self._new_case = False
        with np.errstate(all="ignore"):
            while True:
                match reply := worker.receive(self._codec):
                    case ["callback", script, bytes(question)]:
                        worker.send(self._call_back(script, question), share)
                    case ["block", _, _]:
                        pass  # a module imported inside a function
                    case _:
                        return reply

    def _finish(self, call: Call, reply: Any) -> Any:
        # A test may keep the results of many calls.
        self._weight += self._codec.weight
        if self._weight > 1.5 * WEIGHT_PER_MESSAGE_BYTE * self.worker.max_bytes:
            raise Mismatch("far less data", "The results are too large to be right.")
        match reply:
            case ["done", str(printed), value, dict(effects)]:
                call.returned, call.value, call.printed = True, value, printed[:10_000]
                if effects or self._surfaces:
                    self._apply(effects, call)
                return value
            case ["raised", str(printed), str(kind), str(text), list(frames)]:
                call.printed = printed[:10_000]
                if kind == "MemoryError":
                    self.worker.stop()
                    raise Lost(f"asked for more memory than the limit of {self.worker.memory}")
                raise self._raised(kind[:50], text[:600], frames)
            case ["unsendable", str(), str(why)]:
                raise Mismatch("a smaller result", f"It cannot be graded: {why[:200]}.")
        raise self.worker.garbled()

    def _apply(self, effects: dict[Any, Any], call: Call) -> None:
        try:
            for rng, state in zip(self._generators, effects.get("generators", ()), strict=True):
                rng.bit_generator.state = state
            for surface, holds in zip(self._surfaces, effects.get("axes", ()), strict=True):
                surface.holds = holds
        except (TypeError, ValueError, LookupError, OverflowError):
            raise self.worker.garbled() from None
        if effects.get("global_random") is True:
            self.effects.add("global_random")
        changed = effects.get("changed")
        if type(changed) is int and 0 <= changed < len(call.args) + len(call.kwargs):
            self._changed(changed)

    def _raised(self, kind: str, text: str, frames: list[Any]) -> Raised:
        error = _raised_type(kind if hasattr(builtins, kind) else "Exception")(text)
        error.kind, error.frames = kind, []
        for frame in frames[:10]:
            match frame:
                case [str(module), int(line), str(name)] if module in self.worker.sources:
                    error.frames.append((module, line, name[:100]))
        return error

    def _call_back(self, index: object, question: bytes) -> bytes:
        if type(index) is not int or not 0 <= index < len(self._scripts):
            return call_back(self._codec, self._callbacks, question)
        script = self._scripts[index]
        return script.answers.get(question) or call_back(self._codec, script.functions, question)

    def _export(self, value: object) -> list[Any]:
        if isinstance(value, Handle):
            return ["object", value._number]
        if isinstance(value, np.random.Generator):
            self._generators.append(value)
            return generator_state(value)
        if isinstance(value, Surface):
            self._surfaces.append(value)
            return ["axes"]
        if callable(value):
            self._callbacks.append(value)
            return ["callback", len(self._callbacks) - 1]
        raise Unsendable(f"a {type(value).__name__} is not plain data")

    def _restore(self, *fields: Any) -> object:
        match fields:
            case ("object", int(number), str(name), *bases):
                self._codec.weight += 500
                self._has_objects = True
                asked_for = any(kind in (name, *bases) for kind in self._classes)
                return Handle(self, number, name[:60], asked_for)
        raise ValueError("an unknown kind of value")
