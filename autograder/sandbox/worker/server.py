"""Answering calls on a loaded module. This is the one place where tested code is called."""

import os
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograder.sandbox.worker import calls, generators, refusals, sharing
from autograder.sandbox.worker.encoder import Encoder
from autograder.sandbox.worker.loader import describe_error
from autograder.sandbox.worker.messages import NEW_CASE, REPLY, ServerSettings, pack
from autograder.sandbox.worker.output import Output
from autograder.sandbox.worker.questions import Questions, effects_on
from autograder.sandbox.worker.traces import GIVEN_FOLDER
from autograder.sandbox.worker.wire import Codec, Unsendable, plain_result

_MAX_FRAMES = 6


class _Given:
    """The arguments of one call that must be looked at again after it."""

    generators: tuple[np.random.Generator, ...] = ()
    axes: tuple[Any, ...] = ()
    paths: tuple[tuple[Path, bytes | None], ...] = ()


class Server:
    """Answers the judge's messages. `ask` sends the judge a question, and returns its answer."""

    def __init__(self, settings: ServerSettings, ask: Callable[[bytes], Any], scratch: str) -> None:
        self.settings = settings
        # Empty until it is loaded. A peer may call back before that, from a top-level statement.
        self.module = ModuleType("")
        self.encoder = Encoder(scratch, settings.message_limit)
        self.questions = Questions(ask, self.encoder, self._decode)
        # None leaves printing alone, and () lets every exception through, for a debugger.
        self.output: Output | None = Output(settings.output_limit)
        self.catches: tuple[type[BaseException], ...] = (BaseException,)
        self._scratch = scratch
        self._codec = Codec(restore=self._restore)
        self._given = _Given()

    def handle(self, kind: str, fresh: int, content: Any) -> bytes:
        if fresh >= NEW_CASE:
            self.encoder.forget_objects()
        if kind == "relay":
            return REPLY + self.answer_peer(*content)
        return REPLY + (self._answer_batch(content) if kind == "batch" else self._answer(content))

    def _answer_batch(self, batch: list[tuple[int, bool, list[bytes]]]) -> bytes:
        """Answer as many requests as fit in one message. The judge asks for the rest singly."""
        replies: list[list[bytes]] = []
        room = self.settings.message_limit // 2
        for self.encoder.case, is_new_test, requests in batch:
            if is_new_test:
                generators.reseed()
            replies.append([])
            for request in requests if room > 0 else []:
                try:
                    reply = self._answer(request)
                except Unsendable:  # it names an object that an earlier call did not make
                    break
                if (room := room - len(reply) - 100) < 0:
                    break
                replies[-1].append(reply)
        self.encoder.case = None
        return pack(replies)

    def _answer(self, request: bytes) -> bytes:
        target, args, kwargs, rules, *shared_random = self._decode(request)
        given = self._given
        streams = sys.stdout, sys.stderr
        if self.output:
            sys.stdout = sys.stderr = self.output
            self.output.text = ""
        try:
            refusals.c_errno.value = 0
            if shared_random:
                generators.import_global_random(shared_random)
            value, effects = self._call(target, args, kwargs, rules, given)
            if effects.get("global_random") and "rng" in rules:
                value, effects = self._call_as_if_from_rng(request)
            if shared_random:
                effects["shared_random"] = generators.export_global_random()
            return self.encoder.encode(["done", self._printed(), plain_result(value), effects])
        except Unsendable as error:
            return self._codec.encode(["unsendable", self._printed(), str(error)])
        except self.catches as error:
            return self._codec.encode(["raised", self._printed(), *self._report(error)])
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
        random_state = generators.global_random_state() if given.generators else None
        value = self._call_target(target, args, kwargs)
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
            effects["global_random"] = generators.global_random_state() != random_state
        if given.paths and (written := _written(given.paths)):
            effects["written"] = written
        if given.axes:
            from autograder.sandbox.worker.axes import contents

            effects["axes"] = [contents(ax) for ax in given.axes]
            value = None  # whatever Matplotlib object it may be
        return value, effects

    def _call_target(self, target: str, args: list[Any], kwargs: dict[str, Any]) -> object:
        function = calls.resolve(self.module, target)
        if not kwargs:
            return function(*args)
        if target == ".call":
            function, *args = args
            target = getattr(function, "__qualname__", "")
        names = self.settings.parameters.get(target, ())
        return calls.call_by_position(function, target, names, args, kwargs)

    def answer_peer(self, target: str | int, request: bytes) -> bytes:
        """Make another worker's call of a function, or of an object that was handed to it."""
        try:
            args, kwargs = self.questions.decode_from_peer(request)
            arguments = [*args, *kwargs.values()]
            before = list(map(calls.snapshot, arguments))
            if isinstance(target, int):
                args = [self.encoder.kept(target), *args]
                target = ".call"
            value = self._call_target(target, args, kwargs)
            answer = self.encoder.encode([plain_result(value), effects_on(arguments, before)])
        except Unsendable as error:
            return pack([["TypeError"], describe_error(error), b""])
        except self.catches as error:
            return pack([*self._report(error)[:2], b""])
        return pack([[], "", answer])

    def _call_as_if_from_rng(self, request: bytes) -> tuple[object, dict[str, object]]:
        """Make a call again, with the global generators seeded from `rng`.

        Code that ignores `rng` then loses only the side rule, and not each test of its seeds too.
        """
        target, args, kwargs, rules, *_ = self._decode(request)
        given = self._given
        generators.reseed(int(given.generators[0].integers(2**32)))
        value, effects = self._call(target, args, kwargs, rules, given)
        return value, {**effects, "global_random": True}

    def _printed(self) -> str:
        return self.encoder.repeatable(self.output.text) if self.output and self.output.text else ""

    def _report(self, error: BaseException) -> list[Any]:
        kind = MemoryError if refusals.is_out_of_memory(error) else type(error)
        kinds, text = [base.__name__ for base in kind.__mro__], describe_error(error)
        frames: list[list[Any]] = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            module = self.settings.files.get(frame.f_code.co_filename)
            if module and line and (entry := [module, line, frame.f_code.co_name]) not in frames:
                frames.append(entry)
        traceback.clear_frames(error.__traceback__)
        return [kinds, self.encoder.repeatable(text), frames[-_MAX_FRAMES:]]

    def _decode(self, data: bytes) -> Any:
        """Decode what the judge sent, and note its generators, axes and files in a new `_given`."""
        self._given = _Given()
        return self._codec.decode(data)

    def _restore(self, kind: str, detail: Any = None, *rest: Any) -> object:
        given = self._given
        if kind == "object":
            return self.encoder.kept(detail)
        if kind == "rng":
            given.generators += (generators.generator_from(detail),)
            return given.generators[-1]
        if kind == "axes":
            from autograder.sandbox.worker.axes import new_axes

            given.axes += (new_axes(),)
            return given.axes[-1]
        if kind == "path":
            return Path(detail)
        if kind == "file":
            as_text, content = rest
            path = Path(self._scratch, GIVEN_FOLDER, str(len(given.paths)), detail)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True) if content is None else path.write_bytes(content)
            given.paths += ((path, content),)
            return str(path) if as_text else path
        return lambda *args, **kwargs: self.questions.call(detail, args, kwargs)


def _written(paths: Iterable[tuple[Path, bytes | None]]) -> dict[int, bytes | None]:
    """Find the new contents of each given file that has changed, by its position."""
    pairs = [(path.read_bytes() if os.path.isfile(path) else None, old) for path, old in paths]
    return {place: new for place, (new, old) in enumerate(pairs) if new != old}
