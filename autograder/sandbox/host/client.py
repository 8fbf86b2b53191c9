"""The judge's end of a worker: starts it, loads a module in it, and passes messages."""

import signal
from contextlib import suppress
from typing import Any

from autograder.course import Limits
from autograder.sandbox.host.launch import Launcher, Process
from autograder.sandbox.host.watchdog import Watchdog
from autograder.sandbox.worker.channel import Garbled
from autograder.sandbox.worker.wire import Codec, Unsendable
from autograder.submission.source import Source

# After this many top-level statements have ended a worker, all that look like trials are skipped.
_PATIENCE = 2
_MAX_LOADS = 10
_MAX_BLOCKS = 300_000
_MAX_SLOW_BLOCKS = 5


class Lost(Exception):
    """The worker is gone. The text completes "Your code ..."."""

    def __init__(self, cause: str, timeout: bool = False) -> None:
        super().__init__(cause)
        self.timeout = timeout


class Worker:
    """One module of one submission, loaded afresh whenever its process has ended."""

    def __init__(
        self, launcher: Launcher, limits: Limits, sources: dict[str, Source], modules: list[str]
    ) -> None:
        self.sources = sources
        self.max_bytes = int(limits.message_mb * 2**20)
        self.memory = f"{limits.memory_mb:g} MB"
        self.graphics = any(
            word in sources[name].text for name in modules for word in ("matplotlib", "pylab")
        )
        # (module, line, why) for each top-level block that the first load skipped.
        self.skipped: list[tuple[str, int, str]] | None = None
        self._launcher = launcher
        self._limits = limits
        self._modules = modules
        self._fatal_blocks: list[tuple[str, int, str]] = []
        self._running: tuple[Process, Watchdog] | None = None
        self._messages = 0

    def ensure_loaded(self) -> None:
        while self._running is None:
            if len(self._fatal_blocks) >= _MAX_LOADS:
                raise Lost("could not be loaded: too many top-level statements never finish")
            process = self._launcher.start(["matplotlib"] if self.graphics else [])
            self._running = process, Watchdog(process, self._limits)
            self._load()

    def _load(self) -> None:
        codec = Codec(max_bytes=self.max_bytes)
        request = {
            "modules": self._modules,
            "sources": {name: [s.file, s.text, list(s.cells)] for name, s in self.sources.items()},
            "skip": [[module, line] for module, line, _ in self._fatal_blocks],
            "skip_trials": len(self._fatal_blocks) >= _PATIENCE,
            "output_limit": int(self._limits.output_kb * 1024),
            "message_limit": self.max_bytes,
        }
        block = self._modules[0], 0
        try:
            self.send(codec.encode(request))
            for _ in range(_MAX_BLOCKS):
                match self.receive(codec):
                    case ["block", str(module), int(line)] if module in self.sources:
                        block = module, line
                        self._renew_while_loading()
                    case ["loaded", list(skipped)]:
                        if self.skipped is None:
                            self.skipped = self._fatal_blocks + self._validated(skipped)
                        return
                    case _:
                        break
            raise self.garbled()
        except Lost as lost:
            self._fatal_blocks.append((*block, f"it {lost}"))

    def _renew_while_loading(self) -> None:
        """Each block has its own allowance, but a long run of slow ones does not."""
        assert self._running
        if self._running[1].cpu_used < self._limits.cpu_seconds * _MAX_SLOW_BLOCKS:
            self.renew_allowance()

    def _validated(self, skipped: list[Any]) -> list[tuple[str, int, str]]:
        valid = []
        for entry in skipped[:50]:
            match entry:
                case [str(module), int(line), str(why)] if module in self.sources:
                    valid.append((module, line, why[:600]))
        return valid

    def renew_allowance(self) -> None:
        if self._running:
            self._running[1].allowance += 1

    def send(self, message: bytes, share: float = 1) -> None:
        """`share` is the part of the usual time that the answer may take."""
        assert self._running
        process, watchdog = self._running
        watchdog.share = share
        watchdog.awaited = self._messages = self._messages + 1
        try:
            process.channel.send(message)
        except OSError:
            raise self._ended() from None

    def receive(self, codec: Codec) -> Any:
        assert self._running
        process, watchdog = self._running
        watchdog.awaited = self._messages = self._messages + 1
        try:
            data = process.channel.receive(self.max_bytes)
        except (EOFError, OSError):
            raise self._ended() from None
        except Garbled:
            raise self.garbled() from None
        watchdog.awaited = None
        return self.decode(codec, data)

    def decode(self, codec: Codec, data: bytes) -> Any:
        try:
            return codec.decode(data)
        except Unsendable as error:
            self.stop()
            raise Lost(f"returned something that cannot be graded: {error}") from None

    def garbled(self) -> Lost:
        self.stop()
        return Lost("wrote to the grader's own connection")

    def _ended(self) -> Lost:
        assert self._running
        watchdog = self._running[1]
        status = self.stop()
        if watchdog.cause:
            return Lost(*watchdog.cause)
        if status is not None and status < 0:
            name = str(-status)
            with suppress(ValueError):
                name = signal.Signals(-status).name
            kind = "a segmentation fault, " if name == "SIGSEGV" else ""
            return Lost(f"crashed Python ({kind}signal {name})")
        return Lost(f"made Python exit (status {status}) instead of returning")

    def stop(self) -> int | None:
        if self._running is None:
            return None
        self._running[1].stop()
        self._running = None
        return self._launcher.stop()
