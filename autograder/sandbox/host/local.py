"""A worker's `Server` in this process, for trusted code: the reference, or `--in-process`."""

import tempfile
from collections.abc import Callable
from types import ModuleType

from msgspec import msgpack

from autograder.course import Course
from autograder.sandbox.host.client import Lost, settings_for
from autograder.sandbox.worker.generators import global_random_state
from autograder.sandbox.worker.server import Server
from autograder.source.source import Source


class LocalWorker:
    """Takes the place of a `Worker`. With `debug`, printing and exceptions are left alone."""

    # Nothing is timed or started again here.
    seconds_used, timeouts, starts = 0.0, 0, 0
    libraries = ()

    def __init__(
        self,
        course: Course,
        name: str,
        module: ModuleType,
        sources: dict[str, Source],
        debug: bool = False,
    ) -> None:
        self.sources = sources
        self._course, self.name = course, name
        self._second: LocalWorker | None = None
        self.settings = settings_for(course, name, sources)
        self.limits = course.settings.limits
        self.has_drawn_globally = False
        self.skipped: list[tuple[str, int, str]] | None = None
        self.takes_files = False
        self._scratch = tempfile.TemporaryDirectory(prefix="autograder-")
        self._server = Server(self.settings, lambda question: b"", self._scratch.name)
        self._server.module = module
        self._server.catches = () if debug else (Exception, SystemExit, *_exceptions(module))
        if debug:
            self._server.output = None

    def exchange(self, message: bytes, answer: Callable[[bytes], bytes]) -> bytes:
        self._server.questions.ask = lambda question: msgpack.decode(answer(question[1:]))
        state = global_random_state()
        reply = self._server.handle(*msgpack.decode(message))[1:]
        self.has_drawn_globally |= global_random_state() != state
        return reply

    def second(self, text: str) -> "LocalWorker":
        module = ModuleType("second")
        module.__file__ = "<second>"
        exec(text, vars(module))
        self._second = LocalWorker(self._course, self.name, module, {})
        return self._second

    def needs(self, library: str) -> None:
        """Do nothing, since no library is loaded ahead here."""

    def renew_allowance(self, seconds: float | None = None) -> None:
        """Do nothing, since no call is timed here."""

    def garbled(self) -> Lost:
        return Lost("gave a reply that cannot be read")

    def stop(self) -> None:
        if self._second:
            self._second.stop()
        self._scratch.cleanup()


def _exceptions(module: ModuleType) -> list[type[BaseException]]:
    """List a module's own exceptions, since one may derive from BaseException alone."""
    kinds = (value for value in vars(module).values() if isinstance(value, type))
    return [k for k in kinds if issubclass(k, BaseException) and k.__module__ == module.__name__]
