"""Starting and ending workers: forked from the zygote on Linux, spawned elsewhere."""

import importlib.util
import json
import os
import socket
import subprocess
import sys
import sysconfig
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from autograder.course import Course, Limits
from autograder.errors import GraderFault
from autograder.sandbox.host.preload import Preloads
from autograder.sandbox.host.private import ENGINE_FOLDER, private_paths
from autograder.sandbox.worker import scratch
from autograder.sandbox.worker.channel import Channel

SANDBOX = ("files", "system calls", "limits")
# For a student's own code: unconfined, but told of what the sandbox would refuse.
IMITATION = ("imitation", "limits")
NO_SANDBOX = ("limits",)
_MAX_ZYGOTES = 4


class NoSandbox(GraderFault):
    """The sandbox cannot be set up. Its argument says why."""

    def __str__(self) -> str:
        return (
            f"Nothing was graded, because the sandbox cannot be set up: {self.args[0]}\n"
            "It needs Linux and libseccomp, and either Landlock (Linux 5.13 or later) or root. "
            "On macOS or Windows, use this repository's dev container, or WSL 2. "
            "For code that you trust, add --no-sandbox."
        )


@dataclass(frozen=True)
class Process:
    """A worker's process, started and waiting for code."""

    pid: int
    scratch: str
    channel: Channel
    # The memory that it held before it was given any code.
    loaded_bytes: int
    can_write: bool = True


class Launcher(ABC):
    """Runs one worker at a time."""

    def __init__(self, course: Course, guards: Collection[str]) -> None:
        self._course, self._guards = course, guards
        self.preloads = Preloads(course)
        self._twin: Launcher | None = None

    @abstractmethod
    def start(self, libraries: Collection[str] = (), limits: Limits | None = None) -> Process:
        """Start a worker with these loaded. They are imported unconfined, so must be trusted."""

    @abstractmethod
    def stop(self) -> int | None:
        """End the worker, and return its exit status."""

    def link(self, other: "Launcher") -> None:  # noqa: B027
        """Join the next worker of each launcher to the other's by pipes, where that can be done."""

    def twin(self) -> "Launcher":
        """Return a second launcher with the same guards, which is closed with this one."""
        self._twin = self._twin or type(self)(self._course, self._guards)
        return self._twin

    def close(self) -> None:
        if self._twin:
            self._twin.close()


def open_launcher(course: Course, guards: Collection[str]) -> Launcher:
    if sys.platform == "linux":
        return Forker(course, guards)
    if set(guards) - set(IMITATION):
        raise NoSandbox("this is not Linux.")
    return Spawner(course, guards)


def _cache() -> str:
    folder = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return str(Path(folder, "ml-groundwork").absolute())


def _environment() -> dict[str, str]:
    return {
        "PYTHONHASHSEED": "0",
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
        "PJRT_NPROC": "1",  # JAX's
        "JOBLIB_MULTIPROCESSING": "0",
        # Matplotlib's own fonts and settings: alike everywhere, readable, and quick to list.
        "MPLBACKEND": "agg",
        "MPL_IGNORE_SYSTEM_FONTS": "1",
        "MPLCONFIGDIR": os.path.join(_cache(), "matplotlib"),
        # glibc then reuses freed memory, which is far quicker than asking for new pages.
        "MALLOC_MMAP_THRESHOLD_": str(4 * 2**20),
        "MALLOC_TRIM_THRESHOLD_": str(16 * 2**20),
        # Or each thread would reserve 64 MB, which counts against the limit on memory.
        "MALLOC_ARENA_MAX": "1",
    }


def _library_folders() -> list[str]:
    """List the folders of this process's path that hold libraries. A worker can read them all."""
    standard = Path(sysconfig.get_path("stdlib"))
    numpy = importlib.util.find_spec("numpy")
    # From `pip install --target`. Any other folder, such as the working one, may hold anything.
    named = map(Path, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    targets = [path.absolute() for path in named if path.parts and any(path.glob("*.dist-info"))]
    return [
        str(path)
        for path in map(Path, sys.path)
        if path.name in ("site-packages", "dist-packages", "lib-dynload", "DLLs")
        or path in (standard, *targets)
        or (numpy and numpy.origin and path == Path(numpy.origin).parents[1])
    ]


def _python(entry: str) -> list[str]:
    """Make a command that runs `entry`, with only libraries and (last) the engine on its path."""
    module, _, function = entry.partition(":")
    code = f"import sys; sys.path[:] = sys.argv[1:]; import {module}; {module}.{function}()"
    # On Windows, a virtual environment's python.exe only starts this one, under another pid.
    python = getattr(sys, "_base_executable", sys.executable)
    return [python, "-S", "-P", "-X", "utf8", "-c", code, *_library_folders(), str(ENGINE_FOLDER)]


class _ZygoteClient:
    """Starts a zygote, and asks it to fork and end workers."""

    def __init__(self, setup: list[object]) -> None:
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        passed_on = {k: os.environ[k] for k in ("LD_LIBRARY_PATH", "TMPDIR") if k in os.environ}
        with theirs:
            self._process = subprocess.Popen(
                _python("autograder.sandbox.worker.zygote:main"),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=_environment() | passed_on,
                cwd="/",
                start_new_session=True,
            )
        # Sent with the first fork, so that the judge need not wait for NumPy to load.
        self._setup: list[object] | None = setup
        self.loaded_bytes = 0

    def ask(self, *message: object, descriptors: Iterable[int] = ()) -> Any:
        if message[0] == "fork" and self._setup:
            self.ask("start", *self._setup)
            self._setup = None
            self.loaded_bytes = psutil.Process(self._process.pid).memory_info().rss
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


class Forker(Launcher):
    """Forks workers from zygotes: one for each set of libraries, as a larger one forks slowly."""

    def __init__(self, course: Course, guards: Collection[str]) -> None:
        super().__init__(course, guards)
        self._limits = course.settings.limits
        private = private_paths(course) if "files" in guards else []
        self._setup = [list(guards), private, str(course.root / scratch.DATA), _cache()]
        # The one that was used longest ago comes first.
        self._zygotes: dict[tuple[str, ...], _ZygoteClient] = {
            (): _ZygoteClient([*self._setup, []])
        }
        self._current: tuple[_ZygoteClient, Channel] | None = None
        self._link: tuple[int, ...] = ()

    def link(self, other: Launcher) -> None:
        assert isinstance(other, Forker)
        for unused in (*self._link, *other._link):
            os.close(unused)
        (our_in, their_out), (their_in, our_out) = os.pipe(), os.pipe()
        self._link, other._link = (our_in, our_out), (their_in, their_out)

    def start(self, libraries: Collection[str] = (), limits: Limits | None = None) -> Process:
        self.stop()
        limits = limits or self._limits
        sizes = {"memory_mb": limits.memory_mb, "file_mb": limits.scratch_mb}
        zygote = self._zygote(tuple(sorted(set(libraries) - {"numpy"})))
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        channel = Channel(our_in, our_out)
        pipes, self._link = (their_in, their_out, *self._link), ()
        try:
            pid, folder, can_write = zygote.ask("fork", sizes, descriptors=pipes)
        except GraderFault:
            channel.close()
            raise
        finally:
            for pipe in pipes:
                os.close(pipe)
        self._current = zygote, channel
        if refusal := _greeting(channel):
            raise NoSandbox(refusal)
        return Process(pid, folder, channel, zygote.loaded_bytes, can_write)

    def _zygote(self, libraries: tuple[str, ...]) -> _ZygoteClient:
        zygote = self._zygotes.pop(libraries, None) or _ZygoteClient([*self._setup, libraries])
        if len(self._zygotes) == _MAX_ZYGOTES:
            self._zygotes.pop(next(iter(self._zygotes))).close()
        self._zygotes[libraries] = zygote
        return zygote

    def stop(self) -> int | None:
        if self._current is None:
            return None
        (zygote, channel), self._current = self._current, None
        with closing(channel):
            status: int | None = zygote.ask("reap")
        return status

    def close(self) -> None:
        super().close()
        for zygote in self._zygotes.values():
            zygote.close()
        if self._current:
            self._current[1].close()
            self._current = None


class Spawner(Launcher):
    """Starts unconfined workers on any system. The next one starts early, to save time."""

    def __init__(self, course: Course, guards: Collection[str]) -> None:
        super().__init__(course, guards)
        self._imitating = "imitation" in guards
        self._data = scratch.copy_data(str(course.root / scratch.DATA))
        self._next = _SpawnedWorker(self._data)
        self._current: _SpawnedWorker | None = None

    def start(self, libraries: Collection[str] = (), limits: Limits | None = None) -> Process:
        self.stop()
        worker = self._current = self._next
        self._next = _SpawnedWorker(self._data)
        worker.channel.send(json.dumps([list(libraries), self._imitating, self._data]).encode())
        _greeting(worker.channel)
        pid = worker.process.pid
        return Process(pid, worker.scratch, worker.channel, psutil.Process(pid).memory_info().rss)

    def stop(self) -> int | None:
        current, self._current = self._current, None
        return current.end() if current else None

    def close(self) -> None:
        super().close()
        self.stop()
        self._next.end()
        scratch.remove(self._data)


class _SpawnedWorker:
    def __init__(self, data: str | None) -> None:
        self.scratch = scratch.create(data)
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        self.process = subprocess.Popen(
            _python("autograder.sandbox.worker.spawned:main"),
            stdin=their_in,
            stdout=their_out,
            env={**os.environ, **_environment()},
            cwd=self.scratch,
        )
        os.close(their_in)
        os.close(their_out)
        self.channel = Channel(our_in, our_out)

    def end(self) -> int:
        self.process.kill()
        status = self.process.wait()
        self.channel.close()
        scratch.remove(self.scratch)
        return status


def _greeting(channel: Channel) -> str:
    """Receive a worker's first message, which is empty unless its guards do not hold."""
    try:
        return channel.receive().decode()
    except EOFError:
        raise GraderFault("A worker ended before it was given any code.") from None
