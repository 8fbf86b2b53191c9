"""Runs `autograder` in a process of its own, forked from one that has imported the engine."""

import os
import subprocess
import sys

from tests.engine.warm import processes

AUTOGRADER = [sys.executable, "-P", "-m", "autograder"]
# With any other variable, Python is started anew.
_READ_LATE = {"COLUMNS", "GH_TOKEN"}
_OPTIONS = {
    "stdin": subprocess.DEVNULL,
    "capture_output": True,
    "encoding": "utf-8",
    "timeout": 300,
}


def run(*arguments, cwd, env=None):
    """Like `subprocess.run`, with text for output. `env` holds more variables."""
    words, variables = list(map(str, arguments)), {**os.environ, "COLUMNS": "200", **(env or {})}
    if _READ_LATE.issuperset(env or ()):
        return fork(words, cwd, variables)
    return subprocess.run([*AUTOGRADER, *words], cwd=cwd, env=variables, **_OPTIONS)


def fork(words, cwd, variables, first=None):
    """Run a command with only these variables. `first` is a function to call before it starts."""
    return processes.run([*AUTOGRADER, *words], cwd=cwd, env=variables, first=first, **_OPTIONS)
