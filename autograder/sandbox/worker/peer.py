"""What a call from another worker did to its arguments, and how the caller takes that over."""

import sys
from typing import Any

import numpy as np

from autograder.sandbox.worker import calls


def effects_on(arguments: list[Any], before: list[object]) -> dict[int, object]:
    """Give the new contents of each argument that a call may have changed, by its position."""
    effects = {place: arguments[place] for place in calls.changed_places(before, arguments)}
    for place, argument in enumerate(arguments):
        if isinstance(argument, np.random.Generator):
            effects[place] = argument
        elif _is_axes(argument):
            from autograder.sandbox.worker.axes import contents

            effects[place] = contents(argument)
    return effects


def take_effects(arguments: list[Any], effects: dict[int, Any]) -> None:
    """Do to a call's arguments what the other worker did to its copies of them."""
    for place, after in effects.items():
        argument = arguments[place]
        if isinstance(argument, np.random.Generator):
            argument.bit_generator.state = after.bit_generator.state
        elif _is_axes(argument):
            from autograder.sandbox.worker.axes import redraw

            redraw(argument, after)
        else:
            calls.overwrite(argument, after)


def _is_axes(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("matplotlib.axes"), "Axes", ()))
