"""A module and its exercises: derived from its solution, with its optional settings added."""

import ast
import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from autograder.course import files
from autograder.course.contract import parts_of, read_contract, read_text
from autograder.course.inputs import has_inputs
from autograder.course.settings import Limits, Positive, convert, read_toml
from autograder.course.stubs import parse
from autograder.source.program import WHOLE_FILE
from autograder.source.without import check_bans

SideRule = Literal["arguments", "rng"]
# The note beside a score that leaves a question out.
BY_HAND = "{} is marked by hand, out of {:g}. No test covers it."
# Modules without an `order` come after those that have one, by name.
LAST = 1e6
# The one exercise of a module that runs its tests beside the code, and names no exercise.
WHOLE = "all"


class Exercise(Struct, frozen=True, forbid_unknown_fields=True):
    """One thing that a student writes, with its points and rules."""

    module: str
    name: str
    points: Annotated[float, Meta(ge=0, lt=1e9)] = 1.0
    without: tuple[str, ...] = ()
    # From its module, and no setting.
    module_without: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    side_rules: tuple[SideRule, ...] = ()
    # With "tests", each test earns its own weight, all or nothing, as in nbgrader.
    marking: Literal["proportion", "tests"] = "proportion"
    # Declares that an answer which does no work is meant to pass.
    allow_trivial: bool = False
    # In a module whose tests run beside the code: patterns for the names of this exercise's.
    tests: tuple[str, ...] = ()
    # From the stub, and no setting: each part of its starter code, with that part's fingerprint.
    starter: tuple[tuple[str, str], ...] = ()
    # Likewise: whether it stands for the whole file, as the stub defines nothing of its name.
    is_whole: bool = False

    def __post_init__(self) -> None:
        check_bans([*self.without, *self.module_without])

    @property
    def id(self) -> str:
        return f"{self.module}.{self.name}"

    @property
    def definition(self) -> str:
        """The function, class or variable that the student writes."""
        return WHOLE_FILE if self.is_whole else self.name.partition(".")[0]

    @property
    def parts(self) -> list[str]:
        return parts_of(self.definition, self.members)

    @property
    def cell(self) -> str:
        """The name of the exercise's graded cell in a notebook."""
        return "check_" + self.name.replace(".", "_")


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    """Something that is marked by hand. `code` names the definitions that the marker reads."""

    points: Positive
    prompt: str
    code: tuple[str, ...] = ()


class Module(Struct, frozen=True, forbid_unknown_fields=True):
    """One file of exercises, with its settings."""

    name: str
    title: str
    exercises: tuple[Exercise, ...]
    order: float = LAST
    # For the syllabus. A route is the modules that name it, and all that they need.
    covers: str = ""
    needs: tuple[str, ...] = ()
    routes: tuple[str, ...] = ()
    # Bans for all of its exercises, such as whole libraries.
    without: tuple[str, ...] = ()
    side_rules: tuple[SideRule, ...] = ()
    questions: dict[str, Question] = {}
    # Whether its tests run unchanged in the worker, with the student's code.
    beside: bool = False
    # The imported notebook that is its source, inside solutions/.
    notebook: str = ""
    # Those of the course's limits that it sets otherwise.
    limits: dict[str, float] = {}

    def __post_init__(self) -> None:
        if both := self.questions.keys() & {exercise.name for exercise in self.exercises}:
            raise ValueError(f"{min(both)} is both an exercise and a question")
        if self.questions and not self.exercises:
            raise ValueError("A question needs a module that has at least one exercise")

    def by_hand(self, chosen: Collection[Exercise]) -> dict[str, Question]:
        """Return the questions that go with the chosen exercises: all, if the whole module is."""
        return self.questions if all(e in chosen for e in self.exercises) else {}


def names_question(question: str, title: str) -> bool:
    """Whether a file's name or a heading, such as "Why median (1)", names a question."""
    words = "[-_ ]".join(map(re.escape, question.split("_")))
    return bool(re.search(rf"(?<![a-z]){words}(?![a-z0-9])", title, re.IGNORECASE))


def read_module(root: Path, name: str) -> Module | None:
    """Read a module. A file in solutions/ that asks for nothing is no module."""
    path = root / files.SETTINGS.format(module=name)
    table = read_toml(path) if path.is_file() else {}
    listed = convert(table.get("exercises", {}), dict[str, dict[str, Any]], path)
    convert(table.get("limits", {}), Limits, path)
    beside = convert(table.get("beside", False), bool, path)
    contract = read_contract(root, name, beside)
    by_hand = convert(table.get("questions", {}), dict[str, Any], path)
    entries = _with_derived(root, name, listed, [b for b in contract.blanks if b not in by_hand])
    if not entries and not path.is_file():
        return None
    if beside and not entries:
        entries = {WHOLE: {}}
    for key, entry in entries.items():
        entry["is_whole"] = beside and not (table.get("notebook") or contract.has(key))
    shared = {"side_rules": table.get("side_rules", ()), "module_without": table.get("without", ())}
    settings = [shared | entry | {"module": name, "name": key} for key, entry in entries.items()]
    exercises = [convert(entry, Exercise, path) for entry in settings]
    asked = {part for exercise in exercises for part in exercise.parts}
    for entry, given in zip(settings, exercises):
        stated = contract.bans(given.definition, given.members)
        entry["without"] = list(dict.fromkeys([*given.without, *stated]))
        entry["starter"] = contract.starter(given.definition, given.members, asked)
    title = contract.docstring.partition("\n")[0].rstrip(".") or name
    return convert({"title": title, **table, "name": name, "exercises": settings}, Module, path)


def _with_derived(
    root: Path, module: str, listed: dict[str, dict[str, Any]], blanks: list[str]
) -> dict[str, dict[str, Any]]:
    """Add each blank that is tested to the listed exercises, at its place in the file."""
    definitions = {name.partition(".")[0] for name in listed}
    derived = [name for name in blanks if name not in definitions and not name.startswith("_")]
    if derived and listed:
        variables = read_contract(root, module).variables
        derived = [n for n in derived if n in variables or _is_tested(root, module, n)]
    if not derived:
        return listed
    places = {name: place for place, name in enumerate(blanks)}
    names = sorted([*listed, *derived], key=lambda n: places.get(n.partition(".")[0], len(places)))
    return {name: listed.get(name, {}) for name in names}


def _is_tested(root: Path, module: str, name: str) -> bool:
    """Whether it has `@inputs`, or the code of the hidden suite names it. A comment does not."""
    solution, suite = (
        parse(read_text(root, kind, module), kind.format(module=module))
        for kind in (files.SOLUTION, files.HIDDEN)
    )
    for node in ast.walk(suite):
        if name in (getattr(node, field, None) for field in ("id", "attr", "name", "value")):
            return True
    return any(has_inputs(node) for node in solution.body if getattr(node, "name", "") == name)
