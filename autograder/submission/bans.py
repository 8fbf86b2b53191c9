"""The "Without" rules: a check of good faith, which determined code can evade."""

from typing import NamedTuple

import numpy as np

from autograder.course import Exercise, Settings
from autograder.submission.uses import Reach, Use

ANY_RNG_METHOD = "rng.*"
_RNG_METHODS = frozenset(name for name in dir(np.random.Generator) if not name.startswith("_"))


class Breach(NamedTuple):
    name: str
    module: str
    line: int


def find_breach(found: Reach, exercise: Exercise, settings: Settings) -> Breach | None:
    banned = set(exercise.without)
    banned.update(twin for name in exercise.without for twin in settings.twins.get(name, ()))

    def breaks(use: Use) -> bool:
        if use.kind == "library":
            dotted = ".".join(("", *use.path, ""))
            if any(f".{allowed}." in dotted for allowed in exercise.allow):
                return False
            return use.path[0] in settings.without or not banned.isdisjoint(use.path)
        name = use.path[0]
        if name in found.own_attributes:
            return False
        if ANY_RNG_METHOD in banned and name in _RNG_METHODS:
            return f"rng.{name}" not in exercise.allow
        return name in banned

    for use in sorted(filter(breaks, found.uses), key=lambda use: (use.module, use.line)):
        name = ("." if use.kind == "attribute" else "") + ".".join(use.path)
        return Breach(name, use.module, use.line)
    return None
