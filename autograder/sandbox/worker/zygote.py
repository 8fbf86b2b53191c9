"""The clean parent of workers: it has libraries loaded, and never sees a test or submission.

It serves one launcher, with one worker at a time. Linux only.
"""

import ctypes
import gc
import json
import os
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

from autograder.sandbox.worker import confine, harmless, libraries, proof, refusals, scratch
from autograder.sandbox.worker.channel import Channel
from autograder.sandbox.worker.serve import serve

if TYPE_CHECKING:
    from autograder.sandbox.worker.jail import OwnUser

_PR_SET_PDEATHSIG = 1
_THREADS = ("_NUM_THREADS", "_NPROC")
_SPARE_AXES = 48
_MAX_REQUEST_BYTES = 200_000


class _Zygote:
    """Forks one worker at a time, and confines it."""

    def __init__(
        self,
        guards: list[str],
        private: list[str],
        data: str | None,
        cache: str,
        wanted: list[str],
    ) -> None:
        harmless.patch_libraries()
        libraries.load(wanted, _SPARE_AXES)
        self.private = private
        self.imitating = "imitation" in guards
        self.limited = "limits" in guards
        self.limits: dict[str, float] = {}
        self.files = _file_guard(private, cache) if "files" in guards else None
        self.can_write = not self.files or self.files.can_write
        self.calls = confine.CallFilter(self.can_write) if "system calls" in guards else None
        self.refusing = bool(self.files or self.calls or self.imitating)
        if self.refusing:
            refusals.prepare()
        self.scratch_parent = self.files.scratch_parent if self.files else None
        self.data = scratch.copy_data(data, self.scratch_parent)
        self.prctl = ctypes.CDLL(None).prctl
        find_errno = ctypes.CFUNCTYPE(ctypes.c_void_p)(("__errno_location", ctypes.CDLL(None)))
        refusals.c_errno = ctypes.c_int.from_address(find_errno())
        self.worker: tuple[int, str] | None = None
        _clear_environment()

    def fork(self, limits: dict[str, float], *pipes: int) -> tuple[int, str, bool]:
        """Start a worker. It gets a pair of pipes to the judge, and perhaps a pair to a peer."""
        self.limits = limits
        folder = scratch.create(self.data, self.scratch_parent)
        gc.freeze()  # so that a worker's collector copies none of these pages
        pid = os.fork()
        if pid == 0:
            self._become_worker(pipes, folder)
        for pipe in pipes:
            os.close(pipe)
        self.worker = (pid, folder)
        return pid, folder, self.can_write

    def _become_worker(self, pipes: tuple[int, ...], folder: str) -> NoReturn:
        try:
            # Opened afresh, since workers would share the flags of an inherited descriptor.
            nothing = os.open(os.devnull, os.O_RDWR)
            for target, source in enumerate([nothing, nothing, nothing, *pipes]):
                os.dup2(source, target)
            channel, *peer = [Channel(n, n + 1) for n in range(3, 3 + len(pipes), 2)]
            try:
                refusal = self._confine(folder, 3 + len(pipes))
            except Exception as error:
                refusal = f"{type(error).__name__}: {error}"
            channel.send(refusal.encode(errors="replace"))
            if not refusal:
                serve(channel, *peer)
        finally:
            os._exit(1)

    def _confine(self, folder: str, descriptors: int) -> str:
        """Apply the guards to this process, and return why they do not hold, if so."""
        os.chdir(folder)
        os.umask(0o022)
        if self.limited:
            confine.limit_resources(**self.limits)
        if self.files:
            self.files.apply(folder, self.data)
        self.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # a change of user clears this
        os.closerange(descriptors, 1024)
        if self.calls:
            self.calls.apply()
        if self.files and (fault := proof.exposed(self.private, by_modes_alone=not self.can_write)):
            return fault
        if self.refusing:
            refusals.watch(self.data, self.imitating, self.can_write)
        return ""

    def reap(self) -> int | None:
        if self.worker is None:
            return None
        (pid, folder), self.worker = self.worker, None
        os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        scratch.remove(folder)
        return status

    def close(self) -> None:
        self.reap()
        scratch.remove(self.data)


def _clear_environment() -> None:
    tempfile.gettempdir()  # which remembers TMPDIR
    threads = {name: n for name, n in os.environ.items() if name.endswith(_THREADS)}
    os.environ.clear()
    for name, number in threads.items():  # for the C libraries that are loaded later
        os.putenv(name, number)


def _file_guard(private: list[str], cache: str) -> "confine.FileRules | OwnUser":
    if confine.has_landlock():
        # Other workers' folders are in the temporary folder, wherever that is.
        return confine.FileRules([*private, tempfile.gettempdir()])
    if os.geteuid() != 0:
        raise OSError("this kernel has no Landlock, and the grader is not running as root")
    from autograder.sandbox.worker.jail import OwnUser

    return OwnUser(private, cache)


def main() -> None:
    # The engine was imported from a folder that may be the course itself.
    del sys.path[-1]
    libraries.load(())
    # The judge's socket arrives as standard input. It and `spare` take descriptors 3 and 4,
    # so a worker's pipes arrive on higher ones and can be moved there safely.
    control = socket.socket(fileno=os.dup(0))
    spare = os.open(os.devnull, os.O_RDONLY)
    os.dup2(spare, 0)
    zygote: Any = None
    with suppress(ConnectionError):
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, _MAX_REQUEST_BYTES, 4)
            if not message:
                break
            command, *arguments = json.loads(message)
            try:
                if command == "start":
                    zygote, answer = _Zygote(*arguments), None
                else:
                    answer = getattr(zygote, command)(*arguments, *descriptors)
                reply = {"answer": answer}
            except Exception as error:
                reply = {"error": f"{type(error).__name__}: {error}"}
            control.send(json.dumps(reply).encode())
    if zygote:
        zygote.close()
    os._exit(0)
