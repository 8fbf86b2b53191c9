"""Observing what trusted code reads: whether a key covers it, and whether it is private."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path

from autograder.course import Course, files

_FILE_EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
_OUTSIDE_EVENTS = {"subprocess.Popen", "os.system", "socket.connect"}
_SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/")
# The paths seen by each open `watching`, and whether each was first opened for reading.
_watchers: list[dict[str, bool]] = []


def _on_event(event: str, args: tuple[object, ...]) -> None:
    if not _watchers:
        return
    if event in _OUTSIDE_EVENTS:
        _watchers[-1][os.path.abspath(os.sep + event)] = True
    elif event in _FILE_EVENTS and isinstance(path := args[0], str | bytes | os.PathLike):
        if event == "open" and args[1] is None and not os.path.exists(path):
            return  # the name is relative to an open folder, as when a scratch folder is removed
        flags = args[2] if event == "open" and isinstance(args[2], int) else 0
        _watchers[-1].setdefault(os.path.abspath(os.fsdecode(path)), not flags & os.O_CREAT)


@cache
def _install() -> None:
    sys.addaudithook(_on_event)


@contextmanager
def watching(course: Course) -> Iterator[list[str]]:
    """Give a list that afterwards holds the paths read, but for libraries and scratch files."""
    _install()
    _watchers.append({})
    found: list[str] = []
    try:
        yield found
    finally:
        seen = _watchers.pop()
    root = course.root
    tools: list[str | Path] = [sys.prefix, sys.base_prefix, Path(__file__).parents[1], course.state]
    tools += [entry for entry in sys.path if entry.endswith("-packages")]
    tools += [Path.home() / name for name in (".cache", ".config", ".matplotlib")]
    ours = tuple(f"{folder}{os.sep}" for folder in tools if not root.is_relative_to(folder))
    ours += tuple(folder for folder in _SYSTEM if not root.is_relative_to(folder))
    # pytest and the import system list these folders, to find their way to a suite.
    on_the_way = {str(root), *map(os.path.abspath, sys.path)}
    folders = (tempfile.gettempdir(), os.path.realpath(tempfile.gettempdir()))
    scratch = tuple(os.path.join(folder, "autograder-") for folder in folders)
    for path, was_read in seen.items():
        with suppress(ValueError):  # an import that finds compiled code does not open its source
            path = source_from_cache(path)
        is_scratch = path.startswith(scratch) and not Path(path).is_relative_to(root)
        temporary = is_scratch or "__pycache__" in Path(path).parts
        temporary |= path.endswith(">")  # such as <string>, which Python tries for a traceback
        if was_read and not (temporary or path in on_the_way or f"{path}{os.sep}".startswith(ours)):
            found.append(path)


def is_private(course: Course, path: str) -> bool:
    """Whether a path that `watching` found is anything but a file that students may get."""
    for place in (Path(path), Path(path).resolve()):  # it may be a link to a private file
        if not place.is_relative_to(course.root):
            return True
        name = place.relative_to(course.root).as_posix()
        if place.is_dir() or place.name == "__init__.py":  # as an import looks for a package
            if files.row_for(f"{name}/_").who is files.Who.SECRET:
                return True
        elif files.row_for(name).who in (files.Who.SECRET, files.Who.STAFF, files.Who.NOBODY):
            return True
    return False
