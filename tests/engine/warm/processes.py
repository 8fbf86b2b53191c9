"""Stand-ins for `subprocess` that fork Python from a server, in place of starting it.

Such a process is not a child of its caller, and has libraries loaded from the start. A test of
either, or of a variable that Python reads as it starts, must use `subprocess` itself.
"""

import multiprocessing.context
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import popen_spawn_posix, resource_tracker, util
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

from autograder.authoring import readiness
from autograder.sandbox.host import launch
from tests.engine.warm import python, remembered, server, steps, zygotes

_ROOT = Path(__file__).parents[3]
_START_ZYGOTE = launch._ZygoteClient.__init__
_CONNECT = sqlite3.connect
_ZYGOTE_VARIABLES = ("LD_LIBRARY_PATH", "TMPDIR")
_servers = None


class _Servers(NamedTuple):
    # Where their addresses are.
    folder: str
    # Only a zygote that would be started with these is forked.
    command: list[str]
    variables: dict[str, str]


@contextmanager
def servers():
    """Run the servers."""
    start = f"import sys; sys.path[0] = {str(_ROOT)!r}; import {steps.__name__} as steps; "
    start += "del sys.path[0]; steps.serve_libraries()"
    one_thread = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    variables = launch._environment()
    variables |= {name: os.environ[name] for name in _ZYGOTE_VARIABLES if name in os.environ}
    with (
        tempfile.TemporaryDirectory(prefix="servers-") as folder,
        server.running([sys.executable, "-c", start], f"{folder}/python", one_thread),
        server.running(launch._python(f"{zygotes.__name__}:serve"), f"{folder}/zygote", variables),
    ):
        command = launch._python("autograder.sandbox.worker.zygote:main")
        use(folder, command, variables)
        yield


def use(*found):
    global _servers
    _servers = _Servers(*found)


def take_over(patch=setattr):
    """Have the engine fork its zygotes, its pools and a release's `check` from the servers."""
    patch(launch._ZygoteClient, "__init__", _start_zygote)
    remembered.install(patch)
    for module in (sqlite3, sqlite3.dbapi2):  # nbgrader uses the second
        patch(module, "connect", _connect)
    patch(readiness, "subprocess", SimpleNamespace(**{**vars(subprocess), "run": run}))
    patch(multiprocessing.context.SpawnProcess, "_Popen", staticmethod(_PoolProcess))


def _connect(*arguments, **options):
    """Open a database that does not wait for the disk, which matters only if the power fails."""
    connection = _CONNECT(*arguments, **options)
    with suppress(sqlite3.Error):  # it is locked or damaged, as the caller will find
        connection.execute("PRAGMA synchronous = OFF")
    return connection


@contextmanager
def real_zygotes():
    """Have zygotes start as they do for users."""
    with mock.patch.object(launch._ZygoteClient, "__init__", _START_ZYGOTE):
        yield


def _start_zygote(self, setup):
    def fork(command, stdin, env, **options):
        if (command, env) != (_servers.command, _servers.variables):
            return subprocess.Popen(command, stdin=stdin, env=env, **options)
        with open(os.devnull, "wb") as nothing:
            streams = {0: stdin, 1: nothing.fileno(), 2: nothing.fileno()}
            loads = [partial(zygotes.load, setup[-1])] if setup[-1] else []
            return server.Forked(f"{_servers.folder}/zygote", loads, partial(zygotes.run), streams)

    with mock.patch.object(
        launch, "subprocess", SimpleNamespace(**{**vars(subprocess), "Popen": fork})
    ):
        _START_ZYGOTE(self, setup)


def _fork(command, cwd, variables, descriptors, first=None):
    executable, *words = map(os.fsdecode, command)
    assert executable == sys.executable, command
    cwd, variables = os.path.abspath(cwd or "."), os.environ if variables is None else variables
    job = partial(python.run, words, cwd, dict(variables), first)
    return server.Forked(f"{_servers.folder}/python", _steps(words, cwd), job, descriptors)


def _steps(words, cwd):
    """Choose the server. Python without -P prefers an engine in the current folder."""
    module = words[words.index("-m") + 1] if "-m" in words else None
    if module == "ipykernel_launcher":
        return [partial(steps.load, "ipykernel.kernelapp", "ipykernel.debugger")]
    if module and module.startswith("distributed."):
        return [partial(steps.load, "distributed")]
    if module == "pytest" or words[0] != "-P" and os.path.isdir(f"{cwd}/autograder"):
        return []
    engine = partial(steps.load_engine, *_servers)
    if module == "nbgrader" or "--nbgrader" in words:
        return [engine, partial(steps.load_nbgrader)]
    return [engine]


def fork_kernels(patch=setattr):
    """Have Jupyter fork its kernels, and not spend 0.2 s on stray messages from each new one."""
    from jupyter_client import channels, launcher

    receive = channels.AsyncZMQSocketChannel.get_msg

    def receive_sooner(self, timeout=None):
        return receive(self, 0.02 if timeout == 0.2 else timeout)

    patch(channels.AsyncZMQSocketChannel, "get_msg", receive_sooner)
    patch(launcher, "Popen", Popen)


class Popen(subprocess.Popen):
    """`first` is a function to call in the process, before the command starts."""

    def __init__(self, command, first=None, **options):
        self._first = first
        super().__init__(command, **options)

    def _execute_child(self, command, _, preexec_fn, __, pass_fds, cwd, env, *rest):
        assert not (preexec_fn or pass_fds)
        pipes = rest[3:9]
        streams = enumerate([pipes[0], pipes[3], pipes[5]])
        descriptors = {number: number if given == -1 else given for number, given in streams}
        self._forked = _fork(command, cwd, env, descriptors, self._first)
        self.pid, self._child_created = self._forked.pid, True
        self._close_pipe_fds(*pipes)

    def _internal_poll(self, **_):
        self.returncode = self._forked.poll()
        return self.returncode

    def _wait(self, timeout):
        self.returncode = self._forked.wait(timeout)
        return self.returncode


def run(command, input=None, capture_output=False, timeout=None, check=False, **options):
    """Like `subprocess.run`."""
    if capture_output:
        options |= {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    if input is not None:
        options["stdin"] = subprocess.PIPE
    with Popen(command, **options) as process:
        try:
            printed = process.communicate(input, timeout)
        finally:
            process.kill()
    done = subprocess.CompletedProcess(command, process.returncode, *printed)
    if check:
        done.check_returncode()
    return done


class _PoolProcess(popen_spawn_posix.Popen):
    """Like a process that `multiprocessing` spawns, it has none of its parent's state."""

    def _launch(self, process):
        def fork(_, command, kept):
            words = [sys.executable, "-P", *command[command.index("-c") :]]
            self._forked = _fork(words, None, None, {n: n for n in (0, 1, 2, *kept)})
            return self._forked.pid

        resource_tracker.ensure_running()
        with mock.patch.object(util, "spawnv_passfds", fork):
            super()._launch(process)

    def poll(self, flag=os.WNOHANG):
        self.returncode = self._forked.poll() if flag else self._forked.wait()
        return self.returncode
