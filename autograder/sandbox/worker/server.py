"""Answering calls on a loaded module. This is the one place where tested code is called.

A message from the judge is [kind, fresh, content], or [kind, error, content] if it answers a
question. A message to it starts with one of the bytes below. The judge trusts none of them,
since student code can change all that is here.
"""

import builtins
import io
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import msgpack
import numpy as np

from autograder.sandbox.worker import calls, peer, refusals, sharing
from autograder.sandbox.worker.loader import describe_error
from autograder.sandbox.worker.traces import GIVEN_FOLDER
from autograder.sandbox.worker.wire import Codec, Unsendable, generator_from, plain_result

REPLY, QUESTION, BLOCK, USED, REFUSAL = b"R", b"Q", b"B", b"U", b"N"
# The kinds of answer to a question: the judge's own, and one that it passes on from a worker.
ANSWERED, RELAYED = "answered", "relayed"
# In an answer, the error of a call that the judge could not afford.
REFUSED = "refused"
# What begins with a message. Each level includes those before it.
SAME, NEW_CASE, NEW_TEST, NEW_EXERCISE = range(4)
_MAX_FRAMES = 6


@dataclass
class Terms:
    """What a server needs to know of the course."""

    # The stubs' parameter names, by "function", "Class" and "Class.method".
    parameters: dict[str, list[str]]
    # The module that each of the submission's files holds.
    files: dict[str, str]
    output_limit: int
    message_limit: int


class _Given:
    """The arguments of one call that must be looked at again after it."""

    generators: tuple[np.random.Generator, ...] = ()
    axes: tuple[Any, ...] = ()
    paths: tuple[tuple[Path, bytes | None], ...] = ()


class Output(io.TextIOBase):
    """Keeps the start of what is printed, and drops the rest as it arrives."""

    encoding = "utf-8"

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) < self.limit:
            self.text += text[: self.limit - len(self.text)]
        return len(text)

    @property
    def buffer(self) -> io.BufferedWriter:
        return open(1, "wb", closefd=False)

    def reconfigure(self, **settings: object) -> None:
        pass

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        pass


class Server:
    """`ask` sends the judge a question, and returns its answer."""

    module: ModuleType

    def __init__(self, terms: Terms, ask: Callable[[bytes], Any], scratch: str) -> None:
        self.terms = terms
        self.ask = ask
        self.scratch = scratch
        self.codec = Codec(self._export, self._restore)
        self._peer_codec = Codec(self._export, self._restore_from_peer)
        self._pack: Callable[[object], bytes] = msgpack.Packer(unicode_errors="replace").pack
        # None leaves printing alone, and () lets every exception through, for a debugger.
        self.output: Output | None = Output(terms.output_limit)
        self.survives: tuple[type[BaseException], ...] = (BaseException,)
        self._given = _Given()
        self._asking = threading.RLock()  # the student's threads take turns
        # The function that is being asked for, which tells the judge whose objects are meant.
        self._asked: int | str = ""
        # Which case of a batch is being answered, and the objects that each case has made.
        self._case: int | None = None
        self._objects: dict[int | None, list[object]] = {}
        self._numbers: dict[tuple[int | None, int], int] = {}

    def handle(self, kind: str, fresh: int, content: Any) -> bytes:
        if fresh >= NEW_CASE:
            self._objects.clear()
            self._numbers.clear()
        if kind == "relay":
            return REPLY + self._answer_peer(*content)
        return REPLY + (self._answer_batch(content) if kind == "batch" else self._answer(content))

    def _answer_batch(self, batch: list[tuple[int, list[bytes]]]) -> bytes:
        """Answer as many requests as fit in one message. The judge asks for the rest singly."""
        replies: list[list[bytes]] = []
        room = self.terms.message_limit // 2
        for self._case, requests in batch:
            replies.append([])
            for request in requests if room > 0 else []:
                try:
                    reply = self._answer(request)
                except Unsendable:  # it names an object that an earlier call did not make
                    break
                if (room := room - len(reply) - 100) < 0:
                    break
                replies[-1].append(reply)
        self._case = None
        return self._pack(replies)

    def _answer(self, request: bytes) -> bytes:
        given = self._given = _Given()
        target, args, kwargs, rules, *shared_random = self.codec.decode(request)
        streams = sys.stdout, sys.stderr
        if self.output:
            sys.stdout = sys.stderr = self.output
            self.output.text = ""
        try:
            refusals.c_errno.value = 0
            if shared_random:
                calls.import_global_random(shared_random)
            value, effects = self._call(target, args, kwargs, rules, given)
            if effects.get("global_random") and "rng" in rules:
                value, effects = self._call_as_if_from_rng(request)
            if shared_random:
                effects["shared_random"] = calls.export_global_random()
            return self._encode(["done", self._printed(), plain_result(value), effects])
        except Unsendable as error:
            return self.codec.encode(["unsendable", self._printed(), str(error)])
        except self.survives as error:
            return self.codec.encode(["raised", self._printed(), *self._report(error)])
        finally:
            sys.stdout, sys.stderr = streams
            if given.axes and "matplotlib.pyplot" in sys.modules:
                sys.modules["matplotlib.pyplot"].close("all")

    def _call(
        self, target: str, args: list[Any], kwargs: dict[str, Any], rules: list[str], given: _Given
    ) -> tuple[object, dict[str, object]]:
        """Make a call. Return its value, and what else it did."""
        arguments = [*args, *kwargs.values()] if kwargs else args
        before = list(map(calls.snapshot, arguments))
        random_state = calls.global_random_state() if given.generators else None
        function = calls.resolve(self.module, target)
        value = (
            self._call_with_keywords(function, target, args, kwargs) if kwargs else function(*args)
        )
        effects: dict[str, object] = {}
        if places := calls.changed_places(before, arguments):
            forbidden = "arguments" in rules
            effects["changed"] = {n: None if forbidden else arguments[n] for n in places}
            if same := [n for n in places if arguments[n] is value and not forbidden]:
                effects["returned"] = same[0]
        if "sharing" in rules and (shared := sharing.find([*arguments, value])):
            effects["shared"] = shared
        if given.generators:
            effects["generators"] = [rng.bit_generator.state for rng in given.generators]
            effects["global_random"] = calls.global_random_state() != random_state
        if given.paths and (written := _written(given.paths)):
            effects["written"] = written
        if given.axes:
            from autograder.sandbox.worker.axes import contents

            effects["axes"] = [contents(ax) for ax in given.axes]
            value = None  # whatever Matplotlib object it may be
        return value, effects

    def _call_with_keywords(
        self, function: Any, target: str, args: list[Any], kwargs: dict[str, Any]
    ) -> object:
        if target == ".call":
            function, *args = args
            target = getattr(function, "__qualname__", "")
        names = self.terms.parameters.get(target, ())
        return calls.call_by_position(function, target, names, args, kwargs)

    def _answer_peer(self, target: str | int, request: bytes) -> bytes:
        """Make another worker's call of a function, or of an object that was handed to it."""
        try:
            args, kwargs = self._peer_codec.decode(request)
            arguments = [*args, *kwargs.values()]
            before = list(map(calls.snapshot, arguments))
            if isinstance(target, int):
                args = [self._objects[self._case][target], *args]
                target = ".call"
            function = calls.resolve(self.module, target)
            value = (
                self._call_with_keywords(function, target, args, kwargs)
                if kwargs
                else function(*args)
            )
            answer = self._encode([plain_result(value), peer.effects_on(arguments, before)])
        except Unsendable as error:
            return self._pack([["TypeError"], describe_error(error), b""])
        except self.survives as error:
            return self._pack([*self._report(error)[:2], b""])
        return self._pack([[], "", answer])

    def _call_as_if_from_rng(self, request: bytes) -> tuple[object, dict[str, object]]:
        """Call again with the global generators seeded from `rng`, so that a breach of the side
        rule is charged once, and not also by each test that the same seed gives the same draws."""
        given = self._given = _Given()
        target, args, kwargs, rules, *_ = self.codec.decode(request)
        calls.reseed(int(given.generators[0].integers(2**32)))
        value, effects = self._call(target, args, kwargs, rules, given)
        return value, {**effects, "global_random": True}

    def stand_in(self, exercise: str, names: list[str], own: object) -> Callable[..., object]:
        """Make a function that has the reference answer in place of the student's `own`."""
        name = exercise.partition(".")[2]

        def ask_the_reference(*args: object, **kwargs: object) -> object:
            call = calls.in_the_stubs_terms(own, name, names, args, kwargs)
            return self._call_back(exercise, *call)

        return ask_the_reference

    def _call_back(
        self, function: int | str, args: Any, kwargs: dict[str, Any], held: int | None = None
    ) -> object:
        """Call a function that a test passed, by its number, or an earlier exercise, by its id.

        With `held`, call the object of that number in the worker that answers for the function.
        """
        with self._asking:
            outer = self._given, self._asked
            self._given, self._asked = _Given(), function
            try:
                question = [self._case, function, held, self._encode([[*args], kwargs])]
                kind, error, content = self.ask(QUESTION + self._pack(question))
                if error is None and kind == ANSWERED:
                    return self.codec.decode(content)
                if error is None:
                    value, effects = self._peer_codec.decode(content)
                    peer.take_effects([*args, *kwargs.values()], effects)
                    return value
            finally:
                self._given, self._asked = outer
        if error == REFUSED:
            refusals.report("callback")
            raise ValueError(content)
        raise getattr(builtins, error)(content)

    def _encode(self, message: list[Any]) -> bytes:
        data = self.codec.encode(message)
        if len(data) > (limit := self.terms.message_limit):
            raise Unsendable(f"it is over the limit of {limit / 2**20:g} MB")
        return data

    def _printed(self) -> str:
        return self.steady(self.output.text) if self.output and self.output.text else ""

    def steady(self, text: str) -> str:
        """Leave out of a text what differs from run to run."""
        return re.sub(r" at 0x[0-9a-fA-F]+", "", text.replace(self.scratch, "."))

    def _report(self, error: BaseException) -> list[Any]:
        kind = MemoryError if refusals.is_out_of_memory(error) else type(error)
        kinds, text = [base.__name__ for base in kind.__mro__], describe_error(error)
        frames: list[list[Any]] = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            module = self.terms.files.get(frame.f_code.co_filename)
            if module and line and (entry := [module, line, frame.f_code.co_name]) not in frames:
                frames.append(entry)
        traceback.clear_frames(error.__traceback__)
        return [kinds, self.steady(text), frames[-_MAX_FRAMES:]]

    def _export(self, value: object) -> list[Any]:
        """An object stays here. The judge learns its number and the names of its classes."""
        if isinstance(value, np.random.Generator):
            return ["rng", value.bit_generator.state]
        if isinstance(value, Path):
            return ["path", self.steady(str(value))]
        objects = self._objects.setdefault(self._case, [])
        number = self._numbers.setdefault((self._case, id(value)), len(objects))
        if number == len(objects):
            objects.append(value)
        return ["object", number, *[kind.__name__ for kind in type(value).__mro__]]

    def _restore(self, kind: str, detail: Any = None, *rest: Any) -> object:
        given = self._given
        if kind == "object":
            return self._objects[self._case][detail]
        if kind == "rng":
            given.generators += (generator_from(detail),)
            return given.generators[-1]
        if kind == "axes":
            from autograder.sandbox.worker.axes import new_axes

            given.axes += (new_axes(),)
            return given.axes[-1]
        if kind == "path":
            return Path(detail)
        if kind == "file":
            as_text, content = rest
            path = Path(self.scratch, GIVEN_FOLDER, str(len(given.paths)), detail)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True) if content is None else path.write_bytes(content)
            given.paths += ((path, content),)
            return str(path) if as_text else path
        return lambda *args, **kwargs: self._call_back(detail, args, kwargs)

    def _restore_from_peer(self, kind: str, detail: Any, *classes: Any) -> object:
        """Restore what another worker sent. It may be forged, so it can name nothing of ours."""
        if kind == "rng":
            return generator_from(detail)
        if kind == "path":
            return Path(detail)
        if "Axes" in classes:
            from autograder.sandbox.worker.axes import new_axes

            return new_axes()
        asked, number = self._asked, int(detail)
        return lambda *args, **kwargs: self._call_back(asked, args, kwargs, number)


def _written(paths: Iterable[tuple[Path, bytes | None]]) -> dict[int, bytes | None]:
    """Find the new contents of each given file that has changed, by its position."""
    pairs = [(path.read_bytes() if os.path.isfile(path) else None, old) for path, old in paths]
    return {place: new for place, (new, old) in enumerate(pairs) if new != old}
