"""A process that loads libraries once, and forks for each job that needs them. Linux only.

Starting Python and importing NumPy, pytest or nbgrader takes longer than most tests do.
A request is some steps and then a job, each a `partial`. A step is run once, by a server of its
own that is forked from the one before, and the job is forked from the last of them.
"""

import fcntl
import gc
import os
import pickle
import pkgutil
import select
import signal
import socket
import subprocess
import sys
import traceback
from contextlib import contextmanager, suppress

_MAX_BYTES, _MAX_DESCRIPTORS = 200_000, 16
# Standard input is a pipe from the owner. When that closes, all its servers end.
_OWNER = 0


@contextmanager
def running(command, address, env=None):
    """Run a command that calls `serve`. The address is a path in a private folder."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as requests:
        requests.bind(str(address))
        server = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=requests.fileno(),
            env=env,
            cwd="/",
            start_new_session=True,
        )
    with server:
        yield


class Forked:
    """A job's process, like a `subprocess.Popen`. It has only the {number: descriptor} given."""

    def __init__(self, address, steps, job, descriptors):
        # By name, since a judge hides the package `tests` while it works.
        parts = [
            pickle.dumps((f"{part.func.__module__}:{part.func.__name__}", part.args))
            for part in (*steps, job)
        ]
        self._replies, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as requests:
            requests.connect(str(address))
            _send(requests, parts, list(descriptors), [theirs.fileno(), *descriptors.values()])
        self.pid, self.returncode = self._number(), None

    def _number(self):
        if not (reply := self._replies.recv(100)):
            raise RuntimeError("The server that forks the tests' processes has ended.")
        return int(reply)

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._replies], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(str(self.pid), timeout)
            with self._replies:
                self.returncode = self._number()
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _send(requests, parts, numbers, descriptors):
    socket.send_fds(requests, [pickle.dumps((parts, numbers))], descriptors)


def serve():
    """Take requests from the socket that is standard output."""
    requests = socket.socket(fileno=os.dup(1))
    os.dup2(2, 1)
    _serve(requests)


def _serve(requests):
    gc.freeze()  # so that a job's collector neither searches nor copies what is loaded
    servers, jobs = {}, {}
    endings, signals = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(signals)
    while _OWNER not in (ready := select.select([_OWNER, requests, endings], [], [])[0]):
        if endings in ready:
            os.read(endings, 4096)
            _reap(jobs)
        if requests not in ready:
            continue
        message, descriptors, _, _ = socket.recv_fds(requests, _MAX_BYTES, _MAX_DESCRIPTORS)
        (first, *rest), numbers = pickle.loads(message)
        if rest:
            if first not in servers:
                held = [*descriptors, *jobs.values(), endings, signals]
                servers[first] = _fork_a_server(first, [requests, *servers.values()], held)
            with suppress(OSError):  # the step has failed, and said why
                _send(servers[first], rest, numbers, descriptors)
            _close(descriptors)
            continue
        reply, *given = descriptors
        if (pid := os.fork()) == 0:
            _run(first, dict(zip(numbers, given)))
        os.setpgid(pid, pid)  # so that a signal to its group spares the servers
        jobs[pid] = reply
        _tell(reply, pid)
        _close(given)
    for pid, reply in jobs.items():
        os.kill(pid, signal.SIGKILL)
        _tell(reply, -signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    os._exit(0)


def _reap(jobs):
    for pid in list(jobs):
        has_ended, status = os.waitpid(pid, os.WNOHANG)
        if has_ended:
            _tell(jobs[pid], os.waitstatus_to_exitcode(status))
            os.close(jobs.pop(pid))


def _tell(reply, number):
    with suppress(OSError):  # nobody is waiting
        os.write(reply, str(number).encode())


def _close(descriptors):
    for descriptor in descriptors:
        os.close(descriptor)


def _fork_a_server(step, sockets, descriptors):
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
    if os.fork() == 0:
        with _forked():
            _close([*descriptors, *(each.detach() for each in (ours, *sockets))])
            _call(step)
            _serve(theirs)
    theirs.close()
    return ours


def _call(part):
    name, arguments = pickle.loads(part)
    return pkgutil.resolve_name(name)(*arguments)


def _run(job, descriptors):
    with _forked():
        # They are first moved out of one another's way.
        top = max(descriptors) + 1
        moved = {n: fcntl.fcntl(given, fcntl.F_DUPFD, top) for n, given in descriptors.items()}
        os.closerange(0, top)
        for number, descriptor in moved.items():
            os.dup2(descriptor, number)
        os.closerange(top, os.sysconf("SC_OPEN_MAX"))
        os._exit(_call(job))


@contextmanager
def _forked():
    """Leave the parent's signals behind, and never return to its loop."""
    try:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        yield
    except BaseException:
        traceback.print_exc()
    sys.stderr.flush()
    os._exit(1)
