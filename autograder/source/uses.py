"""Everything that one exercise's code uses, following aliases, helpers and imports."""

import ast
import builtins
import importlib
import sys
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib.util import find_spec
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from autograder.source.definitions import Definition
from autograder.source.imports import LIBRARIES
from autograder.source.program import ExerciseLike, ImportedName, Program
from autograder.source.references import Reference, chain, references_in

# Safe to import here, to see what `from ... import *` takes from them.
_KNOWN_LIBRARIES = ("math", "random", "statistics", "numpy", "numpy.linalg", "numpy.random")
_ARRAY_LIBRARIES = ("numpy", "pandas", "scipy")
# These can reach any name of their module.
_DYNAMIC = ("eval", "exec", "globals", "vars")
# Aliases can multiply the dotted paths to follow. After so many, only bare names are followed.
_MAX_STEPS = 20_000
_MAX_STARS = 20

DottedPath = tuple[str, ...]


class Use(NamedTuple):
    """A library name such as numpy.linalg.norm, an attribute of some value, or Python's own."""

    kind: Literal["library", "attribute", "builtin", "syntax"]
    path: DottedPath
    module: str
    line: int


@dataclass
class Reach:
    uses: list[Use] = field(default_factory=list)
    # The submission's own (module, name) pairs that the code may run.
    definitions: set[tuple[str, str]] = field(default_factory=set)
    # Every attribute that it names, whoever defined it.
    attributes: set[str] = field(default_factory=set)
    # The imports that it needs, and that nothing provides.
    missing: set[ImportedName] = field(default_factory=set)


_REACHED: WeakKeyDictionary[Program, dict[object, Reach]] = WeakKeyDictionary()


def reach(
    program: Program,
    exercise: ExerciseLike,
    other_members: Collection[str] = (),
    replaced: Collection[tuple[str, str]] = (),
) -> Reach:
    """Follow an exercise's code, but not its class's `other_members`, nor what is `replaced`."""
    key = exercise.module, exercise.definition, frozenset(other_members), frozenset(replaced)
    known = _REACHED.setdefault(program, {})
    if key not in known:
        known[key] = _UseFinder(program, other_members, replaced).walk(exercise)
    return known[key]


@cache
def is_installed(name: str) -> bool:
    return name in LIBRARIES or name in sys.modules or find_spec(name) is not None


@cache
def _exports(library: str) -> Collection[str]:
    module = importlib.import_module(library)
    return frozenset(getattr(module, "__all__", None) or dir(module))


class _Attribute(NamedTuple):
    use: Use
    called: bool = False
    # The variable or attribute that it is taken from, or True if that is plainly an array.
    holder: str | bool = False


class _UseFinder:
    def __init__(
        self,
        program: Program,
        other_members: Collection[str],
        replaced: Collection[tuple[str, str]],
    ) -> None:
        self._program = program
        self._other_members = frozenset(other_members)
        self._replaced = replaced
        self._found = Reach()
        self._steps = 0
        # (module, global name, the attributes after it, line) to follow, and those followed.
        self._pending: list[tuple[str, str, DottedPath, int]] = []
        self._followed: set[tuple[str, str, DottedPath]] = set()
        self._scanned: set[ast.stmt] = set()
        # Statements and names that may be run, though nothing shows it. No ban applies to them.
        self._may_run: list[tuple[str, ast.stmt | str]] = []
        self._included: set[tuple[str, str]] = set()
        self._attributes: list[_Attribute] = []
        # The attributes that the student defined, and whether each may be a method.
        self._own: dict[str, bool] = {}
        # For each variable or attribute, whether all that it is given is an array.
        self._is_array: dict[str, bool] = {}
        # What each function calls, and the module that each is in.
        self._calls: dict[ast.AST, set[ast.AST]] = defaultdict(set)
        self._homes: dict[ast.AST, str] = {}

    def walk(self, exercise: ExerciseLike) -> Reach:
        if isinstance(function := self._program.definition(exercise), ast.FunctionDef):
            self._is_array = {argument.arg: True for argument in function.args.args}
        self._pending.append((exercise.module, exercise.definition, (), 0))
        self._follow_pending()
        found = self._found
        uses = [*found.uses, *(a.use for a in self._attributes if not self._is_own(a))]
        uses += self._recursion()
        missing = set(found.missing)
        while self._may_run:
            module, code = self._may_run.pop()
            if isinstance(code, str):
                self._pending.append((module, code, (), 0))
            else:
                self._scan(module, code)
            self._follow_pending()
        return Reach(uses, found.definitions, {a.use.path[0] for a in self._attributes}, missing)

    def _follow_pending(self) -> None:
        while self._pending:
            module, name, rest, line = self._pending.pop()
            if rest and (self._steps > _MAX_STEPS or len(rest) > 20):
                self._note_attributes(module, rest[:20], line)
                rest = ()
            if (module, name, rest) not in self._followed:
                self._followed.add((module, name, rest))
                self._follow(module, name, rest, line)

    def _follow(self, module: str, name: str, rest: DottedPath, line: int) -> None:
        """Follow the global `name` of `module`, used as `name.rest`."""
        names = self._program.names(module)
        bindings = names.bindings(name)
        self._steps += 1 + len(bindings)
        if not bindings:
            self._follow_unbound(module, name, rest, line)
            return
        self._found.definitions.add((module, name))
        for binding in bindings if (module, name) not in self._replaced else []:
            if isinstance(binding, ImportedName):
                # A missing file is not needed where there is something to fall back on.
                self._enter(module, binding.then(*rest), line, needed=len(bindings) == 1)
                continue
            root, path = chain(binding.value) if isinstance(binding, ast.Assign) else (None, ())
            if isinstance(root, ast.Name) and root.id != name:
                self._pending.append((module, root.id, path + rest, line or binding.lineno))
                continue
            self._note_attributes(module, rest, line, holder=name)
            self._scan(module, binding)
            if not isinstance(binding, Definition):
                self._include_users(module, name)

    def _follow_unbound(self, module: str, name: str, rest: DottedPath, line: int) -> None:
        stars = self._providers(self._program.names(module).starred, name)
        for star in stars:
            self._enter(module, star.then(name, *rest), line)
        if not hasattr(builtins, name):
            self._include_users(module, name)  # a loop or a `global` statement may have bound it
        elif not stars:
            self._found.uses.append(Use("builtin", (name,), module, line))
            self._note_attributes(module, rest, line)
            if name in _DYNAMIC:
                self._include_module(module)

    def _providers(self, starred: list[ImportedName], name: str) -> list[ImportedName]:
        """Find the last `import *` that surely provides a name, or else all those that might."""
        unknown = []
        for star in reversed(starred[-_MAX_STARS:]):
            origin = ".".join(star.path)
            if star.own and name in self._program.names(origin).bound:
                return [star]
            if star.own or origin not in _KNOWN_LIBRARIES:
                unknown.append(star)
            elif name in _exports(origin):
                return [star]
        return [] if hasattr(builtins, name) else unknown

    def _enter(self, module: str, target: ImportedName, line: int, needed: bool = True) -> None:
        """Follow an import into a library, or into another of the submission's files."""
        path = target.path
        if not target.own:
            self._found.uses.append(Use("library", path, module, line or target.line))
            if needed and not is_installed(path[0]):
                self._found.missing.add(ImportedName(path[:1], False, target.line))
            return
        for length in range(len(path), 0, -1):
            if (own := ".".join(path[:length])) in self._program.sources:
                if length < len(path):
                    self._pending.append((own, path[length], path[length + 1 :], 0))
                else:
                    self._include_module(own)  # the module itself is passed around
                return
        if needed and path:
            self._found.missing.add(ImportedName(path[:1], True, target.line))

    def _include_module(self, module: str) -> None:
        if (module, "") not in self._included:
            self._included.add((module, ""))
            names = self._program.names(module)
            self._may_run += [(module, name) for name in names.bound]

    def _include_users(self, module: str, name: str) -> None:
        """Also follow the code that may put a function in a variable, as a decorator may."""
        if (module, name) in self._included:
            return
        self._included.add((module, name))
        mentions = self._program.names(module).mentions
        for statement in mentions.get(name, []):
            if not isinstance(statement, Definition):
                self._may_run.append((module, statement))
            elif (key := (module, f"def {statement.name}")) in self._included:
                continue
            elif name in references_in(statement).changes:
                self._included.add(key)
                for user in [statement, *mentions.get(statement.name, [])]:
                    self._may_run.append((module, user))
                    if isinstance(user, Definition) and user.decorator_list:
                        self._found.definitions.add((module, user.name))

    def _scan(self, module: str, statement: ast.stmt) -> None:
        if statement in self._scanned:
            return
        self._scanned.add(statement)
        if self._other_members and isinstance(statement, ast.ClassDef):
            found = references_in(statement, self._other_members)
        else:
            found = references_in(statement)  # which others have asked for, or will
        self._found.uses += [Use("syntax", (word,), module, line) for word, line in found.syntax]
        for name, may_be_method in found.attributes:
            self._own[name] = self._own.get(name, False) or may_be_method
        for name, value in found.assigned:
            self._is_array[name] = self._is_array.get(name, True) and self._makes_array(
                module, value
            )
        for caller, called in found.calls:
            self._homes[caller] = module
            functions = self._functions(module, called) if isinstance(called, str) else [called]
            self._calls[caller].update(functions)
        for reference in found.references:
            self._resolve(module, reference)

    def _functions(self, module: str, name: str) -> list[ast.AST]:
        """Find what a module's name may call, in that module or in the file that it is from."""
        names = self._program.names(module)
        found: list[ast.AST] = []
        for binding in names.bound.get(name) or [star.then(name) for star in names.starred]:
            if not isinstance(binding, ImportedName):
                found.append(binding)
            elif binding.own and binding.path:
                theirs = self._program.names(".".join(binding.path[:-1])).bound
                found += [b for b in theirs.get(binding.path[-1], []) if isinstance(b, Definition)]
        return found

    def _resolve(self, module: str, reference: Reference) -> None:
        root, path, line, called, local = reference
        name = root.id if isinstance(root, ast.Name) else ""
        if not name:
            self._note_attributes(module, path, line, called, self._makes_array(module, root))
        elif not local:
            self._pending.append((module, name, path, line))
        for binding in local:
            if isinstance(binding, ast.Import | ast.ImportFrom):
                target = dict(self._program.imported(module, binding))[name]
                self._enter(module, target.then(*path), line, needed=len(local) == 1)
            elif isinstance(binding, ast.Assign):  # la = np.linalg
                library, inside = chain(binding.value)
                self._pending.append((module, getattr(library, "id", ""), inside + path, line))
            else:
                self._note_attributes(module, path, line, called, name)

    def _note_attributes(
        self,
        module: str,
        path: DottedPath,
        line: int,
        called: bool = False,
        holder: str | bool = False,
    ) -> None:
        for number, name in enumerate(path, 1):
            use = Use("attribute", (name,), module, line)
            self._attributes.append(_Attribute(use, called and number == len(path), holder))
            holder = name

    def _makes_array(self, module: str, value: ast.expr) -> bool:
        """Whether a value comes from a call into an array library, as in `np.ones(3).cumsum()`."""
        if not isinstance(value, ast.Call):
            return False
        for _ in range(20):
            value = chain(value.func)[0] if isinstance(value, ast.Call) else value
        last = self._program.names(module).bound.get(getattr(value, "id", ""), [None])[-1]
        return isinstance(last, ImportedName) and not last.own and last.path[0] in _ARRAY_LIBRARIES

    def _is_own(self, attribute: _Attribute) -> bool:
        """Whether an attribute is one that the student defined, and not an array's of that name."""
        name, holder = attribute.use.path[0], attribute.holder
        if name not in self._own or holder is True or self._is_array.get(str(holder)):
            return False
        return self._own[name] or not attribute.called or holder == "self"

    def _recursion(self) -> list[Use]:
        try:
            TopologicalSorter(self._calls).prepare()
        except CycleError as cycle:
            function = cycle.args[1][0]
            return [Use("syntax", ("recursion",), self._homes[function], function.lineno)]
        return []
