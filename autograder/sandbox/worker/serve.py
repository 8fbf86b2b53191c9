"""A worker's life: load one module, then answer calls until the judge hangs up.

The judge trusts nothing sent from here, since student code can change all of it.
"""

import ast
import builtins
import gc
import io
import os
import re
import sys
import tempfile
import traceback
import warnings
from contextlib import suppress
from typing import Any

import msgpack
import numpy as np

from autograder.sandbox.worker import calls
from autograder.sandbox.worker.channel import Channel
from autograder.sandbox.worker.loader import Loader, describe_error
from autograder.sandbox.worker.wire import (
    Codec,
    Unsendable,
    generator_from,
    object_fields,
    plain_result,
)
from autograder.submission.source import Source

_MAX_FRAMES = 6
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


class _Output(io.TextIOBase):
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
        return open(os.devnull, "wb")

    def reconfigure(self, **settings: object) -> None:
        pass

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        pass


class _Server:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.codec = Codec(self._export, self._restore)
        self.objects: list[object] = []
        self.generators: list[np.random.Generator] = []
        self.axes: list[Any] = []
        self.scratch = os.getcwd()
        # Which of a batch's cases is being answered.
        self.script: int | None = None

    def run(self) -> None:
        self._load(**self.codec.decode(self.channel.receive()))
        while True:
            new_test, new_case, asked = msgpack.unpackb(self.channel.receive())
            if new_test:
                calls.reseed()
            if new_case:
                self.objects.clear()
            self.channel.send(
                self._answer_all(asked) if type(asked) is list else self._answer(asked)
            )

    def _answer_all(self, scripts: list[list[bytes]]) -> bytes:
        """Reply to as many as fit in one message; the judge asks for the rest one by one."""
        replies: list[list[bytes]] = []
        room = self.message_limit // 2
        for self.script, requests in enumerate(scripts):
            self.objects.clear()
            replies.append([])
            with suppress(Unsendable):  # it names an object that an earlier call did not make
                for request in requests if room > 0 else []:
                    reply = self._answer(request)
                    if (room := room - len(reply) - 100) < 0:
                        break
                    replies[-1].append(reply)
        self.script = None
        return self.codec.encode(["replies", replies])

    def _load(
        self,
        modules: list[str],
        sources: dict[str, list[Any]],
        skip: list[list[Any]],
        skip_trials: bool,
        output_limit: int,
        message_limit: int,
    ) -> None:
        texts = "\n".join(text for _, text, *_ in sources.values()) if skip_trials else ""
        defined = set(re.findall(r"^(?:def|class) +(\w+)", texts, re.MULTILINE))

        def may_run(module: str, statement: ast.stmt) -> bool:
            if [module, statement.lineno] in skip:
                return False
            if skip_trials and _is_trial(statement, defined):
                return False
            self.channel.send(self.codec.encode(["block", module, statement.lineno]))
            return True

        self.message_limit = message_limit
        sys.stdout = sys.stderr = self.output = _Output(output_limit)
        calls.reseed()
        self.files = {file: name for name, (file, *_) in sources.items()}
        loader = Loader(
            {name: Source(*fields) for name, fields in sources.items()},
            may_run=may_run,
            survives=BaseException,
        )
        self.module, *_ = [loader.load(name) for name in modules]
        skipped = [[module, line, self._steady(why)] for module, line, why in loader.skipped[:50]]
        self.channel.send(self.codec.encode(["loaded", skipped]))

    def _answer(self, request: bytes) -> bytes:
        self.generators, self.axes = [], []
        target, args, kwargs = self.codec.decode(request)
        sys.stdout = sys.stderr = self.output
        self.output.text = ""
        arguments = [*args, *kwargs.values()]
        before = list(map(calls.snapshot, arguments))
        generators, axes = self.generators[:], self.axes[:]
        random_state = calls.global_random_state() if generators else None
        try:
            value = calls.resolve(self.module, target)(*args, **kwargs)
            effects: dict[str, object] = {}
            if (changed := calls.first_changed(before, arguments)) is not None:
                effects["changed"] = changed
            if generators:
                effects["generators"] = [rng.bit_generator.state for rng in generators]
                effects["global_random"] = calls.global_random_state() != random_state
            if axes:
                from autograder.sandbox.worker.axes import contents

                effects["axes"] = [contents(ax) for ax in axes]
                value = None  # whatever Matplotlib object it may be
            reply = self._encode(["done", self._printed(), plain_result(value), effects])
        except Unsendable as error:
            reply = self.codec.encode(["unsendable", self._printed(), str(error)])
        except BaseException as error:
            reply = self.codec.encode(["raised", self._printed(), *self._report(error)])
        if axes and "matplotlib.pyplot" in sys.modules:
            sys.modules["matplotlib.pyplot"].close("all")
        return reply

    def _encode(self, message: list[Any]) -> bytes:
        data = self.codec.encode(message)
        if len(data) > self.message_limit:
            raise Unsendable(f"it is over the limit of {self.message_limit / 2**20:g} MB")
        return data

    def _printed(self) -> str:
        return self._steady(self.output.text) if self.output.text else ""

    def _steady(self, text: str) -> str:
        """Leave out what differs from run to run."""
        return re.sub(r" at 0x[0-9a-fA-F]+", "", text.replace(self.scratch, "."))

    def _report(self, error: BaseException) -> list[Any]:
        frames: list[list[Any]] = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            module = self.files.get(frame.f_code.co_filename)
            if module and line and (entry := [module, line, frame.f_code.co_name]) not in frames:
                frames.append(entry)
        traceback.clear_frames(error.__traceback__)
        kind = next(c for c in type(error).__mro__ if getattr(builtins, c.__name__, None) is c)
        return [kind.__name__, self._steady(describe_error(error)), frames[-_MAX_FRAMES:]]

    def _export(self, value: object) -> list[Any]:
        self.objects.append(value)
        return object_fields(len(self.objects) - 1, value)

    def _restore(self, kind: str, detail: Any = None) -> object:
        if kind == "object":
            return self.objects[detail]
        if kind == "rng":
            self.generators.append(generator_from(detail))
            return self.generators[-1]
        if kind == "axes":
            from autograder.sandbox.worker.axes import new_axes

            self.axes.append(new_axes())
            return self.axes[-1]

        def callback(*args: object, **kwargs: object) -> object:
            question = self.codec.encode([detail, list(args), kwargs])
            self.channel.send(self._encode(["callback", self.script, question]))
            kind, value = self.codec.decode(self.channel.receive())
            if kind is not None:
                raise getattr(builtins, kind)(value)
            return value

        return callback


def _is_trial(statement: ast.stmt, defined: set[str]) -> bool:
    """Whether a top-level statement runs the student's own code, or is there just to act."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return False
    return isinstance(statement, ast.Expr) or any(
        isinstance(node, ast.While)
        or (isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in defined)
        for node in ast.walk(statement)
    )


def serve(channel: Channel) -> None:
    tempfile.tempdir = os.getcwd()
    warnings.simplefilter("ignore")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    np.seterr(all="ignore")
    with suppress(EOFError, BrokenPipeError):
        _Server(channel).run()
