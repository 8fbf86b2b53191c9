"""The code under test, and the record of what a test asked of it."""

from collections import deque
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from autograder.course import Course
from autograder.errors import GraderFault
from autograder.judge.cases import Script
from autograder.sandbox.host.client import Lost
from autograder.sandbox.worker import calls
from autograder.sandbox.worker.loader import Loader
from autograder.sandbox.worker.wire import Surface
from autograder.submission.source import Source
from autograder.testing.checks import Mismatch
from autograder.testing.show import show
from autograder.text import decode

MAX_CALLS_SHOWN = 12


@dataclass(slots=True)
class Call:
    target: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    returned: bool = False
    value: Any = None
    printed: str = ""


class Subject:
    def __init__(self) -> None:
        self.calls: deque[Call] = deque(maxlen=MAX_CALLS_SHOWN)
        # A probe notes side effects in `effects`, where a test would fail on them.
        self.probing = False
        # Once an exercise has run out of time, its other tests get less of it.
        self.hurried = False
        self.effects: set[str] = set()
        # Once a worker is lost, the rest of the test is too; this is how, and in which calls.
        self.lost: tuple[Lost, list[Call]] | None = None
        # (request, reply) for the calls of this case that `run_ahead` has made already.
        self.answered: deque[tuple[bytes, bytes]] = deque()

    def begin_test(self) -> None:
        self.begin_case()

    def begin_case(self) -> None:
        self.calls.clear()
        self.effects.clear()
        self.answered.clear()

    def run_ahead(self, scripts: list[Script]) -> list[list[bytes]]:
        """For the first scripts, replies to their first calls, if many can be made at once."""
        return []

    def passes(self, script: Script, replies: list[bytes]) -> bool:
        """Whether these replies show, without the test's body, that the case passes."""
        return False  # nothing is run ahead here

    def call(self, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        raise NotImplementedError

    def agreed(self, tol: float, atol: Any) -> None:
        pass

    def _changed(self, position: int) -> None:
        self.effects.add("changed")
        if not self.probing:
            call = self.calls[-1]
            argument = [*call.args, *call.kwargs.values()][position]
            raise Mismatch(
                "the arguments to be left as they were",
                f"The call changed its argument {show(argument, 10)}. Work on a copy.",
            )


class InProcess(Subject):
    """Trusted code, called directly."""

    def __init__(self, module: ModuleType) -> None:
        super().__init__()
        self._module = module

    def call(self, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self.calls.append(call := Call(target, args, kwargs))
        arguments = [*args, *kwargs.values()]
        before = [calls.snapshot(argument) for argument in arguments]
        call.value = call_directly(self._module, target, args, kwargs)
        call.returned = True
        if (position := calls.first_changed(before, arguments)) is not None:
            _restore(arguments, before)
            self._changed(position)
        return call.value


def _restore(value: object, snapshot: Any) -> None:
    """A worker changes only its own copies. Here, other tests may share the same data."""
    if isinstance(value, np.ndarray) and value.shape == snapshot[0]:
        if value.tobytes() != snapshot[1]:
            value[...] = np.frombuffer(snapshot[1], value.dtype).reshape(value.shape)
    elif isinstance(value, list) and all(isinstance(item, int | float) for item in snapshot):
        value[:] = snapshot
    elif isinstance(value, list | tuple):
        for pair in zip(value, snapshot):
            _restore(*pair)


def call_directly(
    module: ModuleType, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    function = calls.resolve(module, target)
    surfaces = [value for value in (*args, *kwargs.values()) if isinstance(value, Surface)]
    if not surfaces:
        return function(*args, **kwargs)
    from autograder.sandbox.worker.axes import contents, new_axes  # Matplotlib is slow to import

    axes = {id(surface): new_axes() for surface in surfaces}
    function(
        *[axes.get(id(value), value) for value in args],
        **{name: axes.get(id(value), value) for name, value in kwargs.items()},
    )
    for surface in surfaces:
        surface.holds = contents(axes[id(surface)])
    return None


def solution_sources(course: Course) -> dict[str, Source]:
    return {
        path.stem: Source(f"solutions/{path.name}", decode(path.read_bytes()).replace("\r\n", "\n"))
        for path in sorted((course.root / "solutions").glob("*.py"))
        if path.stem != "__init__"
    }


class Reference:
    """A module's solution. Unlike a student's module, all of it must load."""

    def __init__(self, course: Course, module: str) -> None:
        sources = solution_sources(course)
        if module not in sources:
            raise GraderFault(f"The course has no solutions/{module}.py.")
        loader = Loader(sources, package="_reference")
        self.module = loader.load(module)
        self.sources = [sources[name] for name in loader.loaded]
        for name, line, why in loader.skipped:
            raise GraderFault(f"The reference is broken: {sources[name].where(line)}: {why}")

    def call(self, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return call_directly(self.module, target, args, kwargs)
