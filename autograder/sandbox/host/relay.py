"""Passing calls between a student's worker and a second one, which holds the course's code.

Arguments and values go through as bytes. Only the worker that receives them decodes them, as plain
data. Of the other's objects it learns a number, and all that it can do with one is call it.
"""

from collections.abc import Callable

from msgspec import MsgspecError, msgpack

from autograder.sandbox.host.callbacks import JudgeAnswer, WorkerQuestion, as_answer
from autograder.sandbox.host.raised import rebuild
from autograder.sandbox.host.remote import Remote
from autograder.sandbox.worker.messages import RELAYED

# The two workers may call each other back this many times over.
_MAX_DEPTH = 40
# The classes and the text of what the call raised, or else its encoded value and effects.
_read_reply = msgpack.Decoder(tuple[list[str], str, bytes]).decode


def ask(second: Remote, target: str, question: WorkerQuestion, student: Remote) -> JudgeAnswer:
    """Have the second worker call `target`, or the object of its own that the question names."""

    def call_the_student(asked: WorkerQuestion) -> bytes:
        if asked.held is None:
            raise second.worker.garbled()
        return _forward(student, asked.held, asked.arguments, None).encoded()

    if "matplotlib" in student.worker.libraries:  # then it may pass axes
        second.worker.needs("matplotlib")
    called = target if question.held is None else question.held
    return _forward(second, called, question.arguments, call_the_student)


def _forward(
    remote: Remote,
    target: str | int,
    arguments: bytes,
    answer: Callable[[WorkerQuestion], bytes] | None,
) -> JudgeAnswer:
    if remote.depth >= _MAX_DEPTH:
        return as_answer(RecursionError("maximum recursion depth exceeded"))
    try:
        kinds, text, value = _read_reply(remote.exchange("relay", (target, arguments), answer))
    except (MsgspecError, UnicodeError):
        raise remote.worker.garbled() from None
    if "MemoryError" in kinds:
        raise remote.out_of_memory()
    if kinds:  # rebuilt, so that only the name of a built-in exception reaches the other worker
        return as_answer(rebuild(kinds, text, [], (), []))
    return JudgeAnswer(RELAYED, None, value)
