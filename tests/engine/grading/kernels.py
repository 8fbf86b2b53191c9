"""Running a command as on a kernel that lacks some system calls."""

import os
import sys

import pytest

NO_LANDLOCK = ("landlock_create_ruleset",)
NO_LANDLOCK_OR_CHROOT = (*NO_LANDLOCK, "chroot")
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can do without Landlock")
_SCRIPT = """
import errno, os, sys, pyseccomp as seccomp
rules = seccomp.SyscallFilter(seccomp.ALLOW)
for name in sys.argv[1].split():
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), name)
rules.load()
os.execvp(sys.argv[2], sys.argv[2:])
"""


def lacking(calls, command):
    return [sys.executable, "-P", "-c", _SCRIPT, " ".join(calls), *map(str, command)]
