"""Ending a command at a chosen moment: after any request, or any change on disk."""

import os
import signal
from itertools import count
from pathlib import Path

import httpx

from autograder.classroom.gradebook.database import Gradebook

STEPS = (
    (httpx.HTTPTransport, "handle_request"),
    (Gradebook, "add"),
    (Path, "rename"),
    (Path, "replace"),
)


class Killed(BaseException):
    """Nothing catches this, and the gradebook commits nothing on its way out."""


def throw():
    raise Killed


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def end_at(moment, end=kill, patch=setattr):
    """Have `end` called after step number `moment`, which is also just before the next one."""
    steps = count(1)

    def watched(method):
        def step(*arguments):
            result = method(*arguments)
            if next(steps) == moment:
                end()
            return result

        return step

    for owner, name in STEPS:
        patch(owner, name, watched(getattr(owner, name)))
