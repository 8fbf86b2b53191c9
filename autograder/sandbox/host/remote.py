"""Tested code, called as if it were here. Every reply is treated as untrusted."""

import copy
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from msgspec import MsgspecError, msgpack

from autograder.course.contract import Contract
from autograder.errors import GraderFault, Mismatch
from autograder.sandbox.host import paths
from autograder.sandbox.host.callbacks import as_answer, call_back
from autograder.sandbox.host.client import Lost, Worker
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.host.local import LocalWorker
from autograder.sandbox.host.raised import rebuild
from autograder.sandbox.worker import calls
from autograder.sandbox.worker.server import NEW_CASE, NEW_EXERCISE, NEW_TEST, SAME
from autograder.sandbox.worker.wire import (
    WEIGHT_PER_MESSAGE_BYTE,
    Codec,
    Surface,
    Unsendable,
    generator_from,
)
from autograder.text import printable

MAX_CALLS_SHOWN = 12


@dataclass(slots=True)
class Call:
    target: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    request: bytes = b""
    reply: bytes = b""
    returned: bool = False
    value: Any = None
    printed: str = ""
    # (tol, atol, strict, any_order), if `agree` made this call and so hid its result from the test.
    agreement: tuple[float, Any, bool, bool] | None = None
    # The arguments that the reply brings up to date.
    generators: list[np.random.Generator] = field(default_factory=list)
    surfaces: list[Surface] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)


class Remote:
    """Makes a test's calls on a worker, and keeps the record of them."""

    def __init__(self, worker: Worker | LocalWorker, contract: Contract) -> None:
        self.worker = worker
        self.contract = contract
        self.codec = Codec(self._export, self._restore, worker.terms.message_limit)
        # The latest calls of this case. A rehearsal keeps them all.
        self.calls: deque[Call] = deque(maxlen=MAX_CALLS_SHOWN)
        self.call_count = self.tests_begun = self.exchanges = 0
        self.callbacks: list[Callable[..., object]] = []
        # The side rules in force. For each that this test has broken: the call, and the position
        # of the argument concerned.
        self.rules: list[str] = []
        self.breaches: dict[str, tuple[Call, int]] = {}
        # Once a worker is lost, the rest of the case is too. This is how, and in which calls.
        self.lost: tuple[Lost, list[Call]] | None = None
        # (request, reply) for the calls of this case that a batch has made already.
        self.answered: deque[tuple[bytes, bytes]] = deque()
        # Answers a question from the worker. A batch puts its own in place while it runs.
        self.answer: Callable[[int | None, bytes], bytes] = self.answer_question
        # Answers for an earlier exercise, given its id and the arguments.
        self.earlier: Callable[[str, list[Any], dict[str, Any]], list[Any]] | None = None
        # For plain pytest: objects outlive a case, global generators are shared, printing is shown.
        self.keeps_objects = self.shares_random = self.echoes = False
        self.passes_files = True
        self._fresh = NEW_EXERCISE
        self._weight = 0
        self._call = Call("", (), {})
        self._handles: dict[int, Handle] = {}
        self._skipped: list[bytes] = []
        self._originals: list[tuple[object, object]] = []

    def begin_exercise(self, rules: tuple[str, ...]) -> None:
        self.rules = list(rules)
        self._fresh = NEW_EXERCISE
        self.keeps_objects = False

    def begin_test(self) -> None:
        self._fresh = max(self._fresh, SAME if self.keeps_objects else NEW_TEST)
        self.breaches = {}
        self.tests_begun += 1
        self.worker.renew_allowance()
        self.begin_case()

    def begin_case(self) -> None:
        self.undo_changes()
        self.calls.clear()
        self.answered.clear()
        self._weight, self._skipped = 0, []
        if self.lost or not self.keeps_objects:
            self._fresh = max(self._fresh, NEW_CASE)
            self.callbacks = []
            self._handles.clear()
        self.lost = None

    def undo_changes(self) -> None:
        """Put back the arguments that were changed in place, which other cases may share."""
        while self._originals and not self.keeps_objects:
            calls.overwrite(*self._originals.pop())

    def notes(self) -> list[str]:
        """Describe the top-level lines that did not run."""
        return [
            printable(f"{self.worker.sources[module].where(line)} was skipped: {why}")
            for module, line, why in sorted(self.worker.skipped or [])
        ]

    def call(self, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self.lost:
            raise self.lost[0]
        self.calls.append(call := Call(target, args, kwargs))
        self.call_count += 1
        call.request = self._encode(call)
        try:
            if self.answered and self.answered[0][0] == call.request:
                self._skipped.append(call.request)
                call.reply = self.answered.popleft()[1]
            else:
                self._catch_up()
                if call.surfaces:
                    self.worker.needs("matplotlib")
                call.reply = self.exchange("call", call.request)
            return self._finish(call, self.decode(call.reply))
        except Lost as lost:
            self.lost = lost, list(self.calls)
            raise

    def _encode(self, call: Call) -> bytes:
        self._call = call
        args = [self._marked(value) if type(value) is str else value for value in call.args]
        kwargs = {k: self._marked(v) if type(v) is str else v for k, v in call.kwargs.items()}
        shared = calls.export_global_random() if self.shares_random else []
        try:
            return self.codec.encode([call.target, args, kwargs, self.rules, *shared])
        except Unsendable as error:
            raise GraderFault(f"A test cannot pass this to {call.target}: {error}.") from None

    def _marked(self, text: str) -> object:
        """Mark a file's path, unless student code chose it and could so ask for any file."""
        marked = paths.marked(text) if self.passes_files else text
        if marked is not text and any(text.encode() in call.reply for call in self.calls):
            return text
        return marked

    def _catch_up(self) -> None:
        """Have the worker make this case's objects again, since the case has left its script."""
        skipped, self._skipped = self._skipped, []
        self.answered.clear()
        for request in skipped if self._handles else []:
            self.exchange("call", request)

    def exchange(self, kind: str, content: object) -> bytes:
        message = msgpack.encode([kind, self._fresh, content])
        self._fresh = SAME
        self.exchanges += 1
        return self.worker.exchange(message, self._on_question)

    def decode(self, reply: bytes) -> Any:
        try:
            return self.codec.decode(reply)
        except Unsendable as error:
            self.worker.stop()
            raise Lost(f"returned something that cannot be graded: {error}") from None

    def _finish(self, call: Call, reply: Any) -> Any:
        # A test may keep the results of many calls.
        self._weight += self.codec.weight
        if self._weight > 1.5 * WEIGHT_PER_MESSAGE_BYTE * self.worker.terms.message_limit:
            raise Mismatch("far less data", "The results are too large to be right.")
        match reply:
            case ["done", str(printed), value, dict(effects)]:
                call.returned, call.value, call.printed = True, value, printed[:10_000]
                if self.echoes:
                    print(end=call.printed)
                return self._apply(effects, call) if effects or call.surfaces else value
            case ["raised", str(printed), list(kinds), str(text), list(frames)]:
                call.printed = printed[:10_000]
                if "MemoryError" in kinds:
                    self.worker.stop()
                    limit = self.worker.limits.memory_mb
                    raise Lost(f"asked for more memory than the limit of {limit:g} MB")
                raise rebuild(kinds, text[:600], frames, self.worker.sources, self.contract.classes)
            case ["unsendable", str(), str(why)]:
                why = f"It cannot be graded: {why[:200]}."
                raise Mismatch("a smaller result", why, doubt="uncrossed")
        raise self.worker.garbled()

    def _apply(self, effects: dict[Any, Any], call: Call) -> Any:
        """Do to the test's arguments what the call did to its copies. Return the call's value."""
        arguments = [*call.args, *call.kwargs.values()]
        try:
            for rng, state in zip(call.generators, effects.get("generators", ()), strict=True):
                rng.bit_generator.state = state
            for surface, holds in zip(call.surfaces, effects.get("axes", ()), strict=True):
                surface.holds = holds
            for place, content in effects.get("written", {}).items():
                if paths.is_temporary(path := call.paths[place]) and not path.is_dir():
                    path.unlink() if content is None else path.write_bytes(content)
            if self.shares_random:
                calls.import_global_random(effects["shared_random"])
            if effects.get("global_random") is True and "rng" in self.rules:
                self.breaches.setdefault("rng", (call, 0))
            for place, new in effects.get("changed", {}).items():
                self._change(call, arguments[place], range(len(arguments))[place], new)
            return arguments[effects["returned"]] if "returned" in effects else call.value
        except (TypeError, ValueError, LookupError, OverflowError, AttributeError, OSError):
            raise self.worker.garbled() from None

    def _change(self, call: Call, argument: object, place: int, new: object) -> None:
        if "arguments" in self.rules:
            self.breaches.setdefault("arguments", (call, place))
            return
        original = copy.deepcopy(argument)
        # A message shows the call as it was made.
        call.args = tuple(original if value is argument else value for value in call.args)
        call.kwargs = {k: original if v is argument else v for k, v in call.kwargs.items()}
        self._originals.append((argument, original))
        calls.overwrite(argument, new)

    def _on_question(self, content: bytes) -> bytes:
        try:
            case, question = msgpack.decode(content, type=tuple[int | None, bytes])
        except MsgspecError:
            raise self.worker.garbled() from None
        return self.answer(case, question)

    def answer_question(self, case: int | None, question: bytes) -> bytes:
        """Answer a call from the worker, of a test's function or of an earlier exercise."""
        try:
            function, args, kwargs = self.codec.decode(question)
            if isinstance(function, str) and self.earlier:
                answer = self.earlier(function, args, kwargs)
            else:
                answer = call_back(self.callbacks, function, args, kwargs)
            self._call = Call("", (), {})
            return self.codec.encode(answer)
        except (Unsendable, TypeError, ValueError) as error:
            return self.codec.encode(as_answer(TypeError(error)))

    def _export(self, value: object) -> list[Any]:
        if isinstance(value, Handle) and value._callee is self:
            return ["object", value._number]
        if isinstance(value, np.random.Generator):
            self._call.generators.append(value)
            return ["rng", value.bit_generator.state]
        if isinstance(value, Surface):
            self._call.surfaces.append(value)
            return ["axes"]
        if isinstance(value, PurePosixPath) and not isinstance(value, Path):
            return ["path", str(value)]  # from a worker: it names nothing here
        if isinstance(value, Path | paths.PathText):
            path = value if isinstance(value, Path) else Path(value.text)
            fields = paths.fields(path, as_text=path is not value)
            if fields[0] == "file":
                self._call.paths.append(path)
                self.worker.takes_files = True
            return fields
        if callable(value):
            self.callbacks.append(value)
            return ["callback", len(self.callbacks) - 1]
        raise Unsendable(f"a {type(value).__name__} is not plain data")

    def _restore(self, *fields: Any) -> object:
        match fields:
            case ("object", int(number), str(), *_):
                self.codec.weight += 500
                classes = tuple(str(name)[:60] for name in fields[2:22])
                known = self._handles.get(number)
                if known is None or known._classes != classes:
                    asked_for = any(name in classes for name in self.contract.classes)
                    known = self._handles[number] = Handle(self, number, classes, asked_for)
                return known
            case ("rng", {"bit_generator": "PCG64" | "MT19937" | "Philox" | "SFC64"} as state):
                with suppress(AttributeError):
                    return generator_from(state)
            case ("path", str(path)):
                return PurePosixPath(path)
        raise ValueError("an unknown kind of value")
