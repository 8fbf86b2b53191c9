"""The sandbox's refusals: reported to the judge, named in errors, and imitated for `check`.

None of this is a guard. The imitation makes unconfined code fail as it will when it is graded.
"""

import ctypes
import errno
import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from autograder.sandbox.worker import readable

# "callback" is a call of a test's function that the judge could not afford.
Refusal = Literal["files", "network", "processes", "memory", "callback"]
_EVENTS: dict[Refusal, str] = {
    "network": "socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr socket.__new__",
    "processes": "subprocess.Popen os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile "
    "_winapi.CreateProcess os.kill os.killpg signal.pthread_kill resource.setrlimit",
    "files": "os.chmod os.chown os.utime os.link os.symlink fcntl.flock",
}
_REFUSED = {event: kind for kind, events in _EVENTS.items() for event in events.split()}
# How many of an event's first arguments are paths that it changes.
_CHANGES = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.truncate": 1, "os.rename": 2}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# On other systems, libraries read these where Linux has files that a worker may read.
_OTHER_SYSTEMS = ("/System", "/Library", "/usr", "/private/var/db", "/private/etc", "C:/Windows")
# Libraries look here to count the cores, as pandas does for `read_csv`, and do without if they
# cannot. So reading it is refused, but casts no doubt on a mark.
_HARDWARE = "/sys/"
_MAX_CAUSES = 10
# Empty, except in a worker that is confined or imitates one.
_advice = ""
listeners: list[Callable[[Refusal], None]] = []
# Why the C library's last call failed. The zygote points this at errno.
c_errno = ctypes.c_int()


def report(refusal: Refusal) -> None:
    """Tell the listeners of a refusal as it happens, since the code may catch it, or never end."""
    for listener in listeners:
        listener(refusal)


def advice(error: BaseException | None) -> str:
    """Return a sentence to add to an error if a refusal caused it, however it was wrapped."""
    if is_out_of_memory(error):
        c_errno.value = 0
        report("memory")
        return " (Your code ran out of memory.)"
    for _ in range(_MAX_CAUSES):
        if error is None:
            break
        if isinstance(error, socket.gaierror) or (
            isinstance(error, PermissionError) and error.errno in (errno.EPERM, errno.EACCES)
        ):
            return _advice
        error = error.__cause__ or error.__context__
    return ""


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether an error is for want of memory. Compiled libraries raise all kinds for that."""
    is_vague = isinstance(error, RuntimeError | ImportError | OSError | SystemError)
    return isinstance(error, MemoryError) or (is_vague and c_errno.value == errno.ENOMEM)


@cache
def prepare() -> tuple[str, ...]:
    """Do what `watch` needs from outside the sandbox. Return the folders that may be read."""
    # ThreadPool wants a lock between processes. There is only one, so a thread's lock serves.
    import_module("multiprocessing.context").BaseContext.Lock = lambda self: threading.Lock()
    # This raises no audit event. Libraries that cannot have a semaphore use one process.
    with suppress(ImportError):
        vars(import_module("_multiprocessing"))["SemLock"] = _RefusedProcess
    roots = readable.python_paths()
    if sys.platform == "linux":
        roots |= readable.shared_library_folders() | {Path("/dev/urandom")}
    else:
        roots |= {Path(sys.base_prefix), *map(Path, _OTHER_SYSTEMS)}
    return tuple(map(_real, roots))


def watch(data: str | None, imitating: bool, can_write: bool = True) -> None:
    """From now on, report what the sandbox refuses this process, which is in its scratch folder."""
    global _advice
    writing = "keep files in its own folder" if can_write else "on this machine, write none"
    _advice = (
        f" (The grader's sandbox does not allow this. Your code may read the files in data/ and "
        f"{writing}. It may not use other files, the network or other processes.)"
    )
    home = os.getcwd()
    own = (_real(os.devnull), _real(home))
    may_write = own if can_write else own[:1]
    may_read = (*own, *prepare(), *([_real(data)] if data else []))

    def check(path: Any, changes: bool) -> None:
        try:
            if isinstance(path, int) or _real(path).startswith(may_write if changes else may_read):
                return
        except OSError:  # the working folder is gone, or too deep to be named
            return
        # A path that leads nowhere fails in the ordinary way.
        if os.access(os.path.dirname(os.path.realpath(path)) if changes else path, os.F_OK):
            if changes or not _real(path).startswith(_HARDWARE):
                report("files")
            imitate(errno.EACCES, os.fspath(path))

    def imitate(number: int, *path: str) -> None:
        if imitating:
            raise PermissionError(number, os.strerror(number), *path)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            check(arguments[0], changes=bool(arguments[2] & _WRITING))
        elif event in ("os.listdir", "os.scandir"):
            if arguments[0] != home:  # which is listed after every exercise
                check(arguments[0] or os.curdir, changes=False)
        elif event in _CHANGES:
            for path in arguments[: _CHANGES[event]]:
                check(path, changes=True)
        elif event in _REFUSED and not _making_a_pair():
            report(_REFUSED[event])
            imitate(errno.EPERM)
        elif event == "os.system":
            report("processes")

    if imitating:
        # In the sandbox, a command such as os.system("clear") fails without an exception.
        vars(os)["system"] = lambda command: 127 << 8
        with suppress(ImportError):
            vars(import_module("_posixsubprocess"))["fork_exec"] = _RefusedProcess
    sys.dont_write_bytecode = True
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


class _RefusedProcess:
    SEM_VALUE_MAX = 1  # read when multiprocessing is imported

    def __init__(self, *args: object, **kwargs: object) -> None:
        report("processes")
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))
