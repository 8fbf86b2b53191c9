"""Scripts, which let all of a test's cases cross to the worker together.

A round trip to the worker costs more than most exercises do. So each case is first rehearsed on
the reference, and its requests and replies are kept as its script. A case whose replies equal
the script's would run just as it did then, so it has passed. So has a case whose replies equal
those with which an earlier submission passed it.

A request may hold an earlier call's result, which the worker must not see before it has given
its own. So a script is sent in rounds, and goes on only while the replies are the expected ones.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import MsgspecError, Struct, msgpack

from autograder.sandbox.host.handle import Handle
from autograder.sandbox.host.remote import Call, Remote
from autograder.sandbox.worker.wire import Codec, Unsendable
from autograder.testing.checks import close
from autograder.testing.comparison import compare
from autograder.testing.strategies import formula

_MAX_BYTES = 200_000
_MAX_ACCEPTED = 8
# A wrong value is kept, for grouping like answers, only if its reply is shorter than this.
SMALL_REPLY = 2000
_MAX_ANSWERS, _MAX_QUESTION_BYTES = 200, 500


def _export(value: object) -> list[Any]:
    if isinstance(value, formula):
        return ["formula", value.expression, value.constants]
    raise Unsendable


# For what the judge itself has stored.
CODEC = Codec(_export, lambda kind, expression, constants: formula(expression, **constants))
# Reads a message for comparing, with each object or generator as a tuple of its fields.
READER = Codec(restore=lambda *fields: fields, max_bytes=_MAX_BYTES * 20)


def survives(value: Any) -> bool:
    """Whether decoding gives back the same types, which it does not for a dataclass, say."""
    if type(value) in (list, tuple):
        return all(map(survives, value))
    if type(value) is dict:
        return all(map(survives, value.values()))
    if type(value) is np.ndarray:
        return value.dtype.kind in "biufc"
    return value is None or isinstance(value, int | float | str | bytes | np.number | formula)


class Script(Struct, array_like=True, dict=True):
    requests: list[bytes]
    replies: list[bytes]
    # How many requests have been sent by the end of each round.
    ends: list[int]
    # What the formulas gave the reference. Other code mostly asks them the same.
    answers: dict[bytes, bytes]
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
    def _accepted(self) -> list[bytes]:
        return []

    def accept(self, replies: list[bytes]) -> None:
        """Remember that the case passed on these replies alone."""
        if len(self._accepted) < _MAX_ACCEPTED:
            self._accepted.append(_digest(replies))

    def verdict(self, replies: list[bytes], ignores_changes: bool) -> tuple[str, object] | None:
        """Judge a case from its replies alone, or return None if its test must be run."""
        if replies == self.replies or _digest(replies) in self._accepted:
            return "right", None
        is_clean = True
        for reply, agreement in zip(replies, self.agreements):
            match _read(reply):
                case ["done", str(), value, dict(effects)] if not effects or (
                    ignores_changes and effects.keys() <= {"changed", "returned"}
                ):
                    if (kind := compare(value, *agreement)) != "right":
                        return kind, value if len(reply) < SMALL_REPLY else ...
                    is_clean &= not effects
                case ["raised", str(), list(), str(text), list()]:
                    return "raised", text[:600]
                case _:
                    return None
        if not len(replies) == len(self.agreements) > 0:
            return None
        if is_clean:
            self.accept(replies)
        return "right", None


def _digest(replies: list[bytes]) -> bytes:
    return hashlib.sha256(msgpack.encode(replies)).digest()


def _read(reply: bytes) -> Any:
    with suppress(Unsendable):
        return READER.decode(reply)
    return None


def note_answers(remote: Remote) -> dict[bytes, bytes]:
    """Start keeping what the remote's callbacks answer. The dict fills as a case runs."""
    answers: dict[bytes, bytes] = {}

    def answer(case: int | None, question: bytes) -> bytes:
        given = remote.answer_question(case, question)
        if len(question) < _MAX_QUESTION_BYTES and len(answers) < _MAX_ANSWERS:
            answers[question] = given
        return given

    remote.answer = answer
    return answers


def record(remote: Remote, answers: dict[bytes, bytes], knows_answers: bool) -> Script | None:
    """Make the script of the case that the reference has just passed, if it can have one."""
    calls, functions = list(remote.calls), remote.callbacks
    # Axes, files, and functions that a test may be watching need the test's body to be running.
    if not calls or any(call.surfaces or call.paths for call in calls):
        return None
    if not all(isinstance(f, formula) and survives(f.constants) for f in functions):
        return None
    if sum(len(call.request) + len(call.reply) for call in calls) > _MAX_BYTES:
        return None
    only_agrees = all(call.agreement and _read(call.reply)[3] == {} for call in calls)
    with suppress(Unsendable):
        return Script(
            [call.request for call in calls],
            [call.reply for call in calls],
            _ends(calls, knows_answers),
            dict(answers),
            CODEC.encode(functions),
            CODEC.encode([call.agreement for call in calls] if only_agrees else []),
        )
    return None


def _ends(calls: list[Call], knows_answers: bool) -> list[int]:
    """End a round before each request that carries data, once the test has seen a result."""
    ends, has_seen = [], False
    for number, call in enumerate(calls):
        arguments = call.args[:1] if call.target == ".getattr" else call.args
        carries_data = call.kwargs or not all(isinstance(value, Handle) for value in arguments)
        if has_seen and carries_data:
            ends.append(number)
            has_seen = False
        is_opaque = call.value is None or isinstance(call.value, Handle)
        if b"changed" in call.reply or not is_opaque:
            has_seen |= knows_answers or not call.agreement
    return [*ends, len(calls)]


def run_ahead(remote: Remote, scripts: Sequence[Script]) -> list[list[bytes]]:
    """Send the scripts' requests a round at a time, and return each script's replies."""

    def answer(case: int | None, question: bytes) -> bytes:
        if case is None or not 0 <= case < len(scripts):
            raise remote.worker.garbled()
        if known := scripts[case].answers.get(question):
            return known
        remote.callbacks = list(scripts[case].functions)
        return remote.answer_question(case, question)

    replies: list[list[bytes]] = [[] for _ in scripts]
    waiting = list(range(len(scripts)))
    remote.answer = answer
    try:
        for step in range(max(len(script.ends) for script in scripts)):
            spans = {n: slice(len(replies[n]), scripts[n].ends[step]) for n in waiting}
            batch = remote.exchange("batch", [(n, scripts[n].requests[spans[n]]) for n in spans])
            waiting = []
            for (n, span), new in zip(spans.items(), msgpack.decode(batch, type=list[list[bytes]])):
                script = scripts[n]
                replies[n] += new[: span.stop - span.start]
                if step + 1 < len(script.ends) and _as_expected(new, script.replies[span]):
                    waiting.append(n)
            if not waiting:
                break
    except MsgspecError:
        raise remote.worker.garbled() from None
    finally:
        remote.answer = remote.answer_question
    return replies


def _as_expected(replies: list[bytes], expected: list[bytes]) -> bool:
    def alike(reply: bytes, wanted: bytes) -> bool:
        match reply == wanted or (_read(reply), _read(wanted)):
            case True | (["raised", *_], ["raised", *_]):
                return True
            case ["done", _, got, dict(effects)], ["done", _, want, its_effects]:
                same_effects = effects.keys() == its_effects.keys() and "changed" not in effects
                states = [repr(e.get("generators")) for e in (effects, its_effects)]
                return same_effects and states[0] == states[1] and close(got, want)
        return False

    return replies == expected or (
        len(replies) == len(expected) and all(map(alike, replies, expected))
    )
