"""Workers for a Python that has no processes or threads: each one runs inside the judge's call.

This confines nothing, which suits a learner's own code in their own browser. The judge and the
worker are the usual ones, and exchange the usual messages.
"""

import math
import os
import random
import sys
import tempfile
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress
from contextvars import Context, copy_context
from functools import partial
from types import FrameType, SimpleNamespace
from typing import Any, cast

import numpy as np

from autograder.course import Course, Limits
from autograder.sandbox.host import client, launch
from autograder.sandbox.worker import libraries, refusals, scratch, serve
from autograder.sandbox.worker.messages import BLOCK, QUESTION
from autograder.timeout import TimeLimit, TooSlow

# WebAssembly is slower than a local Python, so a test gets this many times its usual time.
SLOWNESS = 2
_LIBRARIES = ("builtins", "math", "random", "numpy", "numpy.linalg", "numpy.random")
_WORK = ("exercises", "solutions", "<console>")


class ProcessState:
    """A copy of the settings that a real process would have to itself, such as its folder."""

    def __init__(self) -> None:
        self.folder = os.getcwd()
        self.context = copy_context()
        self._streams = sys.stdout, sys.stderr, tempfile.tempdir
        self._random = random.getstate(), np.random.get_state()
        self._filters = warnings.filters[:]
        self._listeners = refusals.listeners[:]
        self._depth = sys.getrecursionlimit()
        self._names = {name: vars(sys.modules[name]).copy() for name in _LIBRARIES}
        self._modules = {name: sys.modules[name] for name in _own_modules()}

    def restore(self) -> None:
        for name, names in self._names.items():
            sys.modules[name].__dict__.update(names)
        for name in _own_modules():
            del sys.modules[name]
        sys.modules.update(self._modules)
        os.chdir(self.folder)
        sys.stdout, sys.stderr, tempfile.tempdir = self._streams
        random.setstate(self._random[0])
        np.random.set_state(self._random[1])
        vars(warnings)["filters"] = self._filters
        refusals.listeners[:] = self._listeners
        with suppress(RecursionError):  # a limit below the depth that we are at
            sys.setrecursionlimit(self._depth)


def _own_modules() -> list[str]:
    return [name for name in sys.modules if name.startswith("exercises")]


class InlineProcess:
    """Runs jobs with a `ProcessState` of its own, and serves as their watchdog."""

    # The task whose code is running, if the judge's is not; and the clock that times it.
    running: "InlineProcess | None" = None
    clock: Callable[[], float] = time.monotonic

    def __init__(self, limits: Limits, data: str | None) -> None:
        self.scratch = scratch.create(data)
        self.seconds = self._usual = limits.cpu_seconds
        self.allowance = 0
        self.cpu_used = self.asleep = self.forgiven = 0.0
        self.cause: tuple[str, str] | None = None
        self._renewed = (-1, 0.0)
        self._since = 0.0
        self._state = ProcessState()
        self._state.folder, self._state.context = self.scratch, Context()
        self._outside: list[tuple[ProcessState, InlineProcess | None]] = []

    def run(self, job: Callable[[], Any]) -> Any:
        self._outside.append((ProcessState(), InlineProcess.running))
        context = self._state.context.copy()
        self._switch(self._state, self)
        try:
            return context.run(job)
        finally:
            self._state = self._switch(*self._outside.pop())
            self._state.context = context

    def outside(self, job: Callable[[], Any]) -> Any:
        """Do some of the judge's work in the middle of a job."""
        state, task = self._outside[-1]
        own = self._state = self._switch(state, task)
        try:
            return state.context.copy().run(job)
        finally:
            self._switch(own, self)

    def _switch(self, state: ProcessState, task: "InlineProcess | None") -> ProcessState:
        self.is_overdue()
        InlineProcess.running, left = None, ProcessState()
        state.restore()
        InlineProcess.running, self._since = task, InlineProcess.clock()
        return left

    def is_overdue(self) -> bool:
        if self._renewed[0] != self.allowance:
            self._renewed = self.allowance, self.cpu_used
        if InlineProcess.running is self:
            before, self._since = self._since, InlineProcess.clock()
            self.cpu_used += (self._since - before) / SLOWNESS
        if self.cpu_used - self._renewed[1] > self.seconds:
            self.cause = f"ran out of time (a test has {self._usual:g} CPU seconds)", "cpu"
        return self.cause is not None

    def stop(self) -> None:
        """Do nothing: unlike a real watchdog, this has no thread to end."""


def tick(frame: FrameType | None) -> bool:
    """Interrupt overdue code. Call it often, from a signal handler. False if it is overdue."""
    if not (InlineProcess.running and InlineProcess.running.is_overdue()):
        return True
    for outer, _ in traceback.walk_stack(frame):
        if outer.f_code.co_filename.startswith(_WORK):  # the engine itself is left to tidy up
            raise TooSlow
    return False


class _InlineWorker(InlineProcess):
    """The judge's end of a channel. Sending a message runs the worker until it has replied."""

    # How the judge answers a question, for each exchange that is under way.
    answers: list[Callable[[bytes], bytes]] = []

    def __init__(self, limits: Limits, data: str | None) -> None:
        super().__init__(limits, data)
        self._inbox: deque[bytes] = deque()
        self._outbox: deque[bytes] = deque()
        self._answer_one: Callable[[], None] | None = None

    def send(self, message: bytes) -> None:
        self._inbox.append(message)
        with suppress(TooSlow):
            if self._answer_one:
                self.run(self._answer_one)
            else:
                channel: Any = SimpleNamespace(receive=self._inbox.popleft, send=self._reply)
                self._answer_one = self.run(partial(serve.start, channel))

    def _reply(self, message: bytes) -> None:
        if self.is_overdue():
            raise TooSlow
        if message.startswith(QUESTION):
            self._inbox.append(self.outside(partial(self.answers[-1], message[1:])))
            return
        if message.startswith(BLOCK):
            self.allowance += 1
        self._outbox.append(message)

    def receive(self, max_bytes: float = math.inf) -> bytes:
        if not self._outbox:
            raise EOFError
        return self._outbox.popleft()


class _InlineLauncher(launch.Launcher):
    def __init__(self, course: Course, guards: Collection[str]) -> None:
        super().__init__(course, guards)
        self._limits = course.settings.limits
        self._data = scratch.copy_data(str(course.root / scratch.DATA))
        self._worker: _InlineWorker | None = None

    def start(
        self, libraries: Collection[str] = (), limits: Limits | None = None
    ) -> launch.Process:
        self.stop()
        self._worker = _InlineWorker(limits or self._limits, self._data)
        return launch.Process(0, self._worker.scratch, cast(Any, self._worker), 0)

    def stop(self) -> None:
        if self._worker:
            self._worker.cause = self._worker.cause or ("was stopped", "crash")
            scratch.remove(self._worker.scratch)
        self._worker = None

    def close(self) -> None:
        super().close()
        self.stop()
        scratch.remove(self._data)


def install(clock: Callable[[], float]) -> None:
    """Replace, for good, the engine's four uses of a process or a thread."""
    exchange = client.Worker.exchange

    def exchange_here(self: client.Worker, message: bytes, answer: Any) -> bytes:
        _InlineWorker.answers.append(answer)
        try:
            return exchange(self, message, answer)
        finally:
            _InlineWorker.answers.pop()

    def attempt_here(self: TimeLimit, job: Callable[[], object]) -> None:
        job()  # the course's own code, which has been seen to end

    libraries.load(())
    InlineProcess.clock = clock
    vars(launch)["Spawner"] = _InlineLauncher
    vars(client)["Watchdog"] = lambda process, limits: process.channel
    cast(Any, client.Worker).exchange = exchange_here
    cast(Any, TimeLimit).attempt = attempt_here
