"""Runs `autograder` in a process of its own, forked from one that has imported the engine."""

import atexit
import multiprocessing
import os
import pkgutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from multiprocessing import forkserver
from pathlib import Path

import autograder

# Commands import these as they need them, which is most of what a short command costs.
_PACKAGES = "cli course source intake judge feedback testing study classroom authoring github"
_ENGINE = Path(autograder.__file__).parent
_SECONDS = 300

multiprocessing.set_forkserver_preload(
    [
        f"autograder.{package}.{module.name}"
        for package in _PACKAGES.split()
        for module in pkgutil.iter_modules([str(_ENGINE / package)])
        if not module.name.startswith("_") and module.name not in ("cluster", "nbgrader")
    ]
)


def run(*arguments, cwd, env=None):
    """Like `subprocess.run`, with text for output. With variables as `env`, Python starts anew."""
    words, variables = list(map(str, arguments)), {**os.environ, "COLUMNS": "200", **(env or {})}
    if env is not None or sys.platform != "linux":
        return subprocess.run(
            [sys.executable, "-P", "-m", "autograder", *words],
            cwd=cwd,
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=_SECONDS,
        )
    with chdir(_ENGINE.parent):  # a test may be in a released course, which has its own engine
        forkserver.ensure_running()
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, "out"), Path(folder, "err")]
        context = multiprocessing.get_context("forkserver")
        process = context.Process(target=_command, args=(words, cwd, variables, streams))
        process.start()
        process.join(_SECONDS)
        if process.exitcode is None:
            process.kill()
            raise subprocess.TimeoutExpired(words, _SECONDS)
        texts = [stream.read_text(encoding="utf-8") for stream in streams]
    return subprocess.CompletedProcess(words, process.exitcode, *texts)


def _command(words, cwd, env, streams):
    from autograder.cli import main

    for descriptor, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir = None
    sys.argv[:] = ["autograder", *words]
    try:
        main()
    finally:
        atexit._run_exitfuncs()
