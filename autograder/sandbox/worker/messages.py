"""The kinds of message that pass between the judge and a worker.

A message from the judge is [kind, fresh, content], or [kind, error, content] if it answers a
question. A message to it starts with one of the bytes below. The judge trusts none of those,
since student code can change everything in its worker.
"""

from collections.abc import Callable
from dataclasses import dataclass

import msgpack

REPLY, QUESTION, BLOCK, USED, REFUSAL = b"R", b"Q", b"B", b"U", b"N"
# The kinds of answer to a question: the judge's own, and one that it passes on from a worker.
ANSWERED, RELAYED = "answered", "relayed"
# In an answer, the error of a call that the judge could not afford.
REFUSED = "refused"
# What begins with a message. Each level includes those before it.
SAME, NEW_CASE, NEW_TEST, NEW_EXERCISE = range(4)
# Encodes the outside of a message, whose values are bytes already.
pack: Callable[[object], bytes] = msgpack.Packer(unicode_errors="replace").pack


@dataclass
class ServerSettings:
    """All that a worker is told about the course."""

    # The stubs' parameter names, by "function", "Class" and "Class.method".
    parameters: dict[str, list[str]]
    # The module that each of the submission's files holds.
    files: dict[str, str]
    output_limit: int
    message_limit: int
