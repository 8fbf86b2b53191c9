"""Telling which module a file is for, and choosing among several files for one module."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.course import Module
from autograder.course.files import WORK_FOLDERS
from autograder.intake.codefile import CodeFile
from autograder.source.program import Program

_COPY_SUFFIX = re.compile(r"(\s*\(\d+\)|[-_ ]+(copy|final|v?\d+))+$")


def module_name(path: PurePosixPath, modules: Iterable[str]) -> str | None:
    """Name the module that a file is for, despite capitals, a copy's number or an LMS's prefix."""
    stem = _stem(path)
    if stem.startswith("test_"):
        return None
    for name in sorted((name for name in modules if name.lower() in stem), key=len, reverse=True):
        for form in (stem, _COPY_SUFFIX.sub("", stem)):
            if re.search(rf"(^|[^a-z]){re.escape(name.lower())}$", form):
                return name
    return None


def work_in(candidate: CodeFile, module: Module) -> int:
    """Count the module's exercises that are started in a file."""
    return sum(map(Program({module.name: candidate.source}).started, module.exercises))


def choose(found: list[CodeFile], module: Module) -> tuple[CodeFile, list[CodeFile]]:
    """Return the file to grade, and the others that hold different work."""
    if len(found) == 1:
        return found[0], []
    work = {candidate.source: work_in(candidate, module) for candidate in found}

    def rank(candidate: CodeFile) -> tuple[int, ...]:
        """Rank work in the proper place first; then the most work; then the proper name."""
        path, begun = candidate.path, work[candidate.source]
        in_place = path.parent.name in WORK_FOLDERS
        name = (path.stem != module.name, path.parent.name != "exercises", len(path.parts))
        return begun == 0, not in_place, -begun, *name

    best = min(found, key=rank)
    attempts = [c for c in found if _series(c.path) == _series(best.path)]
    if best.path.parent.name in WORK_FOLDERS and best.path.stem == module.name:
        # A repository's own file gives way only to that of a later copy of the repository.
        attempts = [c for c in attempts if c.path.name == best.path.name]
    latest = max((c for c in attempts if rank(c)[:3] == rank(best)[:3]), key=_version)
    if _code(latest) != _code(best) and _version(latest) > _version(best):
        best = latest
    return best, [c for c in found if work[c.source] and _code(c) != _code(best)]


def _code(candidate: CodeFile) -> str:
    return candidate.source.text.strip()


def _stem(path: PurePosixPath) -> str:
    return path.stem.lower().removesuffix(".py").removesuffix(".ipynb")[-200:]


def _series(path: PurePosixPath) -> list[str]:
    """Return a path without its numbers, which is the same for all attempts at one file."""
    parts = [*(PurePosixPath(part).stem for part in path.parent.parts), _stem(path)]
    return [re.sub(r"[\W\d_]+", "", _COPY_SUFFIX.sub("", part.lower()[-80:])) for part in parts]


def _version(candidate: CodeFile) -> list[list[float]]:
    """Return the numbers in a file's path, by which later attempts sort after earlier ones."""
    numbers = (re.findall(r"\d{1,18}|final", part.lower()) for part in candidate.path.parts)
    return [[float("inf") if n == "final" else int(n) for n in part] for part in numbers]
