"""Turning users' bytes into text, and their text into something safe to show."""

import re

_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_WORKFLOW_COMMAND = re.compile(r"(?<=:)(?=:[\w-]+(?: [^\n]{0,500})?::)|(?<=##)(?=\[)")


def decode(data: bytes, *declared: str) -> str:
    """Decode a file as editors and spreadsheets save it; a byte-order mark wins."""
    import logging

    from bs4 import UnicodeDammit  # slow to import, and workers never need it

    logging.getLogger("bs4.dammit").disabled = True  # it calls an empty file undecodable
    encodings = [*declared, "utf-8", "windows-1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def printable(text: str, limit: int = 4000) -> str:
    """Shorten text, and disarm terminal escapes and GitHub's workflow commands in it."""
    if len(text) > limit:
        text = text[:limit] + " [cut short]"
    text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    return _WORKFLOW_COMMAND.sub(" ", text)
