"""Everything but the submission that a result depends on."""

import hashlib
import os
import sys
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from autograder.course import Course, Exercise

# Folders of tests/ that prove the course or the engine, and take no part in grading.
_UNUSED_TESTS = {"alternatives", "engine", "lessons", "mistakes", "mutants", "oracles"}
# Tests and student code run on these.
_LIBRARIES = ("hypothesis", "matplotlib", "msgpack", "msgspec", "numpy", "pytest")


def digest(parts: Iterable[object]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(msgspec.msgpack.encode(part))
    return total.hexdigest()


def course_files(course: Course) -> dict[str, bytes]:
    """The files that grading reads, besides the settings."""
    root = course.root
    tests = [path for path in (root / "tests").glob("*") if path.name not in _UNUSED_TESTS]
    paths = [*tests, *root.glob("conftest.py"), *root.glob("course/*.toml")]
    for folder in (*tests, root / "solutions", root / "course" / "recordings"):
        paths += folder.rglob("*")
    names = {path.relative_to(root).as_posix(): path for path in paths}
    return {
        name: path.read_bytes()
        for name, path in sorted(names.items())
        if "/." not in name and "__pycache__" not in name and path.is_file()
    }


@cache
def tools() -> dict[str, str]:
    """The versions of Python, the libraries and the engine."""
    engine = Path(__file__).parents[1]
    return {
        "Python": ".".join(map(str, sys.version_info[:2])),
        "autograder": digest(path.read_bytes() for path in sorted(engine.rglob("*.py"))),
        **_library_versions(),
    }


def _library_versions() -> dict[str, str]:
    """From the names of their metadata folders, as importlib.metadata is slow to import."""
    names = [name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder)]
    records = [name.lower() for name in names if name.endswith((".dist-info", ".egg-info"))]
    return {
        library: next((name for name in records if name.startswith(f"{library}-")), "unknown")
        for library in _LIBRARIES
    }


def fingerprint(course: Course, exercises: Sequence[Exercise], guards: Collection[str]) -> str:
    settings = replace(course.settings, title="", released=(), assignments={})
    ids = [exercise.id for exercise in exercises]
    return digest([tools(), course_files(course), repr(settings), ids, sorted(guards)])
