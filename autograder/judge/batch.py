"""Sending the scripts of all the cases of a test, or of several tests, to the worker together.

A request may hold an earlier call's result, which the worker must not see before it has given
its own. So a script is sent in rounds, and goes on only while the replies are the expected ones.
"""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise

from msgspec import MsgspecError, msgpack

from autograder.judge.script import Script, read
from autograder.sandbox.host.callbacks import WorkerQuestion
from autograder.sandbox.host.remote import Remote
from autograder.testing.checks import close

_read_replies = msgpack.Decoder(list[list[bytes]]).decode


class Batch:
    """Holds, for one or more items, the script of each case, or None for a case that has none."""

    def __init__(self, *items: Sequence[Script | None]) -> None:
        scripts = [script for item in items for script in item]
        self._starts = [*accumulate(map(len, items), initial=0)]
        self._scripts = {case: script for case, script in enumerate(scripts) if script}
        later = set(self._starts[1:])
        self._first = [
            (case, case in later, script.requests[: script.ends[0]])
            for case, script in self._scripts.items()
        ]
        # Whether the calls of different cases may be mixed, which code with state would notice.
        self.is_mixed = any(len(script.requests) > 1 for script in self._scripts.values())
        # Whether one message holds every call, in its usual order.
        self.is_whole = all(script and len(script.ends) == 1 for script in scripts)

    def run(self, remote: Remote) -> list[list[list[bytes]]]:
        """Send the requests a round at a time, and return each item's replies, case by case."""
        replies: list[list[bytes]] = [[]] * self._starts[-1]
        asked, step = self._first, 0
        while asked:
            try:
                new = _read_replies(remote.exchange("batch", asked, partial(self._answer, remote)))
            except MsgspecError:
                raise remote.worker.garbled() from None
            answered, asked, step = zip(asked, new), [], step + 1
            for (case, _, requests), got in answered:
                replies[case] = replies[case] + got[: len(requests)]
                if step < len((script := self._scripts[case]).ends):
                    end = script.ends[step - 1]
                    if _as_expected(got, script.replies[end - len(requests) : end]):
                        asked.append((case, False, script.requests[end : script.ends[step]]))
        return [replies[start:stop] for start, stop in pairwise(self._starts)]

    def _answer(self, remote: Remote, question: WorkerQuestion) -> bytes:
        if question.case is None:  # the module is loading, and calls an earlier exercise
            return remote.answer(question, [])
        if question.case not in self._scripts:
            raise remote.worker.garbled()
        script = self._scripts[question.case]
        known = script.answers.get((question.function, question.arguments))
        return known or remote.answer(question, list(script.functions))


def _as_expected(replies: list[bytes], expected: list[bytes]) -> bool:
    def alike(reply: bytes, wanted: bytes) -> bool:
        match reply == wanted or (read(reply), read(wanted)):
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
