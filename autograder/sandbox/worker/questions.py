"""A worker's calls of code that is elsewhere: in the judge, or in a second worker, its peer.

A peer's bytes come over a link, or through the judge unread, so they may be forged. They are
decoded only as plain data, and can name nothing here.
"""

import builtins
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from autograder.sandbox.worker import calls, refusals
from autograder.sandbox.worker.encoder import Encoder
from autograder.sandbox.worker.generators import checked_state, generator_from
from autograder.sandbox.worker.link import Link
from autograder.sandbox.worker.messages import ANSWERED, QUESTION, REFUSED, pack
from autograder.sandbox.worker.wire import Codec


class Questions:
    """Asks the judge to make calls. `ask` sends it a question, and `decode` reads its answer."""

    def __init__(
        self, ask: Callable[[bytes], Any], encoder: Encoder, decode: Callable[[bytes], Any]
    ) -> None:
        self.ask = ask
        self.link: Link | None = None
        self.decode_from_peer = Codec(restore=self._restore_from_peer).decode
        self._encoder = encoder
        self._decode = decode
        self._asking = threading.RLock()  # the student's threads take turns
        # The function that is being asked for, which tells the judge whose objects are meant.
        self._asked: int | str = ""

    def stand_in(self, exercise: str, names: list[str], own: object) -> Callable[..., object]:
        """Make a function that has the reference answer in place of the student's `own`."""
        name = exercise.partition(".")[2]

        def ask_the_reference(*args: object, **kwargs: object) -> object:
            return self.call(exercise, *calls.in_the_stubs_terms(own, name, names, args, kwargs))

        return ask_the_reference

    def call(
        self, function: int | str, args: Any, kwargs: dict[str, Any], held: int | None = None
    ) -> object:
        """Call a function that a test passed, by its number, or an earlier exercise, by its id.

        With `held`, call the object of that number in the worker that answers for the function.
        """
        with self._asking:
            outer, self._asked = self._asked, function
            try:
                arguments = self._encoder.encode([[*args], kwargs])
                if self.link and isinstance(function, str):
                    answer = self.link.call(function if held is None else held, arguments)
                else:
                    question = pack([self._encoder.case, function, held, arguments])
                    answer = self.ask(QUESTION + question)
                kind, error, content = answer
                if error is None and kind == ANSWERED:
                    return self._decode(content)
                if error is None:
                    value, effects = self.decode_from_peer(content)
                    _take_effects([*args, *kwargs.values()], effects)
                    return value
            finally:
                self._asked = outer
        if error == REFUSED:
            refusals.report("callback")
            raise ValueError(content)
        raise getattr(builtins, error)(content)

    def _restore_from_peer(self, kind: str, detail: Any, *classes: Any) -> object:
        if kind == "rng":
            return generator_from(detail)
        if kind == "path":
            return Path(detail)
        if "Axes" in classes:
            from autograder.sandbox.worker.axes import new_axes

            return new_axes()
        asked, number = self._asked, int(detail)
        return lambda *args, **kwargs: self.call(asked, args, kwargs, number)


def effects_on(arguments: list[Any], before: list[object]) -> dict[int, object]:
    """Give the new contents of each argument that a peer's call may have changed, by position."""
    effects = {place: arguments[place] for place in calls.changed_places(before, arguments)}
    for place, argument in enumerate(arguments):
        if type(argument) in (np.ndarray, float):
            continue
        if isinstance(argument, np.random.Generator):
            effects[place] = argument.bit_generator.state
        elif _is_axes(argument):
            from autograder.sandbox.worker.axes import contents

            effects[place] = contents(argument)
    return effects


def _take_effects(arguments: list[Any], effects: dict[int, Any]) -> None:
    """Do to a call's arguments what the peer did to its copies of them."""
    for place, after in effects.items():
        argument = arguments[place]
        if isinstance(argument, np.random.Generator):
            argument.bit_generator.state = checked_state(after)
        elif _is_axes(argument):
            from autograder.sandbox.worker.axes import redraw

            redraw(argument, after)
        else:
            calls.overwrite(argument, after)


def _is_axes(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("matplotlib.axes"), "Axes", ()))
