"""The judge's end of a worker: starts it, loads a module in it, and passes messages."""

import ast
import math
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import get_args

from msgspec import MsgspecError, msgpack

from autograder.course import Course
from autograder.sandbox.host.launch import Launcher, NoSandbox, Process
from autograder.sandbox.host.watchdog import Ending, Watchdog
from autograder.sandbox.worker.channel import Garbled
from autograder.sandbox.worker.messages import BLOCK, QUESTION, REFUSAL, REPLY, USED, ServerSettings
from autograder.sandbox.worker.refusals import Refusal
from autograder.sandbox.worker.wire import Codec
from autograder.source.source import Source

# After this many top-level statements have ended a worker, all that look like trials are skipped.
_FATAL_BLOCKS_TOLERATED = 2
_MAX_LOADS = 10
_MAX_BLOCKS = 300_000
_MAX_SLOW_BLOCKS = 5
_ENVELOPE_BYTES = 100
_REFUSALS: dict[bytes, Refusal] = {REFUSAL + kind.encode(): kind for kind in get_args(Refusal)}
# What is forgiven may make an allowance up to this many times as long.
_MOST_STRETCH = 4
GARBLED = "wrote to the grader's own connection"


class Lost(Exception):
    """The worker is gone. The text completes "Your code ..."."""

    def __init__(self, cause: str, ending: Ending = "crash") -> None:
        super().__init__(cause)
        self.ending = ending
        self.timeout = ending in ("cpu", "waiting", "clock")


def why_lost(watchdog: Watchdog, status: int | None) -> Lost:
    """Say why a worker ended, given its exit status."""
    if watchdog.cause:
        return Lost(*watchdog.cause)
    if status is not None and status < 0:
        name = str(-status)
        with suppress(ValueError):
            name = signal.Signals(-status).name
        kind = "a segmentation fault, " if name == "SIGSEGV" else ""
        if name == "SIGKILL":
            return Lost("was ended by the system, which may have run out of memory", "system")
        return Lost(f"crashed Python ({kind}signal {name})")
    return Lost(f"made Python exit (status {status}) instead of returning")


def settings_for(course: Course, module: str, sources: Mapping[str, Source]) -> ServerSettings:
    limits = course.limits(module)
    return ServerSettings(
        parameters=course.contracts[module].parameters,
        files={source.file: name for name, source in sources.items()},
        output_limit=int(limits.output_kb * 1024),
        message_limit=int(limits.message_mb * 2**20),
    )


class Worker:
    """Runs one module of one submission, and loads it afresh whenever its process has ended.

    The first of `modules` is the one that is called. `stand_ins` has the parameters of each
    exercise that the reference answers for, or None for a variable. At the `deadline`, by
    `time.monotonic`, the whole run must end.

    `compiled` is shared by the workers of one submission. It keeps, unread, the code that the first
    of them compiled, if that one has been told nothing by then. So the code can carry no secret.
    """

    def __init__(
        self,
        launcher: Launcher,
        course: Course,
        sources: dict[str, Source],
        modules: list[str],
        stand_ins: dict[str, list[str] | None] | None = None,
        deadline: float = math.inf,
        compiled: dict[tuple[str, ...], bytes] | None = None,
    ) -> None:
        self.sources, self.name = sources, modules[0]
        self.settings = settings_for(course, self.name, sources)
        self.limits = course.limits(self.name)
        self.libraries = launcher.preloads.wanted({name: sources[name].text for name in modules})
        # (module, line, why) for each top-level block that the first load skipped.
        self.skipped: list[tuple[str, int, str]] | None = None
        # The files that any of its processes has loaded.
        self.loaded: set[str] = set()
        self.deadline = deadline
        # Whether a test has passed a file, which the worker must then be able to write.
        self.takes_files = False
        self._launcher, self._course = launcher, course
        self._second: Worker | None = None
        self._modules = modules
        self._stand_ins = stand_ins or {}
        self._compiled = {} if compiled is None else compiled
        self._fatal_blocks: list[tuple[str, int, str]] = []
        self._running: tuple[Process, Watchdog] | None = None
        self._seconds = self.limits.cpu_seconds
        self._may_forgive = self._used_by_loading = 0.0
        # Whether a process was ended that a quieter or larger machine might have let finish.
        self.was_unlucky = False
        self.messages = self.starts = self.timeouts = 0
        self._refused: set[Refusal] = set()
        self._refused_in_loading: set[Refusal] = set()

    def second(self, text: str) -> "Worker":
        """Make a worker that holds only this code, has the same guards, and stops with this one."""
        module, twin = self._modules[0], self._launcher.twin()
        sources = {module: Source(f"solutions/{module}.py", text)}
        self._second = Worker(twin, self._course, sources, [module], deadline=self.deadline)
        return self._second

    def take_refusals(self) -> list[Refusal]:
        """List what the sandbox has refused since this was last asked, or as the modules loaded."""
        refused, self._refused = self._refused, set()
        return sorted(refused | self._refused_in_loading)

    def needs(self, library: str) -> None:
        if library not in self.libraries:
            self.libraries.add(library)
            self.stop()

    def renew_allowance(self, seconds: float | None = None) -> None:
        """Allow this much CPU time from now on, or by default the whole limit."""
        self._seconds = seconds or self.limits.cpu_seconds
        self._may_forgive = (_MOST_STRETCH - 1) * self._seconds
        if self._running:
            self._running[1].allowance += 1

    def forgive(self, seconds: float) -> None:
        """Do not count some CPU time that is no fault of the code."""
        if self._running and self._may_forgive > 0:
            self._may_forgive -= seconds
            self._running[1].forgiven += seconds

    @property
    def seconds_used(self) -> float:
        """The time that the present process has spent on calls, working or asleep."""
        if not self._running:
            return 0.0
        watchdog = self._running[1]
        return watchdog.cpu_used + watchdog.asleep - watchdog.forgiven - self._used_by_loading

    @property
    def has_skipped_for_a_limit(self) -> bool:
        return bool(self._fatal_blocks)

    def exchange(self, message: bytes, answer: Callable[[bytes], bytes]) -> bytes:
        """Send a message and return the reply. `answer` deals with questions on the way."""
        is_new = self._running is None
        while self._running is None:
            self._start(answer)
        if self.takes_files and not self._running[0].can_write:
            raise NoSandbox(
                "a test passes a file, and with neither Landlock nor a chroot a worker can be "
                "given none. Pass the file's contents, or a path in data/."
            )
        self._send(message, self._seconds)
        while True:
            kind, content = self._receive()
            if kind == REPLY:
                return content
            if kind == QUESTION:
                self._send(answer(content), self._seconds)
            elif kind == USED and not is_new:
                self.stop()  # an earlier exercise has left traces in it
                return self.exchange(message, answer)
            elif kind == BLOCK:  # of a module that is imported inside a function
                self._read_block(content)
            else:
                raise self.garbled()

    def _start(self, answer: Callable[[bytes], bytes]) -> None:
        """Start a process and load the modules. A block that ends it is skipped next time."""
        if len(self._fatal_blocks) >= _MAX_LOADS:
            raise Lost("could not be loaded: too many top-level statements never finish")
        process = self._launcher.start(sorted(self.libraries), self.limits)
        self._running = process, Watchdog(process, self.limits)
        self.starts += 1
        skip = [(module, line) for module, line, _ in self._fatal_blocks]
        if len(skip) >= _FATAL_BLOCKS_TOLERATED:
            skip += _trials(self.sources)
        key = tuple(self._modules)
        knows_nothing = key not in self._compiled
        request = {
            "settings": vars(self.settings),
            "modules": self._modules,
            "sources": {name: [s.file, s.text, list(s.cells)] for name, s in self.sources.items()},
            "skip": skip,
            "stand_ins": self._stand_ins,
            "compiled": self._compiled.setdefault(key, b""),
        }
        block = self._modules[0], 0
        watchdog, seconds = self._running[1], self.limits.cpu_seconds
        earlier, self._refused = self._refused, self._refused_in_loading
        try:
            self._send(Codec().encode(request), seconds)
            for _ in range(_MAX_BLOCKS):
                kind, content = self._receive()
                if kind == REPLY:
                    code = self._note_loaded(content)
                    if knows_nothing:
                        self._compiled[key] = code
                    self._used_by_loading = watchdog.cpu_used + watchdog.asleep
                    watchdog.allowance += 1
                    return
                if kind == QUESTION:
                    knows_nothing = False
                    self._send(answer(content), seconds)
                    continue
                block = self._read_block(content)
                # Each block has its own allowance, but a long run of slow ones does not.
                if watchdog.cpu_used < seconds * _MAX_SLOW_BLOCKS:
                    watchdog.allowance += 1
            raise self.garbled()
        except Lost as lost:
            self.stop()
            self._fatal_blocks.append((*block, f"it {lost}"))
        finally:
            self._refused = earlier

    def _read_block(self, content: bytes) -> tuple[str, int]:
        with suppress(MsgspecError, ValueError):
            block = msgpack.decode(content, type=tuple[str, int])
            if block[0] in self.sources:
                self.loaded.add(block[0])
                return block
        raise self.garbled()

    def _note_loaded(self, content: bytes) -> bytes:
        """Note the blocks that were skipped, and return the compiled code."""
        try:
            skipped, code = msgpack.decode(content, type=tuple[list[tuple[str, int, str]], bytes])
        except (MsgspecError, ValueError):
            raise self.garbled() from None
        if self.skipped is None:
            own = [(name, n, why[:600]) for name, n, why in skipped[:50] if name in self.sources]
            self.skipped = [*self._fatal_blocks, *own]
        return code

    def _send(self, message: bytes, seconds: float) -> None:
        if self._running is None:  # a call made while answering its question has ended it
            raise Lost("was stopped in the middle of a call")
        process, watchdog = self._running
        watchdog.seconds, watchdog.deadline = seconds, self.deadline
        watchdog.awaited = self.messages = self.messages + 1
        try:
            process.channel.send(message)
        except OSError:
            raise self._ended() from None

    def _receive(self) -> tuple[bytes, bytes]:
        assert self._running
        process, watchdog = self._running
        watchdog.awaited = self.messages = self.messages + 1
        try:
            limit = self.settings.message_limit + _ENVELOPE_BYTES
            while (data := process.channel.receive(limit))[:1] == REFUSAL and data in _REFUSALS:
                self._refused.add(_REFUSALS[data])
        except (EOFError, OSError):
            raise self._ended() from None
        except Garbled:
            raise self.garbled() from None
        watchdog.awaited = None
        return data[:1], data[1:]

    def garbled(self) -> Lost:
        self.stop()
        return Lost(GARBLED)

    def _ended(self) -> Lost:
        assert self._running
        lost = why_lost(self._running[1], self.stop())
        self.timeouts += lost.timeout
        self.was_unlucky |= lost.ending in ("clock", "system")
        return lost

    def stop(self) -> int | None:
        if self._second:
            self._second.stop()
        if self._running is None:
            return None
        self._running[1].stop()
        self._running = None
        return self._launcher.stop()


def _trials(sources: Mapping[str, Source]) -> Iterator[tuple[str, int]]:
    """Find each top-level statement that runs the student's own code, or is there just to act."""
    statements = [(name, s) for name, source in sources.items() for s in source.statements]
    defined = {s.name for _, s in statements if isinstance(s, ast.FunctionDef | ast.ClassDef)}
    for module, statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        if isinstance(statement, ast.Expr) or any(
            isinstance(node, ast.While)
            or (isinstance(node, ast.Call) and _last_name(node.func) in defined)
            for node in ast.walk(statement)
        ):
            yield module, statement.lineno


def _last_name(node: ast.expr) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))
