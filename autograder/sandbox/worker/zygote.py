"""The clean parent of workers: it has NumPy loaded, and never sees a test, solution or submission.

It serves one judge, with one worker at a time. Linux only.
"""

import ctypes
import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from typing import Any, NoReturn

from autograder.sandbox.worker import confine
from autograder.sandbox.worker.channel import Channel
from autograder.sandbox.worker.serve import serve

_PR_SET_PDEATHSIG = 1
_INCOMING, _OUTGOING = 3, 4
_SPARE_AXES = 48
_COMMON_IMPORTS = ("numpy.random", "numpy.typing", "numpy.ma", "encodings.ascii", "fractions")


class _Zygote:
    def __init__(
        self, guards: list[str], private: list[str], limits: dict[str, float], graphics: bool
    ) -> None:
        if graphics:
            _load_matplotlib()
        self.limits = limits if "limits" in guards else None
        self.files = confine.FileRules(private) if "files" in guards else None
        self.system_calls = confine.system_call_filter() if "system calls" in guards else None
        self.prctl = ctypes.CDLL(None).prctl
        self.worker: tuple[int, str] | None = None

    def fork(self, incoming: int, outgoing: int) -> tuple[int, str]:
        scratch = tempfile.mkdtemp(prefix="autograder-")
        gc.freeze()  # so that a worker's collector copies none of these pages
        pid = os.fork()
        if pid == 0:
            self._become_worker(incoming, outgoing, scratch)
        os.close(incoming)
        os.close(outgoing)
        self.worker = (pid, scratch)
        return self.worker

    def _become_worker(self, incoming: int, outgoing: int, scratch: str) -> NoReturn:
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            os.dup2(incoming, _INCOMING)
            os.dup2(outgoing, _OUTGOING)
            channel = Channel(_INCOMING, _OUTGOING)
            try:
                self.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
                os.chdir(scratch)
                os.environ.clear()
                if self.limits:
                    confine.limit_resources(**self.limits)
                if self.files:
                    self.files.apply(scratch)
                os.closerange(_OUTGOING + 1, 1024)
                if self.system_calls:
                    self.system_calls.load()
            except Exception as error:
                channel.send(repr(error).encode())
            else:
                channel.send(b"")
                serve(channel)
        finally:
            os._exit(1)

    def reap(self) -> int | None:
        if self.worker is None:
            return None
        (pid, scratch), self.worker = self.worker, None
        os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        shutil.rmtree(scratch, ignore_errors=True)
        return status


def _load_matplotlib() -> None:
    """It reads and writes caches as it starts, which a worker may not."""
    importlib.import_module("matplotlib.pyplot").switch_backend("agg")
    axes = importlib.import_module("autograder.sandbox.worker.axes")
    # What a first drawing sets up is then set up for every worker.
    ax = axes.new_axes()
    for draw in (ax.plot, ax.scatter, ax.bar):
        draw([0, 1], [1, 2])
    axes.contents(ax)
    axes.make_spares(_SPARE_AXES)


def main() -> None:
    # The engine was imported from a folder that may be the course itself.
    del sys.path[-1]
    for name in _COMMON_IMPORTS:
        importlib.import_module(name)
    # The judge's socket arrives as standard input. It and `spare` take descriptors 3 and 4,
    # so a worker's pipes arrive on higher ones and can be moved there safely.
    control = socket.socket(fileno=os.dup(0))
    spare = os.open(os.devnull, os.O_RDONLY)
    os.dup2(spare, 0)
    zygote: Any = None
    with suppress(ConnectionError):
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 65536, 2)
            if not message:
                break
            command, *arguments = json.loads(message)
            try:
                if command == "start":
                    zygote, answer = _Zygote(*arguments), None
                else:
                    answer = getattr(zygote, command)(*descriptors)
                reply = {"answer": answer}
            except Exception as error:
                reply = {"error": f"{type(error).__name__}: {error}"}
            control.send(json.dumps(reply).encode())
    if zygote:
        zygote.reap()
    os._exit(0)
