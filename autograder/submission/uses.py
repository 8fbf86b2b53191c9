"""Everything that one exercise's code refers to, following aliases and helpers."""

import ast
import builtins
import importlib
import sys
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from typing import Literal, NamedTuple

from autograder.course import Exercise
from autograder.submission.imports import LIBRARIES
from autograder.submission.program import Definition, Imported, Program

# Safe to import here, to see what `from ... import *` takes from them.
_KNOWN_LIBRARIES = ("math", "random", "statistics", "numpy", "numpy.linalg", "numpy.random")


class Use(NamedTuple):
    """A library name such as numpy.linalg.norm, an attribute of some value, or an operator."""

    kind: Literal["library", "attribute", "operator"]
    path: tuple[str, ...]
    module: str
    line: int


@dataclass
class Reach:
    uses: list[Use] = field(default_factory=list)
    # The submission's own (module, name) pairs, and the files that it needs but lacks.
    definitions: set[tuple[str, str]] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)
    # Methods and fields that the student defined, whose names are therefore theirs.
    own_attributes: set[str] = field(default_factory=set)


def reach(program: Program, exercise: Exercise, other_members: Collection[str] = ()) -> Reach:
    walker = _Walker(program, other_members)
    walker.follow(exercise.module, exercise.definition, (), line=0)
    while walker.pending:
        walker.scan(*walker.pending.pop())
    return walker.found


def _exports(library: str) -> Collection[str]:
    module = importlib.import_module(library)
    return getattr(module, "__all__", None) or dir(module)


@cache
def _is_installed(name: str) -> bool:
    return name in LIBRARIES or name in sys.modules or find_spec(name) is not None


def _chain(node: ast.AST) -> tuple[ast.AST, tuple[str, ...]]:
    """Split `a.b.c`, or `getattr(a.b, "c")`, into `a` and ("b", "c")."""
    names: list[str] = []
    while True:
        match node:
            case ast.Attribute(value=node, attr=name):
                names.append(name)
            case ast.Call(func=ast.Name(id="getattr"), args=[inner, ast.Constant(str(name))]):
                names.append(name)
                node = inner
            case _:
                return node, tuple(reversed(names))


class _Walker:
    def __init__(self, program: Program, other_members: Collection[str]) -> None:
        self.program = program
        self.other_members = other_members
        self.found = Reach()
        self.pending: list[tuple[str, ast.stmt]] = []
        self._scanned: set[int] = set()
        self._followed: set[tuple[str, str, tuple[str, ...]]] = set()

    def follow(self, module: str, name: str, rest: tuple[str, ...], line: int) -> None:
        """Follow the global `name` of `module`, used as `name.rest`."""
        if (module, name, rest) in self._followed or len(rest) > 20:
            return
        self._followed.add((module, name, rest))
        names = self.program.names(module)
        if name not in names.bound:
            for star in self._providers(names.starred, name):
                self._enter(module, star.then(name, *rest), line)
            return
        self.found.definitions.add((module, name))
        for binding in names.bound[name]:
            if isinstance(binding, Imported):
                # A missing file is not needed where there is something to fall back on.
                self._enter(module, binding.then(*rest), line, len(names.bound[name]) == 1)
                continue
            root, path = _chain(binding.value) if isinstance(binding, ast.Assign) else (None, ())
            if isinstance(root, ast.Name):
                self.follow(module, root.id, path + rest, line or binding.lineno)
                continue
            self._attributes(module, rest, line)
            if id(binding) not in self._scanned:
                self._scanned.add(id(binding))
                self.pending.append((module, binding))

    def _providers(self, starred: list[Imported], name: str) -> list[Imported]:
        """The last star import known to provide the name, or else those that might."""
        unknown = []
        for star in reversed(starred):
            origin = ".".join(star.path)
            if star.own and name in self.program.names(origin).bound:
                return [star]
            if star.own or origin not in _KNOWN_LIBRARIES:
                unknown.append(star)
            elif name in _exports(origin):
                return [star]
        return [] if hasattr(builtins, name) else unknown

    def _enter(self, module: str, target: Imported, line: int, needed: bool = True) -> None:
        path = target.path
        if not target.own:
            self.found.uses.append(Use("library", path, module, line or target.line))
            if needed and not _is_installed(path[0]):
                self.found.missing.add(path[0])
            return
        for length in range(len(path), 0, -1):
            if (own := ".".join(path[:length])) in self.program.sources:
                if length < len(path):
                    self.follow(own, path[length], path[length + 1 :], line=0)
                return
        if needed:
            self.found.missing.update(path[:1])

    def _attributes(self, module: str, names: tuple[str, ...], line: int) -> None:
        self.found.uses += [Use("attribute", (name,), module, line) for name in names]

    def scan(self, module: str, statement: ast.stmt) -> None:
        local: dict[str, Imported | None] = {}
        references: list[tuple[str, tuple[str, ...], int]] = []
        stack: list[ast.AST] = [statement]
        while stack:
            node = stack.pop()
            match node:
                case ast.Name(id=name, ctx=ast.Load()):
                    references.append((name, (), node.lineno))
                case ast.Name(id=name) | ast.arg(arg=name):
                    local.setdefault(name, None)
                case ast.Attribute(ctx=ast.Store()):
                    self.found.own_attributes.add(node.attr)
                    stack.append(node.value)
                case ast.Attribute() | ast.Call(func=ast.Name(id="getattr")) if _chain(node)[1]:
                    root, path = _chain(node)
                    if isinstance(root, ast.Name):
                        references.append((root.id, path, node.lineno))
                    else:
                        self._attributes(module, path, node.lineno)
                        stack.append(root)
                case ast.Assign(targets=[ast.Name(id=name)]) if alias := self._alias(module, node):
                    local[name] = alias
                case ast.Import() | ast.ImportFrom():
                    local.update(self.program.imported(module, node))
                case ast.Constant():
                    pass
                case _:
                    if isinstance(node, Definition) and node is not statement:
                        local.setdefault(node.name, None)
                    stack += self._inside(module, node)
        for name, path, line in references:
            if imported := local.get(name):
                self._enter(module, imported.then(*path), line)
            elif name in local:
                self._attributes(module, path, line)
            else:
                self.follow(module, name, path, line)

    def _alias(self, module: str, assignment: ast.Assign) -> Imported | None:
        """What `la = np.linalg` names; only its later uses say what is taken from it."""
        root, path = _chain(assignment.value)
        bound = self.program.names(module).bound.get(getattr(root, "id", ""), [])
        if path == ("linalg",) and bound and isinstance(bound[-1], Imported):
            return bound[-1].then(*path)
        return None

    def _inside(self, module: str, node: ast.AST) -> list[ast.AST]:
        """Note what a node itself uses or defines, and return its parts that will run."""
        match node:
            case ast.BinOp(op=ast.MatMult()) | ast.AugAssign(op=ast.MatMult()):
                self.found.uses.append(Use("operator", ("@",), module, node.lineno))
            case ast.FunctionDef():
                return [node.args, *node.body, *node.decorator_list]
            case ast.AnnAssign():
                return [node.target, node.value] if node.value else []
            case ast.ClassDef():
                for member in node.body:
                    match member:
                        case ast.FunctionDef(name=name) | ast.AnnAssign(target=ast.Name(id=name)):
                            self.found.own_attributes.add(name)
                parts = ast.iter_child_nodes(node)
                return [p for p in parts if getattr(p, "name", None) not in self.other_members]
            case ast.Call(func=ast.Name(id=maker) | ast.Attribute(attr=maker)) if maker in (
                "namedtuple",
                "SimpleNamespace",
            ):
                for part in ast.walk(node):
                    match part:
                        case ast.Constant(str(fields)) | ast.keyword(arg=str(fields)):
                            self.found.own_attributes.update(fields.replace(",", " ").split())
        return list(ast.iter_child_nodes(node))
