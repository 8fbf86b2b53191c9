"""Starting and ending workers: forked from the zygote on Linux, spawned elsewhere."""

import importlib.util
import json
import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from autograder.course import Limits
from autograder.errors import GraderFault
from autograder.sandbox.worker.channel import Channel

SANDBOX = ("files", "system calls", "limits")
NO_SANDBOX = ("limits",)
_ENGINE = Path(__file__).resolve().parents[3]
_SETTINGS = {
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # glibc then reuses freed memory, which is far quicker than asking for new pages.
    "MALLOC_MMAP_THRESHOLD_": str(4 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(16 * 2**20),
}


class NoSandbox(GraderFault):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Nothing was graded, because the sandbox cannot be set up: {reason}\n"
            "It needs Linux 5.13 or later, with Landlock enabled, and libseccomp. On macOS or "
            "Windows, use this repository's dev container, or WSL 2. "
            "For code that you trust, add --no-sandbox."
        )


@dataclass(frozen=True)
class Process:
    pid: int
    scratch: str
    channel: Channel


class Launcher(Protocol):
    """Runs one worker at a time."""

    def start(self, graphics: bool) -> Process: ...

    def stop(self) -> int | None:
        """End the worker, and return its exit status."""

    def close(self) -> None: ...


def open_launcher(limits: Limits, guards: Collection[str], private: Iterable[Path]) -> Launcher:
    if sys.platform == "linux":
        return Forker(limits, guards, private)
    if set(guards) - set(NO_SANDBOX):
        raise NoSandbox("this is not Linux.")
    return Spawner()


def _python(entry: str) -> list[str]:
    """A command that runs `entry`, with only libraries and (last) the engine on its path."""
    standard = Path(sysconfig.get_path("stdlib"))
    numpy = importlib.util.find_spec("numpy")
    libraries = [
        str(path)
        for path in map(Path, sys.path)
        if path.name in ("site-packages", "dist-packages", "lib-dynload", "DLLs")
        or path == standard
        or (numpy and numpy.origin and path == Path(numpy.origin).parents[1])
    ]
    module, _, function = entry.partition(":")
    code = f"import sys; sys.path[:] = sys.argv[1:]; import {module}; {module}.{function}()"
    # On Windows, a virtual environment's python.exe only starts this one, under another pid.
    python = getattr(sys, "_base_executable", sys.executable)
    return [python, "-S", "-P", "-X", "utf8", "-c", code, *libraries, str(_ENGINE)]


class _Zygote:
    def __init__(self, setup: list[object]) -> None:
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        passed_on = {k: os.environ[k] for k in ("LD_LIBRARY_PATH", "TMPDIR") if k in os.environ}
        with theirs:
            self._process = subprocess.Popen(
                _python("autograder.sandbox.worker.zygote:main"),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=_SETTINGS | passed_on,
                cwd="/",
                start_new_session=True,
            )
        # Sent with the first fork, so that the judge need not wait for NumPy to load.
        self._setup: list[object] | None = setup

    def ask(self, *message: object, descriptors: Iterable[int] = ()) -> Any:
        if message[0] == "fork" and self._setup:
            self.ask("start", *self._setup)
            self._setup = None
        try:
            socket.send_fds(self._control, [json.dumps(message).encode()], list(descriptors))
            reply = json.loads(self._control.recv(65536))
        except (OSError, ValueError):
            raise GraderFault("The process that starts workers has ended unexpectedly.") from None
        if "error" in reply:
            if message[0] == "start":
                raise NoSandbox(reply["error"])
            raise GraderFault(f"Cannot start a worker: {reply['error']}")
        return reply["answer"]

    def close(self) -> None:
        self._control.close()  # at which it ends its worker, and then itself
        self._process.wait()


class Forker:
    """Matplotlib makes a fork twice as slow, so workers that draw have a zygote of their own."""

    def __init__(self, limits: Limits, guards: Collection[str], private: Iterable[Path]) -> None:
        sizes = {"memory_mb": limits.memory_mb, "file_mb": limits.scratch_mb}
        self._setup = [list(guards), list(map(str, private)), sizes]
        self._zygotes = {False: _Zygote([*self._setup, False])}
        self._current: tuple[_Zygote, Channel] | None = None

    def start(self, graphics: bool) -> Process:
        self.stop()
        if graphics not in self._zygotes:
            self._zygotes[graphics] = _Zygote([*self._setup, graphics])
        zygote = self._zygotes[graphics]
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        channel = Channel(our_in, our_out)
        try:
            pid, scratch = zygote.ask("fork", descriptors=(their_in, their_out))
        except GraderFault:
            channel.close()
            raise
        finally:
            os.close(their_in)
            os.close(their_out)
        self._current = zygote, channel
        if refusal := _greeting(channel):
            raise NoSandbox(refusal)
        return Process(pid, scratch, channel)

    def stop(self) -> int | None:
        if self._current is None:
            return None
        (zygote, channel), self._current = self._current, None
        with closing(channel):
            status: int | None = zygote.ask("reap")
        return status

    def close(self) -> None:
        for zygote in self._zygotes.values():
            zygote.close()
        if self._current:
            self._current[1].close()
            self._current = None


class Spawner:
    """Unconfined workers for any system. The next one is started early, to hide NumPy's import."""

    def __init__(self) -> None:
        self._next = _Spawned()
        self._current: _Spawned | None = None

    def start(self, graphics: bool) -> Process:
        self.stop()
        self._current, self._next = self._next, _Spawned()
        _greeting(self._current.channel)
        return Process(self._current.process.pid, self._current.scratch.name, self._current.channel)

    def stop(self) -> int | None:
        current, self._current = self._current, None
        return current.end() if current else None

    def close(self) -> None:
        self.stop()
        self._next.end()


class _Spawned:
    def __init__(self) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="autograder-", ignore_cleanup_errors=True)
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        self.process = subprocess.Popen(
            _python("autograder.sandbox.worker.serve:serve_standard_streams"),
            stdin=their_in,
            stdout=their_out,
            env={**os.environ, **_SETTINGS},
            cwd=self.scratch.name,
        )
        os.close(their_in)
        os.close(their_out)
        self.channel = Channel(our_in, our_out)

    def end(self) -> int:
        self.process.kill()
        status = self.process.wait()
        self.channel.close()
        self.scratch.cleanup()
        return status


def _greeting(channel: Channel) -> str:
    """A worker's first message, sent before any student code: empty, or why it is unconfined."""
    try:
        return channel.receive().decode()
    except EOFError:
        raise GraderFault("A worker ended before it was given any code.") from None
