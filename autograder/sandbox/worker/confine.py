"""The sandbox: Landlock for files, seccomp for everything else, and resource limits. Linux only."""

import errno
import fcntl
import os
import resource
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

_ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat unlink unlinkat rename renameat
    brk mmap mprotect mremap munmap futex set_robust_list rseq
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 sched_yield sched_getaffinity
    getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
"""
_HARMLESS_FCNTL = (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC)
_CLONE_THREAD = 0x10000
_FIRST_PRIVILEGED_MADVISE = 100
_MAX_OPEN_FILES = 64


def limit_resources(memory_mb: float, file_mb: float) -> None:
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    for kind, limit in (
        (resource.RLIMIT_AS, pages * resource.getpagesize() + int(memory_mb * 2**20)),
        (resource.RLIMIT_FSIZE, int(file_mb * 2**20)),
        (resource.RLIMIT_NOFILE, _MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 1),  # unlike 0, this also stops dumps piped to a crash handler
    ):
        hard = resource.getrlimit(kind)[1]
        limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (limit, limit))


class FileRules:
    """Python and its libraries may be read, and the scratch folder written; nothing else."""

    def __init__(self, private: Iterable[str]) -> None:
        import landlock

        landlock.landlock_abi_version()  # raises where the kernel has none
        self._landlock = landlock
        # Extension modules load shared libraries from beside those that are loaded already.
        maps = Path("/proc/self/maps").read_text().splitlines()
        loaded = {Path(line.split(None, 5)[5]) for line in maps if "/libc." in line}
        roots = {Path(entry) for entry in sys.path}
        roots |= {library.parent for library in loaded} | {Path(sys.base_prefix, "lib")}
        roots |= {Path("/etc/ld.so.cache"), Path("/dev/urandom")}
        hidden = [Path(path).resolve() for path in private]
        self._readable = {
            path: path.is_dir()
            for root in roots
            if root.exists()
            for path in _around(root.resolve(), hidden)
        }

    def apply(self, scratch: str) -> None:
        access = self._landlock.FSAccess
        rules = self._landlock.Ruleset()
        read = access.READ_FILE | access.READ_DIR
        for path, is_folder in self._readable.items():
            rules.allow(path, rules=read if is_folder else access.READ_FILE)
        write = access.WRITE_FILE | (access.TRUNCATE & rules.restrict_rules)
        rules.allow(os.devnull, rules=access.READ_FILE | write)
        # No subfolders, so that the scratch folder is always quick to measure and to remove.
        rules.allow(scratch, rules=read | write | access.MAKE_REG | access.REMOVE_FILE)
        rules.apply()


def _around(root: Path, hidden: list[Path]) -> Iterator[Path]:
    """Paths that cover `root` except for what is hidden inside it: Landlock can only allow."""
    if root in hidden:
        return
    if not any(path.is_relative_to(root) for path in hidden):
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():
            yield from _around(child, hidden)


def system_call_filter() -> Any:
    """An allow-list, so that sockets, processes, signals, chmod and newer calls all fail."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED_CALLS.split():
        allow(name)
    # Before Linux 6.2, Landlock lets a read-only open truncate a file.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for command in _HARMLESS_FCNTL:
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    allow("madvise", seccomp.Arg(2, seccomp.LT, _FIRST_PRIVILEGED_MADVISE))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    # These two errors make the C library and Python fall back on calls that are allowed.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    return rules
