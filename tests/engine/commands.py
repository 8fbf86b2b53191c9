"""Runs `autograder` in a process of its own, forked from one that has imported the engine."""

import atexit
import multiprocessing
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from multiprocessing import forkserver
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_SECONDS = 300


def run(*arguments, cwd, env=None):
    """Like `subprocess.run`, with text for output. With variables as `env`, Python starts anew."""
    words, variables = list(map(str, arguments)), {**os.environ, "COLUMNS": "200", **(env or {})}
    if env is None:
        return fork(words, cwd, variables)
    return subprocess.run(
        [sys.executable, "-P", "-m", "autograder", *words],
        cwd=cwd,
        env=variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=_SECONDS,
    )


def fork(words, cwd, variables, first=None):
    """Run a command with only these variables. `first` is a function to call before it starts."""
    multiprocessing.set_forkserver_preload(["tests.engine.warm"])
    with chdir(_ROOT):  # a test may be in a released course, which has its own engine
        forkserver.ensure_running()
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, "out"), Path(folder, "err")]
        context = multiprocessing.get_context("forkserver")
        process = context.Process(target=_command, args=(words, cwd, variables, streams, first))
        process.start()
        process.join(_SECONDS)
        if process.exitcode is None:
            process.kill()
            raise subprocess.TimeoutExpired(words, _SECONDS)
        texts = [stream.read_text(encoding="utf-8") for stream in streams]
    return subprocess.CompletedProcess(words, process.exitcode, *texts)


def _command(words, cwd, variables, streams, first):
    from autograder.cli import main
    from tests.engine import warm

    for descriptor, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(variables)
    tempfile.tempdir = None
    sys.path[:] = warm.PATH
    sys.argv[:] = ["autograder", *words]
    if first:
        first()
    try:
        main()
    finally:
        atexit._run_exitfuncs()
