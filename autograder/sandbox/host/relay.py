"""Passing a call from a student's worker on to a second worker, which holds the course's code."""

from typing import Any

import numpy as np

from autograder.errors import Mismatch
from autograder.sandbox.host.callbacks import as_answer
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.host.raised import Raised
from autograder.sandbox.host.remote import Remote
from autograder.sandbox.worker.calls import changed_places, snapshot
from autograder.sandbox.worker.wire import Surface


def ask(
    second: Remote, target: str, args: list[Any], kwargs: dict[str, Any], student: Remote
) -> list[Any]:
    """Make the call. Return its value, and what it did to each argument that it changed."""

    def crossing(value: object) -> object:
        return Surface() if isinstance(value, Handle) and "Axes" in value._classes else value

    args, kwargs = list(map(crossing, args)), {name: crossing(v) for name, v in kwargs.items()}
    arguments = [*args, *kwargs.values()]
    before = list(map(snapshot, arguments))
    second.begin_case()
    try:
        value = second.call(target, tuple(args), kwargs)
    except (Raised, Mismatch) as error:
        if student.lost:
            raise student.lost[0] from None
        return as_answer(error)
    effects: dict[int, object] = {n: arguments[n] for n in changed_places(before, arguments)}
    for place, argument in enumerate(arguments):
        if isinstance(argument, Surface | np.random.Generator):
            effects[place] = getattr(argument, "holds", argument)
    return [None, value, effects]
