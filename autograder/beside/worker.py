"""The judge's end of a worker in which tests run beside the student's code."""

import math
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Self, TypeVar

from msgspec import MsgspecError, msgpack

from autograder.course import Course, Limits
from autograder.course.files import Files
from autograder.sandbox.host.client import GARBLED, Lost, why_lost
from autograder.sandbox.host.launch import Launcher, NoSandbox
from autograder.sandbox.host.watchdog import Watchdog
from autograder.sandbox.worker.channel import Garbled
from autograder.sandbox.worker.wire import Codec
from autograder.source.source import Source, imports_of_text

T = TypeVar("T")


class BesideWorker:
    """One confined process, with `files` in its folder, that runs the module named `runner`.

    That module is loaded before the process is confined, and its `run(send, receive)` is called.
    """

    def __init__(
        self,
        launcher: Launcher,
        limits: Limits,
        runner: str,
        files: Files,
        libraries: Collection[str] = (),
        deadline: float = math.inf,
    ) -> None:
        self._launcher = launcher
        self._max_bytes = limits.message_mb * 2**20
        process = launcher.start([runner, *libraries], limits)
        if files and not process.can_write:
            launcher.stop()
            raise NoSandbox(
                "tests that run beside the code need files, and with neither Landlock nor a "
                "chroot a worker can be given none."
            )
        self._channel = process.channel
        self._watchdog = Watchdog(process, limits)
        self._watchdog.deadline = deadline
        with suppress(OSError):
            self._channel.send(Codec().encode({"runner": runner}))
        self.send(files)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def send(self, message: object) -> None:
        """Send plain data. If the worker has gone, the next `receive` says why."""
        self._renew()
        with suppress(OSError):
            self._channel.send(msgpack.encode(message))

    def receive(self, kind: type[T]) -> T:
        """Wait, for one test's allowance, for a message of this kind. Raise `Lost` without one."""
        self._renew()
        try:
            return msgpack.decode(self._channel.receive(self._max_bytes), type=kind)
        except (EOFError, OSError):
            raise why_lost(self._watchdog, self.stop()) from None
        except (Garbled, MsgspecError, ValueError, RecursionError):
            self.stop()
            raise Lost(GARBLED) from None

    def _renew(self) -> None:
        self._watchdog.allowance += 1
        self._watchdog.awaited = self._watchdog.allowance

    def stop(self) -> int | None:
        self._watchdog.stop()
        return self._launcher.stop()


def is_unlucky(lost: Lost) -> bool:
    """Whether the clock or the system ended a worker, so that another run may go better."""
    return lost.ending in ("clock", "system")


def as_files(sources: Mapping[str, Source]) -> Files:
    """Lay out a student's modules as the files and packages that Python imports."""
    packages = {name[:at] for name in sources for at, char in enumerate(name) if char == "."}
    made = {}
    for name, source in sources.items():
        ending = "/__init__.py" if name in packages else ".py"
        made[name.replace(".", "/") + ending] = source.text.encode(errors="replace")
    return made


def libraries_for(course: Course, texts: Iterable[str], own: Collection[str] = ()) -> list[str]:
    """Name the libraries to load ahead for some of the course's code. `own` names are not any."""
    names = {found.top for text in texts for found in imports_of_text(text) if found.top}
    names -= {*sys.stdlib_module_names, *course.modules, *own}
    names -= {"autograder", "exercises", "solutions", "tests", "pytest"}
    return sorted(names | set(course.settings.libraries))
