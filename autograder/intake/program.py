"""What each top-level name of a submission is bound to, read from its source."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from autograder.course import Exercise
from autograder.intake.blocks import Problem, split
from autograder.intake.imports import own_name
from autograder.intake.submission import Source

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Imported:
    """A dotted path into a library, or (if `own`) into the submission."""

    path: tuple[str, ...]
    own: bool

    def then(self, *names: str) -> "Imported":
        return Imported(self.path + names, self.own)


@dataclass
class Names:
    bound: dict[str, list[ast.stmt | Imported]] = field(default_factory=dict)
    starred: list[Imported] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class Program:
    def __init__(self, sources: dict[str, Source], course_modules: Iterable[str] = ()) -> None:
        self.sources = sources
        self.known = {*sources, *course_modules}
        self._names: dict[str, Names] = {}

    def names(self, module: str) -> Names:
        if module not in self._names:
            self._names[module] = names = Names()
            if module in self.sources:
                blocks = split(self.sources[module].text, self.sources[module].cells)
                names.problems = blocks.problems
                for statement in blocks.statements:
                    self._bind(module, statement, names, certain=True)
        return self._names[module]

    def imported(
        self, module: str, statement: ast.Import | ast.ImportFrom
    ) -> Iterator[tuple[str, Imported]]:
        """The names that an import statement binds."""

        def locate(name: str, level: int = 0) -> Imported:
            own = own_name(name, level, module, self.known)
            path = name if own is None else own
            return Imported(tuple(path.split(".")) if path else (), own is not None)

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
        """The submission's other files that a module imports, anywhere in it."""
        source = self.sources[module]
        return {
            target.path[0]
            for statement in split(source.text, source.cells).statements
            for node in ast.walk(statement)
            if isinstance(node, ast.Import | ast.ImportFrom)
            for _, target in self.imported(module, node)
            if target.own and target.path
        }

    def _bind(self, module: str, statement: ast.stmt, names: Names, certain: bool) -> None:
        def bind(name: str, target: ast.stmt | Imported, replaces: bool = certain) -> None:
            if replaces:
                names.bound[name] = []
            names.bound.setdefault(name, []).append(target)

        match statement:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                bind(statement.name, statement)
            case ast.Import() | ast.ImportFrom():
                for name, target in self.imported(module, statement):
                    if name == "*":
                        names.starred.append(target)
                    else:
                        bind(name, target)
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
                targets = statement.targets if isinstance(statement, ast.Assign) else None
                for place in targets or [statement.target]:  # type: ignore[union-attr]
                    for node in ast.walk(place):
                        if isinstance(node, ast.Name) and not _is_trial(statement, node, names):
                            bind(node.id, statement, certain and node is place and bool(targets))
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
                pass
            case ast.If() | ast.Try() | ast.With() | ast.For():
                handlers = getattr(statement, "handlers", [])
                for part in [statement, *handlers]:
                    for inner in ast.iter_child_nodes(part):
                        if isinstance(inner, ast.stmt):
                            self._bind(module, inner, names, certain=False)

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


def _is_trial(statement: ast.stmt, target: ast.Name, names: Names) -> bool:
    """`mean = mean(data)` tries a function out, and the loader keeps the function."""
    value = getattr(statement, "value", None)
    return (
        isinstance(target.ctx, ast.Store)
        and not isinstance(value, ast.Name | ast.Attribute | ast.Lambda)
        and any(
            isinstance(earlier, Definition) and not is_stub(earlier)
            for earlier in names.bound.get(target.id, [])
        )
    )


def is_stub(node: ast.stmt | Imported, members: tuple[str, ...] = ()) -> bool:
    if isinstance(node, ast.ClassDef):
        methods = {n.name: n for n in node.body if isinstance(n, ast.FunctionDef)}
        if not members:
            return bool(methods) and all(
                is_stub(method) for name, method in methods.items() if name != "__init__"
            )
        return all(name in methods and is_stub(methods[name]) for name in members)
    return isinstance(node, ast.FunctionDef) and all(map(_is_filler, node.body))


def _is_filler(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False
