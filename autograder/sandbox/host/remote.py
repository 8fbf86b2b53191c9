"""Tested code, called as if it were here. Every reply is treated as untrusted."""

import copy
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import MsgspecError, msgpack

from autograder.course.contract import Contract
from autograder.errors import BESIDE, GraderFault, Mismatch
from autograder.sandbox.host import paths
from autograder.sandbox.host.call import Call
from autograder.sandbox.host.callbacks import (
    JudgeAnswer,
    Relay,
    WorkerQuestion,
    as_answer,
    call_back,
)
from autograder.sandbox.host.client import Lost, Worker
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.host.local import LocalWorker
from autograder.sandbox.host.raised import rebuild
from autograder.sandbox.worker import calls, generators, sharing
from autograder.sandbox.worker.messages import NEW_CASE, NEW_EXERCISE, NEW_TEST, SAME
from autograder.sandbox.worker.wire import (
    WEIGHT_PER_MESSAGE_BYTE,
    Codec,
    Surface,
    Unsendable,
)
from autograder.text import printable

MAX_CALLS_SHOWN = 12
_MAX_ANSWERS_KEPT = 200
_read_question = msgpack.Decoder(WorkerQuestion).decode
# Answers for an earlier exercise, given who asks.
Answerer = Callable[["Remote", WorkerQuestion], JudgeAnswer]


class Options(NamedTuple):
    """How the calls of one test are made."""

    # The side rules in force.
    rules: tuple[str, ...] = ()
    # Objects outlive a case, as they must if a fixture holds them.
    keeps_objects: bool = False
    # Every call of a case is kept, and not only the latest.
    keeps_calls: bool = False
    # Once the test has seeded the global generators, the worker's follow them.
    shares_random: bool = False
    # What a call prints is printed here too.
    echoes: bool = False
    # A string that names one of the test's files brings the file with it.
    passes_files: bool = True


class Remote:
    """Makes a test's calls on a worker, and keeps the record of them."""

    def __init__(
        self, worker: Worker | LocalWorker, contract: Contract, earlier: Answerer | None = None
    ) -> None:
        self.worker = worker
        self.contract = contract
        self.options = Options()
        self.call_count = self.tests_begun = self.exchanges = 0
        # How many exchanges are under way, one inside another.
        self.depth = 0
        # For each side rule that this test has broken: the call, and the argument's position.
        self.breaches: dict[str, tuple[Call, int]] = {}
        # This case's calls, the functions that it has passed, and its other ways to reach code.
        self.calls: deque[Call] = deque()
        self.callbacks: list[Callable[..., object]] = []
        self.used: set[Literal["reference", "import"]] = set()
        # Once a worker is lost, the rest of the case is too. This is how, and in which calls.
        self.lost: tuple[Lost, list[Call]] | None = None
        self._earlier = earlier
        self._codec = Codec(self._export, self._restore, worker.settings.message_limit)
        self._fresh = NEW_EXERCISE
        self._clean_at = -1
        self._weight = 0
        self._call = Call("", (), {})
        self._handles: dict[int, Handle] = {}
        # (request, reply) for the calls of this case that a batch has made already.
        self._answered: deque[tuple[bytes, bytes]] = deque()
        self._skipped: list[bytes] = []
        self._originals: list[tuple[object, object]] = []
        self._unseeded: object = None

    def begin_exercise(self, rules: tuple[str, ...]) -> None:
        """Have the worker replaced first, if the code that it has run has left traces."""
        self.options = Options(rules)
        self._fresh = NEW_TEST if self._clean_at == self.exchanges else NEW_EXERCISE

    def end_exercise(self) -> None:
        self.options = Options()
        self._undo_changes()
        self.worker.renew_allowance()

    def has_traces(self) -> bool:
        """Whether the code has changed anything that outlives a call."""
        starts, self._fresh = self.worker.starts, NEW_EXERCISE
        with suppress(Lost):
            self.exchange("batch", [])
            self._clean_at = self.exchanges
            return self.worker.starts > starts
        return True

    def begin_test(self, options: Options | None = None, seconds: float | None = None) -> None:
        """Start a test, which has `seconds` of CPU time, or by default the whole limit."""
        options = options or self.options
        # Nothing is kept for the first test whose objects are.
        keeps_objects = options.keeps_objects and self.options.keeps_objects
        self.options = options._replace(keeps_objects=keeps_objects)
        self._fresh = max(self._fresh, SAME if keeps_objects else NEW_TEST)
        self.breaches = {}
        self.tests_begun += 1
        self.calls = deque(maxlen=None if options.keeps_calls else MAX_CALLS_SHOWN)
        self.worker.renew_allowance(seconds)
        self.begin_case()
        self.options = options

    def begin_case(self, answered: Iterable[tuple[bytes, bytes]] = ()) -> None:
        """Start a case. `answered` has the requests that a batch has made, with their replies."""
        self._undo_changes()
        self.calls.clear()
        self.used.clear()
        self._answered = deque(answered)
        self._weight, self._skipped = 0, []
        if self.lost or not self.options.keeps_objects:
            self._fresh = max(self._fresh, NEW_CASE)
            self.callbacks = []
            self._handles.clear()
        if self.options.shares_random:
            self._unseeded = generators.global_random_state()
        self.lost = None

    def _undo_changes(self) -> None:
        """Put back the arguments that were changed in place, which other cases may share."""
        while self._originals and not self.options.keeps_objects:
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
            if self._answered and self._answered[0][0] == call.request:
                self._skipped.append(call.request)
                call.reply = self._answered.popleft()[1]
            else:
                self._catch_up()
                if call.surfaces:
                    self.worker.needs("matplotlib")
                call.reply = self.exchange("call", call.request, partial(self._answer_for, call))
            return self._finish(call, self._decode(call.reply))
        except Lost as lost:
            self.lost = lost, list(self.calls)
            raise

    def _encode(self, call: Call) -> bytes:
        self._call = call
        args = [self._marked(value) if type(value) is str else value for value in call.args]
        kwargs = {k: self._marked(v) if type(v) is str else v for k, v in call.kwargs.items()}
        call.shares_random = (
            self.options.shares_random and generators.global_random_state() != self._unseeded
        )
        shared = generators.export_global_random() if call.shares_random else []
        rules = [*self.options.rules]
        if "import" in self.used:  # an ordinary test may change one part of a result, and look
            rules.append("sharing")
        try:
            return self._codec.encode([call.target, args, kwargs, rules, *shared])
        except Unsendable as error:
            refusal = f"A test cannot pass this to {call.target}: {error}."
            if "import" in self.used:
                refusal += f" {BESIDE.format(self.worker.name)}"
            raise GraderFault(refusal) from None

    def _marked(self, text: str) -> object:
        """Mark a file's path, unless student code chose it and could so ask for any file."""
        marked = paths.marked(text) if self.options.passes_files else text
        if marked is not text and any(text.encode() in call.reply for call in self.calls):
            return text
        return marked

    def _catch_up(self) -> None:
        """Repeat this case's batched calls in the worker, so that their objects exist again."""
        skipped, self._skipped = self._skipped, []
        self._answered.clear()
        for request in skipped if self._handles else []:
            self.exchange("call", request)

    def exchange(
        self, kind: str, content: object, answer: Callable[[WorkerQuestion], bytes] | None = None
    ) -> bytes:
        """Send a message, and return the reply. `answer` is given each question on the way."""

        def on_question(content: bytes) -> bytes:
            try:
                question = _read_question(content)
            except (MsgspecError, UnicodeError):
                raise self.worker.garbled() from None
            return answer(question) if answer else self.answer(question, self.callbacks)

        message = msgpack.encode([kind, self._fresh, content])
        self._fresh = SAME
        self.exchanges += 1
        self.depth += 1
        try:
            return self.worker.exchange(message, on_question)
        finally:
            self.depth -= 1

    def _decode(self, reply: bytes) -> Any:
        try:
            return self._codec.decode(reply)
        except Unsendable as error:
            self.worker.stop()
            raise Lost(f"returned something that cannot be graded: {error}") from None

    def _finish(self, call: Call, reply: Any) -> Any:
        # A test may keep the results of many calls.
        self._weight += self._codec.weight
        if self._weight > 1.5 * WEIGHT_PER_MESSAGE_BYTE * self.worker.settings.message_limit:
            raise Mismatch("far less data", "The results are too large to be right.")
        match reply:
            case ["done", str(printed), value, dict(effects)]:
                call.returned, call.value, call.printed = True, value, printed[:10_000]
                call.effects = tuple(effects)
                if self.options.echoes:
                    print(end=call.printed)
                return self._apply(effects, call) if effects or call.surfaces else value
            case ["raised", str(printed), list(kinds), str(text), list(frames)]:
                call.printed, call.raised = printed[:10_000], kinds
                if "MemoryError" in kinds:
                    raise self.out_of_memory()
                raise rebuild(kinds, text[:600], frames, self.worker.sources, self.contract.classes)
            case ["unsendable", str(), str(why)]:
                why = f"It cannot be graded: {why[:200]}."
                raise Mismatch("a smaller result", why, doubt="uncrossed")
        raise self.worker.garbled()

    def out_of_memory(self) -> Lost:
        self.worker.stop()
        limit = self.worker.limits.memory_mb
        return Lost(f"asked for more memory than the limit of {limit:g} MB", "excess")

    def _apply(self, effects: dict[Any, Any], call: Call) -> Any:
        """Do to the test's arguments what the call did to its copies. Return the call's value."""
        arguments = [*call.args, *call.kwargs.values()]
        try:
            for rng, state in zip(call.generators, effects.get("generators", ()), strict=True):
                rng.bit_generator.state = generators.checked_state(state)
            for surface, holds in zip(call.surfaces, effects.get("axes", ()), strict=True):
                surface.holds = holds
            for place, content in effects.get("written", {}).items():
                if paths.is_temporary(path := call.paths[place]) and not path.is_dir():
                    path.unlink() if content is None else path.write_bytes(content)
            if call.shares_random:
                generators.import_global_random(effects["shared_random"])
            if effects.get("global_random") is True and "rng" in self.options.rules:
                self.breaches.setdefault("rng", (call, 0))
            for place, new in effects.get("changed", {}).items():
                self._change(call, arguments[place], range(len(arguments))[place], new)
            if shared := effects.get("shared"):
                call.value = sharing.restore([*arguments, call.value], shared, 2 * len(call.reply))
            return arguments[effects["returned"]] if "returned" in effects else call.value
        except (TypeError, ValueError, LookupError, OverflowError, AttributeError, OSError):
            raise self.worker.garbled() from None

    def _change(self, call: Call, argument: object, place: int, new: object) -> None:
        if "arguments" in self.options.rules:
            self.breaches.setdefault("arguments", (call, place))
            return
        original = copy.deepcopy(argument)
        # A message shows the call as it was made.
        call.args = tuple(original if value is argument else value for value in call.args)
        call.kwargs = {k: original if v is argument else v for k, v in call.kwargs.items()}
        self._originals.append((argument, original))
        calls.overwrite(argument, new)

    def _answer_for(self, call: Call, question: WorkerQuestion) -> bytes:
        answer = self.answer(question, self.callbacks)
        if self.options.keeps_calls and len(call.answers) < _MAX_ANSWERS_KEPT:
            call.answers[question.function, question.arguments] = answer
        return answer

    def answer(self, question: WorkerQuestion, functions: list[Callable[..., object]]) -> bytes:
        """Answer a call from the worker, of one of a test's functions or of an earlier exercise."""
        self.callbacks = functions  # which the answer may add to
        number = question.function
        if isinstance(number, str) and self._earlier:
            return self._earlier(self, question).encoded()
        if isinstance(number, str) or number not in range(len(functions)):
            return as_answer(TypeError("there is no such function")).encoded()
        if isinstance(function := functions[number], Relay):
            return function(question).encoded()
        self._call = Call("", (), {})  # so that no call takes the answer's parts for its own
        return call_back(function, question.arguments, self._codec).encoded()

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
                self._codec.weight += 500
                classes = tuple([str(name)[:60] for name in fields[2:22]])
                known = self._handles.get(number)
                if known is None or known._classes != classes:
                    asked_for = any(name in classes for name in self.contract.classes)
                    known = self._handles[number] = Handle(self, number, classes, asked_for)
                return known
            case ("rng", state):
                return generators.generator_from(state)
            case ("path", str(path)):
                return PurePosixPath(path)
        raise ValueError("an unknown kind of value")
