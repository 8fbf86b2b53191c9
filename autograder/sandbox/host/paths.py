"""Passing a file's path to student code, which cannot read the judge's files.

The worker gets a copy of the file, and the path of that copy.
"""

import os
import tempfile
from pathlib import Path
from typing import Any

from autograder.course import files

_MAX_LENGTH = 1000


class PathText:
    """Marks a string argument that is a file's path."""

    def __init__(self, text: str) -> None:
        self.text = text


def marked(argument: str) -> object:
    """Mark a string that names one of the test's files. The judge runs in the course's folder."""
    if "." not in argument[-8:] or len(argument) > _MAX_LENGTH:
        return argument
    if not (os.path.isabs(argument) or argument.startswith("tests/")) or "\0" in argument:
        return argument
    path = Path(os.path.abspath(argument))
    is_data = any(path.is_relative_to(Path.cwd() / place) for place in ("tests", files.DATA))
    if is_temporary(path) or (is_data and path.suffix != ".py" and os.path.isfile(path)):
        return PathText(argument)
    return argument


def is_temporary(path: Path) -> bool:
    """Whether a path is one of a test's own, such as in `tmp_path`, which may be written to."""
    real = path.resolve()
    inside = real.is_relative_to(Path(tempfile.gettempdir()).resolve())
    return inside and not real.is_relative_to(Path.cwd().resolve())


def fields(path: Path, as_text: bool) -> list[Any]:
    """Describe a path for sending, with the file's contents unless it is in the public data."""
    if not path.is_absolute() and (path.as_posix() + "/").startswith(files.DATA):
        return ["path", path.as_posix()]
    return ["file", path.name, as_text, path.read_bytes() if path.is_file() else None]
