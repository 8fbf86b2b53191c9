"""What each top-level name of a submission is bound to, read from its source."""

import ast
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Protocol

from autograder.source.blocks import Problem, split_once
from autograder.source.definitions import (
    Definition,
    is_filler,
    is_stub,
    registered_with,
    with_protected,
)
from autograder.source.imports import imported_files, imports_of, own_name
from autograder.source.references import references_in, root_of
from autograder.source.source import Source

_MOST_KEPT = 10
# Stands for all of a module's code, where the name of a definition is wanted.
WHOLE_FILE = "*"


class ExerciseLike(Protocol):
    """The fields of a course's `Exercise` that are needed to find its code."""

    @property
    def module(self) -> str: ...
    @property
    def definition(self) -> str: ...
    @property
    def members(self) -> tuple[str, ...]: ...
    @property
    def starter(self) -> tuple[tuple[str, str], ...]: ...


@dataclass(frozen=True)
class ImportedName:
    """A dotted path into a library, or (if `own`) into the submission."""

    path: tuple[str, ...]
    own: bool
    line: int

    def then(self, *names: str) -> "ImportedName":
        return ImportedName(self.path + names, self.own, self.line)


@dataclass
class Names:
    """One module's top-level names, each with the statements and imports that may define it."""

    bound: dict[str, list[ast.stmt | ImportedName]] = field(default_factory=dict)
    starred: list[ImportedName] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    statements: list[ast.stmt] = field(default_factory=list)
    # For each name, the other names that `other = name` has given its present value.
    aliases: dict[str, list[tuple[str, ast.stmt]]] = field(default_factory=dict)
    _fingerprints: dict[str, str] = field(default_factory=dict)

    @cached_property
    def mentions(self) -> dict[str, list[ast.stmt]]:
        """For each name, the top-level statements that hold it."""
        found = defaultdict(list)
        for statement in self.statements:
            uses = references_in(statement)
            variables = () if isinstance(statement, Definition) else uses.binds
            for name in {*uses.reads, *uses.changes, *variables}:
                found[name].append(statement)
        return found

    def bindings(self, name: str) -> list[ast.stmt | ImportedName]:
        if name == WHOLE_FILE:
            named: list[ast.stmt | ImportedName]
            named = [s for s in self.statements if isinstance(s, Definition | ast.Assign)]
            # A script may define nothing, and only read and print.
            return named or [s for s in self.statements if _does_work(s)]
        return self.bound.get(name, [])

    def code_of(self, part: str) -> list[ast.stmt | ImportedName]:
        """The code that gives a name, or a "Class.method", its value."""
        name, _, member = part.partition(".")
        found = self.bindings(name)
        if member:
            inner = (m for b in found for m in (b.body if isinstance(b, ast.ClassDef) else [b]))
            return [m for m in inner if getattr(m, "name", member) == member]
        if any(isinstance(binding, Definition | ImportedName) for binding in found):
            return found
        changers = [s for s in self.mentions.get(name, []) if name in references_in(s).changes]
        return found + [statement for statement in changers if statement not in found]

    def fingerprint(self, part: str) -> str:
        if part not in self._fingerprints:
            self._fingerprints[part] = fingerprint(self.code_of(part))
        return self._fingerprints[part]

    def bind(self, name: str, target: ast.stmt | ImportedName, replaces: bool) -> None:
        earlier = self.bound.setdefault(name, [])
        if replaces:
            for alias, assignment in self.aliases.pop(name, []):
                if earlier and self.bound[alias] == [assignment]:
                    self.bound[alias] = earlier[-_MOST_KEPT:]
            earlier = self.bound[name] = []
        earlier.append(target)
        match target:
            case ast.Assign(value=ast.Name(id=original)):
                self.aliases.setdefault(original, []).append((name, target))


class Program:
    """A submission's modules, each parsed when it is first asked about."""

    def __init__(self, sources: dict[str, Source], course_modules: Iterable[str] = ()) -> None:
        self.sources = sources
        self.known = frozenset({*sources, *course_modules})
        self._names: dict[str, Names] = {}

    def names(self, module: str) -> Names:
        if module not in self._names:
            source = self.sources.get(module, Source("", ""))
            self._names[module] = read_names(module, source.text, tuple(source.cells), self.known)
        return self._names[module]

    def imported(
        self, module: str, statement: ast.Import | ast.ImportFrom
    ) -> Iterator[tuple[str, ImportedName]]:
        """The names that an import statement binds."""

        def locate(name: str, level: int = 0) -> ImportedName:
            own = own_name(name, level, module, self.known)
            path = name if own is None else own
            return ImportedName(
                tuple(path.split(".")) if path else (), own is not None, statement.lineno
            )

        for found, alias in zip(imports_of(statement), statement.names):
            # `import a.b` binds `a`, and `import a.b as c` binds `a.b`.
            target = locate(
                found.origin if found.member or alias.asname else found.name, found.level
            )
            yield found.name, target if found.member in ("", "*") else target.then(found.member)

    def own_imports(self, module: str) -> set[str]:
        """The names of the submission's other files that a module imports, anywhere in it."""
        return imported_files(self.sources[module].imports, self.known) - {module}

    def bind(self, module: str, block: ast.stmt, names: Names, protected: Set[str]) -> None:
        """Add to a module's names those that a top-level block binds."""

        def bind(name: str, target: ast.stmt | ImportedName, replaces: bool) -> None:
            if name not in protected:
                names.bind(name, target, replaces)

        pending: list[ast.AST] = [block]
        while pending:
            # What is inside an `if` or a `try` may or may not have run.
            certain = (statement := pending.pop()) is block
            for name in registered_with(statement):
                if isinstance(statement, ast.stmt) and name in names.bound:
                    names.bound[name].insert(0, statement)
            match statement:
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    bind(statement.name, statement, certain)
                case ast.Import() | ast.ImportFrom():
                    for name, target in self.imported(module, statement):
                        if name == "*":
                            names.starred.append(target)
                        else:
                            bind(name, target, certain)
                case ast.Assign() | ast.AnnAssign():
                    for place in _places(statement):
                        name = getattr(root_of(place), "id", "")
                        if isinstance(place, ast.Name):  # `f = cache(f)` still runs the old `f`
                            is_kept = name in names.bound and name in references_in(statement).reads
                            bind(name, statement, certain and not is_kept)
                        # `Value.exp = helper` adds to Value, but `np.pi = 3` adds nothing to np.
                        elif name in names.bound and isinstance(names.bound[name][-1], ast.stmt):
                            names.bound[name].append(statement)
                case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
                    pending += reversed(statement.orelse)  # a graded module is never "__main__"
                case ast.If() | ast.Try() | ast.ExceptHandler() | ast.With() | ast.For():
                    pending += reversed(list(ast.iter_child_nodes(statement)))

    def definition(self, exercise: ExerciseLike) -> Definition | None:
        bindings = self.names(exercise.module).bound.get(exercise.definition, [])
        return next((b for b in reversed(bindings) if isinstance(b, Definition)), None)

    def line(self, exercise: ExerciseLike) -> int | None:
        """Where the exercise's code starts."""
        found = self.definition(exercise)
        if found is None:
            return None
        members = (n for n in found.body if getattr(n, "name", None) in exercise.members)
        return next(members, found).lineno

    def defines(self, exercise: ExerciseLike) -> bool:
        names = self.names(exercise.module)
        return bool(names.bindings(exercise.definition)) or any(star.own for star in names.starred)

    def started(self, exercise: ExerciseLike) -> bool:
        """Whether there is anything for this exercise but a stub, or its untouched starter code."""
        if (source := self.sources.get(exercise.module)) and source.notebook:
            return exercise.definition in source.begun
        names = self.names(exercise.module)
        if not (bindings := names.bindings(exercise.definition)):
            return self.defines(exercise)
        if all(is_stub(binding, exercise.members) for binding in bindings):
            return False
        changed = (names.fingerprint(part) != given for part, given in exercise.starter)
        return not exercise.starter or any(changed)


def _does_work(statement: ast.stmt) -> bool:
    return not (is_filler(statement) or isinstance(statement, ast.Import | ast.ImportFrom))


@lru_cache(maxsize=48)  # choosing a file, searching it and testing it each ask for its names
def read_names(module: str, text: str, cells: tuple[int, ...], known: frozenset[str]) -> Names:
    blocks = split_once(text, cells)
    names = Names(problems=blocks.problems, statements=blocks.statements)
    program = Program({}, known)
    for statement, protected in with_protected(blocks.statements):
        program.bind(module, statement, names, protected)
    return names


def is_untouched(definition: ast.stmt, exercise: ExerciseLike) -> bool:
    """Whether one definition of an exercise is its stub, or its starter code."""
    if is_stub(definition, exercise.members):
        return True
    alone = Names({exercise.definition: [definition]})
    own = [(p, given) for p, given in exercise.starter if p.partition(".")[0] in alone.bound]
    return bool(own) and all(alone.fingerprint(part) == given for part, given in own)


def fingerprint(code: Iterable[ast.stmt | ImportedName]) -> str:
    """Make a digest of some code, in which its layout, comments and docstrings play no part."""
    total = hashlib.sha256()
    for piece in code:
        pending: list[object] = [piece.path if isinstance(piece, ImportedName) else piece]
        while pending:  # `ast.dump` is recursive, and a student's code may be deep
            match pending.pop():
                case ast.Expr(value=ast.Constant()):
                    pass
                case ast.AST() as node:
                    pending += [*(value for _, value in ast.iter_fields(node)), type(node).__name__]
                case list(items):
                    pending += ["]", *items, "["]
                case value:
                    total.update(ascii(hex(value) if type(value) is int else value).encode())
    return total.hexdigest()[:16]


def _places(assignment: ast.Assign | ast.AnnAssign) -> list[ast.expr]:
    targets = assignment.targets if isinstance(assignment, ast.Assign) else [assignment.target]
    return [place for target in targets for place in getattr(target, "elts", [target])]
