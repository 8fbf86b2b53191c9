"""Scripts, which let all of a test's cases cross to the worker together.

A round trip to the worker costs more than most exercises do. So each case is first rehearsed on
the reference, and its requests and replies are kept as its script. A case whose replies equal
the script's would run just as it did then, so it has passed. So has a case whose replies equal
those with which an earlier submission passed it.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from types import CodeType
from typing import Any

import numpy as np
from msgspec import Struct, msgpack

from autograder.sandbox.host.call import Call
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.host.remote import Remote
from autograder.sandbox.worker.wire import Codec, Unsendable
from autograder.testing.comparison import compare
from autograder.testing.formulas import formula

_MAX_BYTES = 200_000
_MAX_REMEMBERED = 8
# A wrong value is kept, for grouping like answers, only if its reply is shorter than this.
_SMALL_REPLY = 2000
_MAX_QUESTION_BYTES = 500


def _export(value: object) -> list[Any]:
    if isinstance(value, formula):
        return ["formula", value.expression, value.constants]
    raise Unsendable


# For what the judge itself has stored.
CODEC = Codec(_export, lambda kind, expression, constants: formula(expression, **constants))
# Reads a message for comparing, with each object or generator as a tuple of its fields.
READER = Codec(restore=lambda *fields: fields, max_bytes=_MAX_BYTES * 20)


def keeps_its_types(value: Any) -> bool:
    """Whether decoding gives back the same types, which it does not for a dataclass, say."""
    if type(value) in (list, tuple):
        return all(map(keeps_its_types, value))
    if type(value) is dict:
        return all(map(keeps_its_types, value.values()))
    if type(value) is np.ndarray:
        return value.dtype.kind in "biufc"
    return value is None or isinstance(value, int | float | str | bytes | np.number | formula)


def kept(value: object, reply: bytes) -> object:
    """Give a wrong value, or `...` if it is too large to keep."""
    return value if len(reply) < _SMALL_REPLY else ...


class Script(Struct, array_like=True, dict=True):
    """The requests that one case made of the reference, and the replies that it got."""

    requests: list[bytes]
    replies: list[bytes]
    # How many requests have been sent by the end of each round.
    ends: list[int]
    # What the formulas gave the reference. Other code mostly asks them the same. They stay in the
    # judge, since even their number may give the result away.
    answers: dict[tuple[int | str, bytes], bytes]
    encoded_functions: bytes
    encoded_agreements: bytes

    @cached_property
    def functions(self) -> list[Callable[..., object]]:
        """The formulas that the requests pass, by their numbers."""
        return list(CODEC.decode(self.encoded_functions))

    @cached_property
    def agreements(self) -> list[tuple[Any, ...]]:
        """(value, tol, atol, strict) for each call, if the test only calls `agree`."""
        pairs = zip(self.replies, CODEC.decode(self.encoded_agreements))
        return [(READER.decode(reply)[2], *agreement) for reply, agreement in pairs]

    @cached_property
    def _remembered(self) -> list[bytes]:
        return []

    def remember(self, replies: list[bytes]) -> None:
        """Note that the case passed on these replies alone."""
        if len(self._remembered) < _MAX_REMEMBERED:
            self._remembered.append(_digest(replies))

    def verdict(self, replies: list[bytes], ignores_changes: bool) -> tuple[Any, object] | None:
        """Judge a case from its replies alone, or return None if its test must be run."""
        if replies == self.replies or (self._remembered and _digest(replies) in self._remembered):
            return "right", None
        is_clean = True
        for reply, agreement in zip(replies, self.agreements):
            match read(reply):
                case ["done", str(), value, dict(effects)] if not effects or (
                    ignores_changes and effects.keys() <= {"changed", "returned"}
                ):
                    if (kind := compare(value, *agreement)) != "right":
                        return kind, kept(value, reply)
                    is_clean &= not effects
                case ["raised", str(), list(), str(text), list()]:
                    return "raised", text[:600]
                case _:
                    return None
        if not len(replies) == len(self.agreements) > 0:
            return None
        if is_clean:
            self.remember(replies)
        return "right", None


def _digest(replies: list[bytes]) -> bytes:
    return hashlib.sha256(msgpack.encode(replies)).digest()


def read(reply: bytes) -> Any:
    """Decode a reply for comparing, or give None if it cannot be."""
    with suppress(Unsendable):
        return READER.decode(reply)
    return None


def record(remote: Remote, runner: CodeType) -> Script | None:
    """Make the script of the case that the reference has just passed, if it can have one.

    `runner` is the code that catches what a test raises.
    """
    calls, functions, options = list(remote.calls), remote.callbacks, remote.options
    # An ordinary pytest test may do anything, so its body always runs.
    if not calls or "import" in remote.used or options.keeps_objects:
        return None
    # Axes, files, and functions that a test may be watching need the test's body to be running.
    if any(call.surfaces or call.paths for call in calls):
        return None
    if not all(isinstance(f, formula) and keeps_its_types(f.constants) for f in functions):
        return None
    if sum(len(call.request) + len(call.reply) for call in calls) > _MAX_BYTES:
        return None
    # The test then learns nothing from a call: it sees no value, no printing and no failure.
    only_agrees = not options.echoes and all(
        call.agreement and call.catcher is runner and not call.effects for call in calls
    )
    answers = {question: answer for call in calls for question, answer in call.answers.items()}
    with suppress(Unsendable):
        return Script(
            [call.request for call in calls],
            [call.reply for call in calls],
            _ends(calls, knows_answers="reference" in remote.used),
            {asked: a for asked, a in answers.items() if len(asked[1]) < _MAX_QUESTION_BYTES},
            CODEC.encode(functions),
            CODEC.encode([call.agreement for call in calls] if only_agrees else []),
        )
    return None


def _ends(calls: list[Call], knows_answers: bool) -> list[int]:
    """Split calls into rounds, so that no request carries a result that is still to be given."""
    ends, has_seen = [], False
    for number, call in enumerate(calls):
        arguments = call.args[:1] if call.target == ".getattr" else call.args
        carries_data = call.kwargs or not all(isinstance(value, Handle) for value in arguments)
        if has_seen and carries_data:
            ends.append(number)
            has_seen = False
        is_opaque = call.value is None or isinstance(call.value, Handle)
        if "changed" in call.effects or not is_opaque:
            has_seen |= knows_answers or not call.agreement
    return [*ends, len(calls)]
