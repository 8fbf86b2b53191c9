"""The one key for everything, other than the submission, that a module's result depends on.

Stored cases, stored results and a pull request's comment are reused only under an equal key.
"""

import ast
import hashlib
import os
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

import msgspec

from autograder.course import Course, Exercise, files, store
from autograder.source.imports import imports_in

# The parts of the engine that take no part in reaching a result.
_OUTER_PARTS = (
    "authoring",
    "canvas",
    "classroom",
    "cli",
    "github",
    "gradescope",
    "markup",
    "review",
    "site",
    "study",
)
MARKING_SETTINGS = ("format", "seed", "examples", "without", "twins", "limits", "libraries")


def digest(parts: Iterable[object]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(msgspec.msgpack.encode(part))
    return total.hexdigest()


@cache
def tools() -> dict[str, str]:
    """Return the versions of Python, the engine and every installed library."""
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
        self._imports = cache(self._find_imports)

    @cached_property
    def files(self) -> files.Files:
        return files.graded_files(self._course.root)

    @cached_property
    def _by_owner(self) -> dict[str, list[str]]:
        """The files of each module, and under "" those that any module may use."""
        modules = self._course.modules
        kinds = [files.SOLUTION, files.CONTRACT, files.SETTINGS, files.RECORDING, files.SUBJECTS]
        kinds += [files.VISIBLE, files.HIDDEN, files.PROBES, files.SUPPORT, files.ADVICE]
        kinds += [files.CELLS, files.HIDDEN_CELLS, files.BLANK]
        owners = {kind.format(module=module): module for module in modules for kind in kinds}
        found: dict[str, list[str]] = {name: [] for name in ["", *modules]}
        # The notebooks of one assignment share its folder.
        folders = {m.name: f"solutions/{m.notebook.partition('/')[0]}/" for m in modules.values()}
        for name in self.files:
            sharing = [module for module in modules if name.startswith(folders[module])]
            for owner in sharing or [owners.get(name, "")]:
                found[owner].append(name)
        return found

    def _find_imports(self, owner: str) -> set[str]:
        """Find the parts of the names that some code of this owner's imports."""
        texts = [self.files[name] for name in self._by_owner[owner] if name.endswith(".py")]
        # Parsing every suite takes longer than an unchanged regrade does.
        path, key = self._course.state / "imports" / f"_{owner}", digest([tools(), texts])
        if (names := store.load(path, key, list[str])) is None:
            store.save(path, key, names := _imported_names(texts))
        return {name.removeprefix("test_") for name in names}

    def _owners(self, module: str) -> set[str]:
        owners, pending = set(), ["", module]
        while pending:
            owners.add(owner := pending.pop())
            pending += (self._imports(owner) & self._course.modules.keys()) - owners
        return owners

    def imports(self, module: str) -> set[str]:
        """Find the parts of every name that the code under a module's key imports."""
        return set[str]().union(*map(self._imports, self._owners(module)))

    def covered(self, module: str) -> list[str]:
        """List the files under a module's key: shared ones, its own, and those that they import."""
        return sorted(name for owner in self._owners(module) for name in self._by_owner[owner])

    def of(self, module: str) -> str:
        if module not in self._keys:
            settings = [getattr(self._course.settings, name) for name in MARKING_SETTINGS]
            contents = {name: self.files[name] for name in self.covered(module)}
            self._keys[module] = digest([tools(), repr(settings), module, contents])
        return self._keys[module]

    def of_result(
        self,
        exercises: Iterable[Exercise],
        guards: Collection[str],
        called: Collection[str] | None = None,
    ) -> str:
        """Give the key for the marks of some exercises, whose answers may call these modules.

        By default those are all the released modules that come before them.
        """
        order, released, exercises = list(self._course.modules), self._course.select(), [*exercises]
        if called is None:
            last = max((order.index(exercise.module) for exercise in exercises), default=-1)
            called = {e.module for e in released if order.index(e.module) < last}
        modules = [m for m in order if m in called or any(e.module == m for e in exercises)]
        # The reference answers only for an exercise that is released.
        answered = [exercise.id for exercise in released if exercise.module in modules]
        asked = [exercise.id for exercise in exercises]
        return digest([*map(self.of, modules), asked, answered, sorted(guards)])

    def covers(self, module: str, path: str) -> bool:
        """Whether a change to this file or folder, or its appearing, changes the module's key."""
        name = PurePosixPath(Path(os.path.relpath(path, self._course.root)).as_posix())
        if str(name) in self.files:
            return str(name) in self.covered(module)
        return files.row_for(f"{name}/_" if os.path.isdir(path) else str(name)).graded


def _imported_names(texts: list[bytes]) -> list[str]:
    statements: list[ast.stmt] = []
    for text in texts:
        with suppress(SyntaxError, ValueError):  # which is reported when the file is used
            statements += ast.parse(text).body
    paths = [found.path.split(".") for found in imports_in(statements)]
    # The engine's strategies, such as `vectors`, may have the names of modules.
    return sorted({name for path in paths if path[0] != "autograder" for name in path})
