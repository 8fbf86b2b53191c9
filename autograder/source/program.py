"""What each top-level name of a submission is bound to, read from its source."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from functools import cached_property

from autograder.course import Exercise, Module
from autograder.source.blocks import Problem, split_once
from autograder.source.definitions import is_stub, with_protected
from autograder.source.imports import imported_files, own_name
from autograder.source.source import Source

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_MOST_KEPT = 10


@dataclass(frozen=True)
class Imported:
    """A dotted path into a library, or (if `own`) into the submission."""

    path: tuple[str, ...]
    own: bool
    line: int

    def then(self, *names: str) -> "Imported":
        return Imported(self.path + names, self.own, self.line)


@dataclass
class Names:
    """One module's top-level names, each with the statements and imports that may define it."""

    bound: dict[str, list[ast.stmt | Imported]] = field(default_factory=dict)
    starred: list[Imported] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    statements: list[ast.stmt] = field(default_factory=list)
    # For each name, the other names that `other = name` has given its present value.
    aliases: dict[str, list[tuple[str, ast.stmt]]] = field(default_factory=dict)

    @cached_property
    def mentions(self) -> dict[str, list[ast.stmt]]:
        """For each name, the top-level statements that hold it."""
        found = defaultdict(list)
        for statement in self.statements:
            for name in {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}:
                found[name].append(statement)
        return found

    def bind(self, name: str, target: ast.stmt | Imported, replaces: bool) -> None:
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
        self.known = {*sources, *course_modules}
        self._names: dict[str, Names] = {}

    def names(self, module: str) -> Names:
        if module not in self._names:
            self._names[module] = names = Names()
            if module in self.sources:
                blocks = split_once(self.sources[module].text, tuple(self.sources[module].cells))
                names.problems, names.statements = blocks.problems, blocks.statements
                for statement, protected in with_protected(blocks.statements):
                    self._bind(module, statement, names, protected)
        return self._names[module]

    def imported(
        self, module: str, statement: ast.Import | ast.ImportFrom
    ) -> Iterator[tuple[str, Imported]]:
        """The names that an import statement binds."""

        def locate(name: str, level: int = 0) -> Imported:
            own = own_name(name, level, module, self.known)
            path = name if own is None else own
            return Imported(
                tuple(path.split(".")) if path else (), own is not None, statement.lineno
            )

        for alias in statement.names:
            if isinstance(statement, ast.ImportFrom):
                origin = locate(statement.module or "", statement.level)
                target = origin if alias.name == "*" else origin.then(alias.name)
                yield alias.asname or alias.name, target
            elif alias.asname:
                yield alias.asname, locate(alias.name)
            else:
                top = alias.name.partition(".")[0]
                yield top, locate(top)

    def own_imports(self, module: str) -> set[str]:
        """The names of the submission's other files that a module imports, anywhere in it."""
        return imported_files(self.sources[module].text, self.known) - {module}

    def _bind(self, module: str, block: ast.stmt, names: Names, protected: Set[str]) -> None:
        def bind(name: str, target: ast.stmt | Imported, replaces: bool) -> None:
            if name not in protected:
                names.bind(name, target, replaces)

        pending: list[ast.AST] = [block]
        while pending:
            # What is inside an `if` or a `try` may or may not have run.
            certain = (statement := pending.pop()) is block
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
                    read = _names_read(statement)
                    for place in _places(statement):
                        if isinstance(place, ast.Name):  # `f = cache(f)` still runs the old `f`
                            bind(place.id, statement, certain and place.id not in read)
                        # `Value.exp = helper` adds to Value, but `np.pi = 3` adds nothing to np.
                        elif (bound := names.bound.get(_root(place))) and not isinstance(
                            bound[-1], Imported
                        ):
                            bound.append(statement)
                case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
                    pass
                case ast.If() | ast.Try() | ast.ExceptHandler() | ast.With() | ast.For():
                    pending += reversed(list(ast.iter_child_nodes(statement)))

    def definition(self, exercise: Exercise) -> Definition | None:
        bindings = self.names(exercise.module).bound.get(exercise.definition, [])
        return next((b for b in reversed(bindings) if isinstance(b, Definition)), None)

    def line(self, exercise: Exercise) -> int | None:
        """Where the exercise's code starts."""
        found = self.definition(exercise)
        if found is None:
            return None
        members = (n for n in found.body if getattr(n, "name", None) in exercise.members)
        return next(members, found).lineno

    def defines(self, exercise: Exercise) -> bool:
        names = self.names(exercise.module)
        return exercise.definition in names.bound or any(star.own for star in names.starred)

    def started(self, exercise: Exercise) -> bool:
        """Whether there is anything for this exercise but a stub."""
        bindings = self.names(exercise.module).bound.get(exercise.definition)
        if not bindings:
            return self.defines(exercise)
        return not all(is_stub(binding, exercise.members) for binding in bindings)


def not_blank(stub: str, module: Module) -> list[str]:
    """Return a complaint for each exercise that a module's stub lacks, or gives away."""
    program = Program({module.name: Source("", stub)})
    return [
        f"The stub of {exercise.id} would not be blank. In solutions/{module.name}.py, define it "
        "with its whole body between ### BEGIN SOLUTION and ### END SOLUTION."
        for exercise in module.exercises
        if program.started(exercise) or not program.defines(exercise)
    ]


def _places(assignment: ast.Assign | ast.AnnAssign) -> list[ast.expr]:
    targets = assignment.targets if isinstance(assignment, ast.Assign) else [assignment.target]
    return [place for target in targets for place in getattr(target, "elts", [target])]


def _names_read(statement: ast.stmt) -> set[str]:
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _root(place: ast.expr) -> str:
    while isinstance(place, ast.Attribute | ast.Subscript):
        place = place.value
    return place.id if isinstance(place, ast.Name) else ""
