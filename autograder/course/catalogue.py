"""A course's modules and exercises, and where their files are."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from autograder.course import files
from autograder.course.contract import Contract, read_contract
from autograder.course.modules import Exercise, Module, read_module
from autograder.course.settings import Limits, Settings, read_settings
from autograder.errors import InputError

PUBLIC_SEED = "public"


@dataclass(frozen=True)
class Course:
    """A course's folder and settings. Its modules are read when they are first needed."""

    root: Path
    settings: Settings

    @classmethod
    def find(cls, folder: Path | None = None) -> "Course":
        """Open the course in `folder`, or else the nearest one at or above the working folder."""
        start = (folder or Path.cwd()).resolve()
        for root in [start] if folder else [start, *start.parents]:
            if (settings := read_settings(root)) is not None:
                return cls(root, settings)
        raise InputError(
            f"No course in {start}: a course has [tool.autograder] in its pyproject.toml. "
            "Run this inside one, name one with --course DIR, or make one with `autograder init`."
        )

    @cached_property
    def modules(self) -> dict[str, Module]:
        """The modules in course order. Each has a solution, settings, or both."""
        paths = [*self.root.glob("course/*.toml"), *self.root.glob("solutions/[!_.]*.py")]
        names = sorted({path.stem for path in paths})
        found = [module for name in names if (module := read_module(self.root, name))]
        return {module.name: module for module in sorted(found, key=lambda m: m.order)}

    @cached_property
    def contracts(self) -> dict[str, Contract]:
        return {name: read_contract(self.root, name, m.beside) for name, m in self.modules.items()}

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {e.id: e for module in self.modules.values() for e in module.exercises}

    @cached_property
    def has_solutions(self) -> bool:
        """False in a student's copy."""
        return (self.root / "solutions").is_dir()

    def select(self, targets: Iterable[str] = ()) -> list[Exercise]:
        """List the exercises that the targets name, or else the released ones, in course order."""
        wanted = {e.id for t in list(targets) or self.settings.released for e in self._named(t)}
        return [e for e in self.exercises.values() if e.id in wanted or not wanted]

    def _named(self, target: str) -> list[Exercise]:
        target = Path(target).stem if target.endswith(".py") else target
        if target in self.modules:
            return list(self.modules[target].exercises)
        found = [
            e
            for e in self.exercises.values()
            if target in (e.id, e.name, e.definition, f"{e.module}.{e.definition}")
        ]
        if found:
            return found
        names = {e.name: e.id for e in self.exercises.values()}
        names |= {name: name for name in [*self.modules, *self.exercises]}
        near = difflib.get_close_matches(target, names, n=1)
        advice = f"Did you mean {names[near[0]]}?" if near else f"Try: {', '.join(self.modules)}."
        raise InputError(f"There is no module or exercise named {target!r}. {advice}")

    def limits(self, module: str) -> Limits:
        """Return the course's limits, with those that a module sets for itself."""
        return replace(self.settings.limits, **self.modules[module].limits)

    def seed(self, hidden: bool) -> str:
        return f"hidden {self.settings.seed}" if hidden else PUBLIC_SEED

    def path(self, kind: str, module: str) -> Path:
        """Return the path of a module's file. `kind` is one of the paths in `course.files`."""
        return self.root / kind.format(module=module)

    def solution(self, module: str) -> Path:
        return self.path(files.SOLUTION, module)

    def stub(self, module: str) -> Path:
        return self.path(files.STUB, module)

    def suite(self, module: str, hidden: bool) -> Path:
        return self.path(files.HIDDEN if hidden else files.VISIBLE, module)

    def mistakes(self, module: str) -> Path:
        return self.path(files.MISTAKES, module)

    def probes(self, module: str) -> Path:
        return self.path(files.PROBES, module)

    def recording(self, module: str) -> Path:
        return self.path(files.RECORDING, module)

    def lesson(self, module: str) -> Path:
        return self.path(files.LESSON, module)

    def picture(self, module: str) -> Path:
        return self.path(files.PICTURE, module)

    @property
    def state(self) -> Path:
        """The folder of untracked working data: drawn cases, results, and the hints seen."""
        return self.root / ".autograder"
