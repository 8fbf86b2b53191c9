"""The one key for everything, other than the submission, that a module's result depends on.

Stored cases, stored results and a pull request's comment are reused only under an equal key.
"""

import hashlib
import os
import re
import sys
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

import msgspec

from autograder.course import Course, Exercise, files

# The parts of the engine that take no part in reaching a result.
_OUTER_PARTS = (
    "authoring",
    "classroom",
    "cli",
    "github",
    "gradescope",
    "markup",
    "review",
    "site",
    "study",
)
_MARKING_SETTINGS = ("seed", "examples", "without", "twins", "limits", "libraries")


def digest(parts: Iterable[object]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(msgspec.msgpack.encode(part))
    return total.hexdigest()


@cache
def tools() -> dict[str, str]:
    """The versions of Python, the engine and every installed library."""
    engine = Path(__file__).parents[1]
    parts = [part for part in sorted(engine.iterdir()) if part.name not in _OUTER_PARTS]
    sources = [*engine.glob("*.py"), *(path for part in parts for path in part.rglob("*.py"))]
    # The names of the metadata folders hold the versions. importlib.metadata opens each one,
    # which would take longer than an unchanged regrade does.
    names = [name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder)]
    records = [name.lower() for name in names if name.endswith((".dist-info", ".egg-info"))]
    return {
        **{record.partition("-")[0]: record for record in sorted(records)},
        "Python": ".".join(map(str, sys.version_info[:2])),
        "autograder": digest(path.read_bytes() for path in sorted(sources)),
    }


class Keys:
    """The keys of a course's modules, from its files as they were when first asked for."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._keys: dict[str, str] = {}

    @cached_property
    def files(self) -> files.Files:
        return files.graded_files(self._course.root)

    @cached_property
    def _by_owner(self) -> dict[str, list[str]]:
        """The files of each module, and under "" those that any module may use."""
        modules = self._course.modules
        kinds = [files.SOLUTION, files.CONTRACT, files.SETTINGS, files.RECORDING]
        kinds += [files.VISIBLE, files.HIDDEN, files.PROBES, files.SUPPORT, files.ADVICE]
        owners = {kind.format(module=module): module for module in modules for kind in kinds}
        found: dict[str, list[str]] = {name: [] for name in ["", *modules]}
        for name in self.files:
            found[owners.get(name, "")].append(name)
        return found

    @cache  # noqa: B019 (a process makes only a few of these objects)
    def _imports(self, owner: str) -> set[str]:
        code = b"\n".join(self.files[name] for name in self._by_owner[owner] if name[-3:] == ".py")
        lines = re.findall(rb"\b(?:from +\S+ +)?import +(?:\([^)]*|.*)", code)
        # The engine's strategies, such as `vectors`, may have the names of modules.
        lines = [line for line in lines if not re.match(rb"from +autograder\.[^;]*$", line)]
        words = set(re.findall(r"[^\W_]\w*", b" ".join(lines).decode(errors="replace")))
        return {word.removeprefix("test_") for word in words} & self._course.modules.keys()

    def covered(self, module: str) -> list[str]:
        """The files under a module's key: shared ones, its own, and those of what they import."""
        owners, pending = set(), ["", module]
        while pending:
            owners.add(owner := pending.pop())
            pending += self._imports(owner) - owners
        return sorted(name for owner in owners for name in self._by_owner[owner])

    def names_private_data(self, module: str, but_for: tuple[str, ...] = ()) -> bool:
        """Whether a module's code, outside the given folders, may read a private file."""
        private = [Path(name) for name in self.files if name.startswith(files.PRIVATE_DATA)]
        names = [name for name in self.covered(module) if not name.startswith(but_for)]
        code = [self.files[name] for name in names if name.endswith(".py")]
        words = [path.name for path in private] + ["hidden/data", '/ "data"'] * bool(private)
        # Without its ending, a name counts at the start of a string or a path's part, not in prose.
        words += [before + path.stem for path in private for before in "\"'/}"]
        return any(word.encode() in text for text in code for word in words)

    def of(self, module: str) -> str:
        if module not in self._keys:
            settings = [getattr(self._course.settings, name) for name in _MARKING_SETTINGS]
            contents = {name: self.files[name] for name in self.covered(module)}
            self._keys[module] = digest([tools(), repr(settings), module, contents])
        return self._keys[module]

    def covers(self, module: str, path: str) -> bool:
        """Whether a change to this file or folder, or its appearing, changes the module's key."""
        name = PurePosixPath(Path(os.path.relpath(path, self._course.root)).as_posix())
        if str(name) in self.files:
            return str(name) in self.covered(module)
        return files.row_for(f"{name}/_" if os.path.isdir(path) else str(name)).graded


def fingerprint(course: Course, exercises: Iterable[Exercise], guards: Collection[str]) -> str:
    """The key for a whole result. An exercise may call any released one that comes before it."""
    keys, exercises = Keys(course), list(exercises)
    order = list(course.modules)
    last = max((order.index(exercise.module) for exercise in exercises), default=-1)
    used = {e.module for e in course.select() if order.index(e.module) < last}
    used |= {exercise.module for exercise in exercises}
    modules = [keys.of(module) for module in order if module in used]
    return digest([modules, [exercise.id for exercise in exercises], sorted(guards)])
