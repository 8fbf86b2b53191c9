"""Watching code on public inputs, and the recordings of what known mistakes do on them."""

import json
import runpy
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from autograder.course import Course, Exercise
from autograder.errors import AutograderError, GraderFault
from autograder.judge.session import importing_from
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.remote import Raised, Remote
from autograder.testing.code import bind
from autograder.testing.markers import roughly

FORMAT = 1
MAX_ELEMENTS = 2000
# Observations that are not an exception of the student's.
UNUSABLE, TIMEOUT, UNSEEN = "(unusable)", "(timeout)", "(unseen)"
ROUGH = "(roughly)"


class Observation(Struct, frozen=True, omit_defaults=True):
    """`value` is made of floats, booleans, strings, None, lists and dicts."""

    value: Any = None
    raised: str | None = None
    effects: tuple[str, ...] = ()


class Recorded(Struct, frozen=True):
    advice: str
    seen: list[Observation]


class Recording(Struct, frozen=True):
    right: list[Observation]
    mistakes: list[Recorded]


class Recordings(Struct, frozen=True):
    format: int
    exercises: dict[str, Recording]

    def to_text(self) -> str:
        """JSON with NaN and Infinity, and a line for each mistake."""
        text = json.dumps(msgspec.to_builtins(self))
        return text.replace('{"advice"', '\n  {"advice"').replace('{"right"', '\n {"right"') + "\n"


class Probes:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._probes: dict[str, dict[str, list[Callable[[], object]]]] = {}
        self.recordings: dict[str, Recordings] = {}

    def of(self, exercise: Exercise) -> list[Callable[[], object]]:
        if exercise.module not in self._probes:
            path = self._course.probes(exercise.module)
            try:
                with importing_from(self._course):
                    found = runpy.run_path(str(path))["PROBES"] if path.is_file() else {}
            except Exception as error:
                raise GraderFault(f"Cannot load PROBES from {path}: {error!r}") from None
            self._probes[exercise.module] = found
        return self._probes[exercise.module].get(exercise.name, [])

    def recording(self, exercise: Exercise) -> Recording | None:
        """None if there is none, or if it is plainly out of step with the probes."""
        if exercise.module not in self.recordings:
            try:
                data = json.loads(self._course.recording(exercise.module).read_bytes())
                self.recordings[exercise.module] = msgspec.convert(data, Recordings)
            except (OSError, ValueError, msgspec.ValidationError):
                return None
        found = self.recordings[exercise.module].exercises.get(exercise.name)
        return found if found and len(found.right) == len(self.of(exercise)) else None

    def observe(self, exercise: Exercise, subject: Remote) -> list[Observation]:
        bind(subject)
        subject.probing = True
        seen: list[Observation] = []
        for probe in self.of(exercise):
            stalled = bool(seen) and seen[-1].raised in (TIMEOUT, UNSEEN)
            seen.append(Observation(raised=UNSEEN) if stalled else _observe(probe, subject))
        return seen


def _observe(probe: Callable[[], object], subject: Remote) -> Observation:
    subject.begin_test()
    value = raised = None
    try:
        with np.errstate(all="ignore"):
            value = _plain(probe(), [MAX_ELEMENTS])
    except AutograderError:
        raise
    except Raised as error:
        raised = error.kind
    except Lost as lost:
        raised = TIMEOUT if lost.timeout else UNUSABLE
    except Exception:
        raised = UNUSABLE
    return Observation(value, raised, tuple(sorted(subject.effects)))


def _plain(value: object, room: list[int]) -> Any:
    room[0] -= 1
    if room[0] < 0 or isinstance(value, np.ndarray) and value.size > room[0]:
        raise ValueError("too large to be an observation")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, roughly):
        return {ROUGH: [_plain(value.value, room), _plain(value.margin, room)]}
    if isinstance(value, list | tuple):
        return [_plain(item, room) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item, room) for key, item in value.items()}
    if isinstance(value, complex) and value.imag == 0:
        value = value.real
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, int | float):
        return float(f"{value:.10g}")
    raise ValueError("not plain data")
