"""Runs a `python -m` or `python -c` command in a forked process, as a new Python would."""

import atexit
import gc
import os
import runpy
import signal
import sys
import tempfile
import threading
import traceback

import numpy as np


def run(words, cwd, variables, first):
    """Give the exit status of Python with these arguments. `first` is called before it starts."""
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(variables)
    tempfile.tempdir = None
    earlier = sys.stdout, sys.stderr  # which a loaded library may still write to
    _reopen_streams()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    np.random.seed()
    gc.enable()
    if first:
        first()
    if "autograder" not in sys.modules:  # a course has `tests` of its own
        for name in [name for name in sys.modules if name.partition(".")[0] == "tests"]:
            del sys.modules[name]
    if words[0] == "-P":
        del words[0]
    else:
        sys.path.insert(0, os.getcwd())
    status = _status(*words)
    threading._shutdown()
    atexit._run_exitfuncs()
    for stream in (*earlier, sys.stdout, sys.stderr):
        stream.flush()
    return status


def _reopen_streams():
    """The server's remember what kind of file they had."""
    for number, name in enumerate(["stdin", "stdout", "stderr"]):
        mode, old = "w" if number else "r", getattr(sys, name)
        buffering = 1 if name == "stderr" else -1
        new = open(number, mode, buffering, old.encoding, old.errors, closefd=False)  # noqa: SIM115
        vars(sys).update({name: new, f"__{name}__": new})


def _status(option, code, *arguments):
    sys.argv[:] = [option, *arguments]
    try:
        if option == "-m":
            runpy.run_module(code, run_name="__main__", alter_sys=True)
        else:
            assert option == "-c", option
            exec(code, {"__name__": "__main__"})
    except SystemExit as end:
        if end.code is None or isinstance(end.code, int):
            return end.code or 0
        print(end.code, file=sys.stderr)
        return 1
    except BaseException:
        traceback.print_exc()
        return 1
    return 0
