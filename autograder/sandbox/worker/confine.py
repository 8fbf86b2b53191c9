"""The guards on a worker: Landlock for files, seccomp for all else, and limits. Linux only."""

import ctypes
import errno
import fcntl
import os
import resource
import socket
import stat
import struct
import termios
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.sandbox.worker import readable

_ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    statfs getcwd chdir fchdir brk mmap mprotect mremap munmap futex set_robust_list rseq
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 sched_yield sched_getaffinity getcpu
    epoll_create1 epoll_ctl epoll_wait epoll_pwait pipe2 eventfd2 recvfrom getsockname shutdown
    getpid getppid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
"""
_CALLS_THAT_CHANGE_FILES = "unlink unlinkat rmdir rename renameat"
_HARMLESS_FCNTL = (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC)
_FILE_LOCKS = (fcntl.F_GETLK, fcntl.F_SETLK)  # which SQLite needs
_CLONE_THREAD = 0x10000
_SOCKET_TYPE_BITS = 0xF
_FIRST_PRIVILEGED_MADVISE = 100
_MAX_OPEN_FILES = 64
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2


def limit_resources(memory_mb: float, file_mb: float) -> None:
    with open("/proc/self/statm", "rb", buffering=0) as sizes:
        pages = int(sizes.read().split()[0])
    for kind, limit in (
        (resource.RLIMIT_AS, pages * resource.getpagesize() + int(memory_mb * 2**20)),
        (resource.RLIMIT_FSIZE, int(file_mb * 2**20)),
        (resource.RLIMIT_NOFILE, _MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 1),  # unlike 0, this also stops dumps piped to a crash handler
    ):
        hard = resource.getrlimit(kind)[1]
        limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (limit, limit))
    # Should the machine run out of memory all the same, the kernel ends this and not the judge.
    with suppress(OSError), open("/proc/self/oom_score_adj", "wb", buffering=0) as score:
        score.write(b"1000")


def has_landlock() -> bool:
    import landlock

    try:
        landlock.landlock_abi_version()
    except OSError:
        return False
    return True


class FileRules:
    """Landlock's rules: Python, its libraries and the data may be read, and scratch written."""

    # Where scratch folders are made (None is the system's temporary folder), and if they are used.
    scratch_parent = None
    can_write = True

    def __init__(self, private: Iterable[str]) -> None:
        import landlock

        self._landlock = landlock
        roots = readable.python_paths() | readable.shared_library_folders() | {Path("/dev/urandom")}
        access = landlock.FSAccess
        # Older kernels know fewer rights, and refuse a rule that names the others.
        self._known = access.all()
        self._read = access.READ_FILE | access.READ_DIR
        write = access.WRITE_FILE | (access.TRUNCATE & self._known)
        arrange = access.MAKE_REG | access.REMOVE_FILE | access.MAKE_DIR | access.REMOVE_DIR
        self._in_scratch = self._read | write | arrange | (access.REFER & self._known)
        self._allowed = {
            str(path): self._read if path.is_dir() else access.READ_FILE
            for path in readable.around(roots, private)
        }
        self._allowed[os.devnull] = access.READ_FILE | write

    def apply(self, scratch: str, data: str | None = None) -> None:
        rules = self._landlock.Ruleset(self._known)
        for path, rights in self._allowed.items():
            rules.allow(path, rules=rights)
        if data:
            rules.allow(data, rules=self._read)
        rules.allow(scratch, rules=self._in_scratch)
        rules.apply()


class CallFilter:
    """The allow-list of system calls, compiled once for all the workers."""

    def __init__(self, can_write: bool) -> None:
        with open(os.memfd_create("filter"), "w+b", buffering=0) as file:
            _allowed_calls(can_write).export_bpf(file)
            file.seek(0)
            code = file.read()
        self._code = ctypes.create_string_buffer(code)
        # The kernel's sock_fprog: how many 8-byte instructions there are, and where.
        self._program = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        self._prctl = ctypes.CDLL(None, use_errno=True).prctl

    def apply(self) -> None:
        if self._prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or self._prctl(
            _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, self._program, 0, 0
        ):
            raise OSError(ctypes.get_errno(), "the filter of system calls was refused")


def _allowed_calls(can_write: bool) -> Any:
    """Make an allow-list, so that the network, processes, signals, chmod and newer calls fail."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    with suppress(OSError):  # as a tree, which the kernel loads sooner; libseccomp 2.5 can do it
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)

    def allow(name: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    def bits(argument: int, mask: int, value: int) -> Any:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    for name in _ALLOWED_CALLS.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a read-only open truncate a file.
        allow(name, bits(flags, os.O_ACCMODE | os.O_TRUNC | (0 if can_write else os.O_CREAT), 0))
        for mode in (os.O_WRONLY, os.O_RDWR) if can_write else ():
            allow(name, bits(flags, os.O_ACCMODE, mode))
    allow("umask", bits(0, stat.S_IRWXU, 0))
    if can_write:
        for name in _CALLS_THAT_CHANGE_FILES.split():
            allow(name)
        # A folder that its owner cannot open could be neither measured nor removed.
        allow("mkdir", bits(1, stat.S_IRWXU, stat.S_IRWXU))
        allow("mkdirat", bits(2, stat.S_IRWXU, stat.S_IRWXU))
    # An event loop wakes itself through a pair of streams. Datagrams could be sent elsewhere.
    unix = seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX)
    allow("socketpair", unix, bits(1, _SOCKET_TYPE_BITS, socket.SOCK_STREAM))
    allow("sendto", seccomp.Arg(4, seccomp.EQ, 0))
    allow("ioctl", seccomp.Arg(1, seccomp.EQ, termios.FIONBIO))
    for command in _HARMLESS_FCNTL + _FILE_LOCKS:
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("clone", bits(0, _CLONE_THREAD, _CLONE_THREAD))
    allow("madvise", seccomp.Arg(2, seccomp.LT, _FIRST_PRIVILEGED_MADVISE))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    # These two errors make the C library and Python fall back on calls that are allowed.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(
        seccomp.ERRNO(errno.ENOTTY), "ioctl", seccomp.Arg(1, seccomp.NE, termios.FIONBIO)
    )
    return rules
