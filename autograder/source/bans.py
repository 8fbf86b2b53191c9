"""Finding code that breaks a "Without" rule. Code that sets out to evade this can do so."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, Protocol

import numpy as np

from autograder.source.uses import Reach, Use, is_installed
from autograder.source.without import ANY_RNG_METHOD, WORDS, full_name

_RNG_METHODS = frozenset(name for name in dir(np.random.Generator) if not name.startswith("_"))


class ExerciseBans(Protocol):
    @property
    def without(self) -> Collection[str]: ...
    @property
    def module_without(self) -> Collection[str]: ...
    @property
    def allow(self) -> Collection[str]: ...


class CourseBans(Protocol):
    @property
    def without(self) -> Collection[str]: ...
    @property
    def twins(self) -> Mapping[str, Collection[str]]: ...


class Breach(NamedTuple):
    name: str
    module: str
    line: int


def find_breach(found: Reach, exercise: ExerciseBans, settings: CourseBans) -> Breach | None:
    """Return the first use of something that the exercise, its module or the course bans."""
    # A course that bans the library `random` has not banned `numpy.random`.
    general = [*settings.without, *exercise.module_without]
    libraries = {name for name in general if "." not in name and is_installed(name)}
    entries = [*exercise.without, *(name for name in general if name not in libraries)]
    banned = set(map(full_name, entries))
    for entry in entries:
        banned.update(WORDS.get(entry, ()), settings.twins.get(entry.rpartition(".")[2], ()))
    allowed = set(map(full_name, exercise.allow))
    # Methods have no library in their name: `np.mean` also bans `x.mean()`.
    methods = {name.removeprefix("numpy.").removeprefix("rng.") for name in banned}

    def breaks(use: Use) -> bool:
        name = use.path[0]
        if use.kind == "library":
            dotted = ".".join(("", *use.path, ""))
            if any(f".{entry}." in dotted for entry in allowed):
                return False
            return name in libraries or any(f".{entry}." in dotted for entry in banned)
        if use.kind != "attribute":
            return name in banned and name not in allowed
        if ANY_RNG_METHOD in banned and name in _RNG_METHODS:
            return f"rng.{name}" not in allowed
        return name in methods and name not in allowed

    for use in sorted(filter(breaks, found.uses), key=lambda use: (use.module, use.line)):
        name = ("." if use.kind == "attribute" else "") + ".".join(use.path)
        return Breach(name, use.module, use.line)
    return None
