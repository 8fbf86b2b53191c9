"""A shortcut in a second test: the student's worker and the reference's call each other directly.

It serves only ordinary calls. Anything else ends the worker, and the judge then runs the test
again, with every call passing through itself, where it is timed and explained.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgpack

from autograder.sandbox.worker.channel import Channel, Garbled
from autograder.sandbox.worker.errors import MISUSE, built_in
from autograder.sandbox.worker.messages import RELAYED, pack

# Well within what the judge allows.
_MAX_DEPTH = 10


class Link:
    """One end of two pipes. A message is a call, [target, arguments], or the reply to one.

    `answer` makes a call, and gives its reply. `targets` has those that may be called by name.
    """

    def __init__(
        self,
        channel: Channel,
        answer: Callable[[str | int, bytes], bytes],
        targets: dict[str, str],
        max_bytes: int,
    ) -> None:
        self._channel = channel
        self._answer = answer
        self._targets = targets
        self._max_bytes = max_bytes
        self._depth = 0

    def serve(self) -> None:
        """Answer calls until the other worker has gone."""
        with suppress(EOFError, OSError, Garbled):
            self._next_reply()

    def call(self, target: str | int, arguments: bytes) -> tuple[str, str | None, Any]:
        """Have the other worker make a call, and give the answer as the judge would."""
        self._depth += 1
        try:
            self._channel.send(pack([target, arguments]))
            kinds, text, value = self._next_reply()
            self._depth -= 1
            if not kinds:
                return RELAYED, None, value
            error = built_in(kinds)[1].__name__
            if "MemoryError" in kinds or error in MISUSE:
                raise Garbled
            return RELAYED, error, text.partition(": ")[2][:500]
        except BaseException:
            os._exit(1)

    def _next_reply(self) -> Any:
        while len(message := msgpack.unpackb(self._channel.receive(self._max_bytes))) == 2:
            target, arguments = message
            if self._depth >= _MAX_DEPTH:
                raise Garbled
            known = target if type(target) is int else self._targets[target]
            self._channel.send(self._answer(known, arguments))
        return message
