"""Turning users' bytes into text, and their text into something safe to show."""

import codecs
import re
from contextlib import suppress

# UTF-32's comes first, since it starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_WORKFLOW_COMMAND = re.compile(r"(?<=:)(?=:[\w-]+(?: [^\n]{0,500})?::)|(?<=##)(?=\[)")


def decode(data: bytes, *declared: str) -> str:
    """Decode a file as editors and spreadsheets save it; a byte-order mark wins."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            data, declared = data.removeprefix(mark), (encoding, *declared)
            break
    for encoding in (*declared, "utf-8", "windows-1252"):
        with suppress(ValueError, LookupError):
            return data.decode(encoding)
    return data.decode("latin-1")


def printable(text: str, limit: int = 4000) -> str:
    """Shorten text, and disarm terminal escapes and GitHub's workflow commands in it."""
    if len(text) > limit:
        text = text[:limit] + " [cut short]"
    text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    return _WORKFLOW_COMMAND.sub(" ", text)


def without_addresses(text: str) -> str:
    """Leave out where objects are in memory, which differs from run to run."""
    return re.sub(r" at 0x[0-9a-fA-F]{6,}", "", text)  # a shorter number is part of the text


def at_most(limit: int, items: list[str], rest: str = "and {} more") -> list[str]:
    """Shorten a list, and end it with how many items were left out."""
    return [*items[:limit], rest.format(len(items) - limit)] if items[limit:] else items
