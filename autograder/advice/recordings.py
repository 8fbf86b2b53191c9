"""Watching code on public inputs, and the recordings of what known mistakes do on them."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from autograder.errors import AutograderError
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.raised import Raised
from autograder.sandbox.host.remote import Remote
from autograder.sandbox.worker.arrays import as_numpy, library_of
from autograder.sandbox.worker.tables import is_table
from autograder.testing.code import bind
from autograder.testing.markers import roughly

FORMAT = 1
MAX_ELEMENTS = 2000
# Observations that are not an exception of the student's.
UNUSABLE, TIMEOUT, UNSEEN = "(unusable)", "(timeout)", "(unseen)"
ROUGH = "(roughly)"
# What a recording calls the breach of each side rule.
_EFFECTS = {"arguments": "changed", "rng": "global_random"}


class Observation(Struct, frozen=True, omit_defaults=True):
    """`value` is made of floats, booleans, strings, None, lists and dicts."""

    value: Any = None
    raised: str | None = None
    effects: tuple[str, ...] = ()


class Recorded(Struct, frozen=True):
    advice: str
    seen: list[Observation]


class Recording(Struct, frozen=True, omit_defaults=True):
    right: list[Observation]
    mistakes: list[Recorded]
    # The encoded arguments of the probes that were derived from `@inputs`.
    inputs: list[str] = []


class Recordings(Struct, frozen=True):
    format: int
    exercises: dict[str, Recording]

    def to_text(self) -> str:
        """JSON with NaN and Infinity, and a line for each mistake."""
        text = json.dumps(msgspec.to_builtins(self))
        return text.replace('{"advice"', '\n  {"advice"').replace('{"right"', '\n {"right"') + "\n"


def read_recordings(path: Path) -> Recordings | None:
    """Read a module's recordings, unless the file is absent or damaged."""
    with suppress(OSError, ValueError, msgspec.ValidationError):
        return msgspec.convert(json.loads(path.read_bytes()), Recordings)  # msgspec refuses NaN
    return None


def observe(
    probes: list[Callable[[], object]], remote: Remote, seconds: float | None = None
) -> list[Observation]:
    """Run probes, each of which has `seconds`, or by default the whole limit."""
    bind(remote)
    seen: list[Observation] = []
    for probe in probes:
        stalled = bool(seen) and seen[-1].raised in (TIMEOUT, UNSEEN)
        seen.append(Observation(raised=UNSEEN) if stalled else _observe(probe, remote, seconds))
    remote.begin_case()  # which puts back the arguments that were changed
    bind(None)
    return seen


def _observe(probe: Callable[[], object], remote: Remote, seconds: float | None) -> Observation:
    remote.begin_test(seconds=seconds)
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
    return Observation(value, raised, tuple(sorted(_EFFECTS[rule] for rule in remote.breaches)))


def _plain(value: object, room: list[int]) -> Any:
    room[0] -= 1
    value = as_numpy(value) if library_of(value) else value
    if room[0] < 0 or isinstance(value, np.ndarray) and value.size > room[0]:
        raise ValueError("too large to be an observation")
    if is_table(value):
        value = np.asarray(value)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, set):
        value = sorted(value, key=repr)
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
