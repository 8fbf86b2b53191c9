"""Answers that are sent ahead of their questions, and can be read only by asking those.

Which points the solution tries would give away its method, and often its result. So each answer is
filed under a hash of its question, and hidden by more of that hash.
"""

from hashlib import shake_128

_LABEL_BYTES = 16


def seal(function: int, arguments: bytes, answer: bytes) -> tuple[bytes, bytes]:
    """Give the label and the sealed form of an answer."""
    stream = shake_128(b"%d %b" % (function, arguments)).digest(_LABEL_BYTES + len(answer))
    return stream[:_LABEL_BYTES], _mixed(answer, stream[_LABEL_BYTES:])


def unseal(answers: dict[bytes, bytes], function: int, arguments: bytes) -> bytes | None:
    """Read the answer to a question, if it is among these."""
    question = shake_128(b"%d %b" % (function, arguments))
    if sealed := answers.get(question.digest(_LABEL_BYTES)):
        return _mixed(sealed, question.digest(_LABEL_BYTES + len(sealed))[_LABEL_BYTES:])
    return None


def _mixed(data: bytes, mask: bytes) -> bytes:
    return (int.from_bytes(data) ^ int.from_bytes(mask)).to_bytes(len(data))
