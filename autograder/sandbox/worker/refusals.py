"""The sandbox's refusals as a student meets them: named in errors, and imitated for `check`.

The imitation is no guard. It makes unconfined code fail as it will fail when it is graded.
"""

import errno
import os
import socket
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from autograder.sandbox.worker import readable

_REFUSED_EVENTS = """
    socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr subprocess.Popen os.exec os.fork
    os.forkpty os.posix_spawn os.spawn os.startfile _winapi.CreateProcess os.kill os.killpg
    signal.pthread_kill os.chmod os.chown os.utime os.link os.symlink resource.setrlimit
    fcntl.flock
"""
# How many of an event's first arguments are paths that it changes.
_CHANGES = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.truncate": 1, "os.rename": 2}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# On other systems, libraries read these where Linux has files that a worker may read.
_OTHER_SYSTEMS = ("/System", "/Library", "/usr", "/private/var/db", "/private/etc", "C:/Windows")
_MAX_CAUSES = 10
# Empty, except in a worker that is confined or imitates one.
_advice = ""


def name_the_sandbox(can_write: bool = True) -> None:
    """Let `advice` blame the sandbox for this process's refusals."""
    global _advice
    writing = "keep files in its own folder" if can_write else "on this machine, write none"
    _advice = (
        f" (The grader's sandbox does not allow this. Your code may read the files in data/ and "
        f"{writing}. It may not use other files, the network or other processes.)"
    )


def advice(error: BaseException | None) -> str:
    """What to add to an error that comes from a refusal, however a library has wrapped it."""
    for _ in range(_MAX_CAUSES):
        if error is None:
            break
        if isinstance(error, socket.gaierror) or (
            isinstance(error, PermissionError) and error.errno in (errno.EPERM, errno.EACCES)
        ):
            return _advice
        error = error.__cause__ or error.__context__
    return ""


def imitate(data: str | None) -> None:
    """From now on, refuse in this process what the sandbox would. It is in its scratch folder."""
    roots = readable.python_paths()
    if sys.platform == "linux":
        roots |= readable.shared_library_folders() | {Path("/dev/urandom")}
    else:
        roots |= {Path(sys.base_prefix), *map(Path, _OTHER_SYSTEMS)}
    writable = (_real(os.curdir), _real(os.devnull))
    may_read = (*writable, *map(_real, roots), *([_real(data)] if data else []))
    refused = set(_REFUSED_EVENTS.split())

    def check(path: Any, changes: bool) -> None:
        if isinstance(path, int) or _real(path).startswith(writable if changes else may_read):
            return
        # A path that leads nowhere fails in the ordinary way.
        if os.access(os.path.dirname(os.path.realpath(path)) if changes else path, os.F_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            check(arguments[0], changes=bool(arguments[2] & _WRITING))
        elif event in ("os.listdir", "os.scandir"):
            check(arguments[0] or os.curdir, changes=False)
        elif event in _CHANGES:
            for path in arguments[: _CHANGES[event]]:
                check(path, changes=True)
        elif event in refused or (event == "socket.__new__" and not _making_a_pair()):
            _refuse()

    # In the sandbox, a command such as os.system("clear") fails without an exception.
    vars(os)["system"] = lambda command: 127 << 8
    # These raise no audit event. Libraries that cannot have a semaphore use one process.
    for module, name in (("_multiprocessing", "SemLock"), ("_posixsubprocess", "fork_exec")):
        with suppress(ImportError):
            setattr(import_module(module), name, _Refused)
    name_the_sandbox()
    sys.addaudithook(hook)


def _real(path: Any) -> str:
    return os.path.join(os.path.normcase(os.path.realpath(os.fsdecode(path))), "")


def _making_a_pair() -> bool:
    """Whether a new socket is part of an event loop's own pair."""
    frame: Any = sys._getframe(2)
    while frame and frame.f_globals is vars(socket):
        if frame.f_code.co_name.endswith("socketpair"):
            return True
        frame = frame.f_back
    return False


def _refuse() -> NoReturn:
    raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


class _Refused:
    SEM_VALUE_MAX = 1  # read when multiprocessing is imported

    def __init__(self, *args: object, **kwargs: object) -> None:
        _refuse()
