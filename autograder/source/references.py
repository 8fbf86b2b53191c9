"""Finding the names that a statement binds, reads and changes, by Python's rules of scope.

`symtable` cannot say where a name is used, nor what follows its dot, so the tests compare with it.
"""

import ast
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from autograder.source.imports import imports_of
from autograder.source.without import SYNTAX

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
# The fields of a node that hold no code: its operators and its context.
_NO_CODE = {"op", "ops", "ctx"}
# Common nodes that bind nothing and open no scope, and so need only their syntax noted.
_PLAIN = {ast.BinOp, ast.Compare, ast.UnaryOp, ast.BoolOp, ast.Tuple, ast.List, ast.Slice}
_PLAIN |= {ast.Return, ast.If, ast.For, ast.Raise, ast.keyword}
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_ADDERS = ("add", "append", "extend", "insert", "setdefault", "update")
_RECORD_MAKERS = ("namedtuple", "SimpleNamespace")


class Reference(NamedTuple):
    """A use of `root.path`, where the root is a name or any other expression."""

    root: ast.expr
    path: tuple[str, ...]
    line: int
    called: bool
    # What binds the root's name inside the statement. Empty if it is a global, or no name.
    local: tuple[ast.AST, ...] = ()


@dataclass
class References:
    references: list[Reference] = field(default_factory=list)
    # The module's names: those that it binds, those that it reads (also in annotations), and
    # those that it may change, as by `x[0] = 1`, `x.append(1)` or a `global` statement.
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    # Keywords and operators that a ban can name, with their lines.
    syntax: list[tuple[str, int]] = field(default_factory=list)
    # The attributes that the code defines, and whether each may be a method.
    attributes: list[tuple[str, bool]] = field(default_factory=list)
    # What is assigned to each variable or attribute, by its last name.
    assigned: list[tuple[str, ast.expr]] = field(default_factory=list)
    # A function, and what it calls: a function of the same statement, or a name of the module.
    calls: list[tuple[ast.AST, ast.AST | str]] = field(default_factory=list)


@dataclass
class _Scope:
    node: ast.AST | None = None  # None at the top level
    parent: "_Scope | None" = None
    function: ast.AST | None = None  # the innermost `def`
    names: dict[str, list[ast.AST]] = field(default_factory=dict)
    globals: set[str] = field(default_factory=set)

    def bind(self, name: str, node: ast.AST) -> None:
        self.names.setdefault(name, []).append(node)

    def look_up(self, name: ast.Name) -> tuple[ast.AST, ...]:
        """Find what binds a local name. Only a class's own later lines see the class's names."""
        scope = self
        while scope.parent and name.id not in scope.globals:
            found = scope.names.get(name.id, [])[:10]
            if isinstance(scope.node, ast.ClassDef):
                found = [b for b in found if scope is self and vars(b)["lineno"] < name.lineno]
            if found:
                return tuple(found)
            scope = scope.parent
        return ()

    def methods(self, name: str) -> list[ast.AST]:
        """Find the methods of this name in the innermost class."""
        scope = self
        while scope.parent and not isinstance(scope.node, ast.ClassDef):
            scope = scope.parent
        return scope.names.get(name, []) if scope.parent else []


def bound_name(node: ast.AST) -> str | None:
    """The name that a definition, an `except ... as` or a `case` pattern binds."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return node.name
        case ast.MatchMapping():
            return node.rest
    return None


def root_of(place: ast.expr) -> ast.expr:
    """Find the `a` of `a.b[0].c`."""
    while isinstance(place, ast.Attribute | ast.Subscript):
        place = place.value
    return place


def chain(node: ast.expr) -> tuple[ast.expr, tuple[str, ...]]:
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


@lru_cache(maxsize=512)  # several parts of one class run read the same submission
def references_in(node: ast.AST, skipped_members: frozenset[str] = frozenset()) -> References:
    """Read a top-level statement or expression, but not a class's `skipped_members`."""
    return _ReferenceFinder(skipped_members).read(node)


class _ReferenceFinder:
    def __init__(self, skipped_members: Collection[str]) -> None:
        self._skipped_members = skipped_members
        self._found = References()
        self._pending: list[tuple[ast.AST, _Scope]] = []
        self._unresolved: list[tuple[Reference, _Scope]] = []
        # Other names, each with the set to which it is added if it turns out to be the module's.
        self._if_global: list[tuple[ast.AST, _Scope, set[str]]] = []
        self._called: set[ast.AST] = set()

    def read(self, statement: ast.AST) -> References:
        found, top = self._found, _Scope()
        self._pending.append((statement, top))
        while self._pending:
            node, scope = self._pending.pop()
            if (kind := type(node)) in _PLAIN:
                self._note_syntax(node)
                self._queue(scope, _parts(node))
                continue
            if kind is not ast.Name and kind is not ast.Attribute:
                self._note(node, scope)
            self._descend(node, scope)
        found.binds.update(top.names)
        for reference, scope in self._unresolved:
            if isinstance(reference.root, ast.Name):
                reference = self._resolved(reference, reference.root, scope)
            found.references.append(reference)
        for name, scope, names in self._if_global:
            if isinstance(name, ast.Name) and not scope.look_up(name):
                names.add(name.id)
        return found

    def _resolved(self, reference: Reference, name: ast.Name, scope: _Scope) -> Reference:
        found, path = self._found, reference.path
        if not (local := scope.look_up(name)):
            found.reads.add(name.id)
        if reference.called and scope.function:
            if not path:
                found.calls += [(scope.function, called) for called in local or [name.id]]
            elif name.id == "self" and len(path) == 1:
                found.calls += [(scope.function, method) for method in scope.methods(path[0])]
        return Reference(*reference[:4], local) if local else reference

    def _changes(self, place: ast.expr, scope: _Scope) -> None:
        self._if_global.append((root_of(place), scope, self._found.changes))

    def _mentions(self, unrun: ast.AST | None, scope: _Scope) -> None:
        """Note the names of code that uses nothing by itself, such as an annotation."""
        if isinstance(unrun, ast.Name):
            self._if_global.append((unrun, scope, self._found.reads))
        elif unrun:
            self._if_global += [(part, scope, self._found.reads) for part in ast.walk(unrun)]

    def _note_syntax(self, node: ast.AST) -> None:
        for part in (node, getattr(node, "op", None), *getattr(node, "ops", ())):
            if word := SYNTAX.get(type(part).__name__):
                place = node.target if isinstance(node, ast.comprehension) else node
                self._found.syntax.append((word, getattr(place, "lineno", 1)))

    def _note(self, node: ast.AST, scope: _Scope) -> None:
        """Record what a node itself binds, defines, calls or is."""
        found = self._found
        self._note_syntax(node)
        if name := bound_name(node):
            scope.bind(name, node)
        match node:
            case ast.comprehension(target=target):
                found.syntax.append(("comprehension", target.lineno))
            case ast.Global(names=names):
                scope.globals.update(names)
                found.changes.update(names)
            case ast.AugAssign(target=target):
                self._changes(target, scope)
                self._mentions(root_of(target), scope)
            case ast.Subscript(ctx=ast.Store() | ast.Del()):
                self._changes(node, scope)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
                self._changes(owner, scope)
            case ast.Import() | ast.ImportFrom():
                for imported in imports_of(node):
                    scope.bind(imported.name, node)
            case ast.Assign(targets=targets, value=value):
                self._note_assignment(targets, value, scope)
            case ast.AnnAssign(target=target, value=value):
                self._note_assignment([target], value or ast.Constant(None), scope)
                self._mentions(node.annotation, scope)
            case ast.FunctionDef(name=name) if isinstance(scope.node, ast.ClassDef):
                found.attributes.append((name, True))
            case ast.Call(func=function):
                self._called.add(function)
                root, path = chain(function)
                names = [getattr(root, "id", ""), *path]
                if path and path[-1] in _ADDERS:
                    self._changes(root, scope)
                if names[-1] in _RECORD_MAKERS:
                    found.attributes += [(name, False) for name in _fields(node)]

    def _note_assignment(self, targets: list[ast.expr], value: ast.expr, scope: _Scope) -> None:
        may_be_method = isinstance(value, ast.Lambda | ast.Name)
        for place in (place for target in targets for place in getattr(target, "elts", [target])):
            if name := getattr(place, "attr", None) or getattr(place, "id", None):
                self._found.assigned.append((name, value))
                if isinstance(place, ast.Attribute) or isinstance(scope.node, ast.ClassDef):
                    self._found.attributes.append((name, may_be_method))

    def _descend(self, node: ast.AST, scope: _Scope) -> None:
        """Queue the parts of a node that will run, each in the scope where it runs."""
        match node:
            case ast.Name(ctx=ast.Load()):
                use = Reference(node, (), node.lineno, node in self._called)
                self._unresolved.append((use, scope))
            case ast.Name():
                scope.bind(node.id, node)
            case ast.Attribute(ctx=ast.Store()):
                self._found.attributes.append((node.attr, False))
                self._changes(node, scope)
                self._queue(scope, [node.value])
            case ast.Attribute():
                self._refer(node, scope)
            case ast.Call(func=ast.Name(id="getattr")) if chain(node)[1]:
                self._refer(node, scope)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Attribute(attr="linalg")) if (
                isinstance(scope.node, _Function)
            ):
                scope.bind(name, node)  # `la = np.linalg`: only its uses say what is taken from it
                self._mentions(node.value, scope)
            case ast.NamedExpr():
                self._queue(scope, [node.value])
                while scope.parent and isinstance(scope.node, _Comprehension):
                    scope = scope.parent
                self._queue(scope, [node.target])
            case ast.AnnAssign():
                self._queue(scope, [node.target, node.value] if node.value else [])
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                self._enter_function(node, scope)
            case ast.ClassDef():
                self._queue(scope, [*node.bases, *node.keywords, *node.decorator_list])
                members = [m for m in node.body if bound_name(m) not in self._skipped_members]
                self._found.attributes += [(name, True) for name in self._skipped_members]
                self._queue(_Scope(node, scope, scope.function), members)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                first, inner = node.generators[0], _Scope(node, scope, scope.function)
                self._note(first, scope)
                self._queue(scope, [first.iter])
                others = (part for part in ast.iter_child_nodes(node) if part is not first)
                self._queue(inner, [first.target, *first.ifs, *others])
            case _:
                self._queue(scope, _parts(node))

    def _queue(self, scope: _Scope, parts: Iterable[ast.AST | None]) -> None:
        self._pending += [
            (part, scope) for part in parts if part and type(part) is not ast.Constant
        ]

    def _refer(self, node: ast.expr, scope: _Scope) -> None:
        root, path = chain(node)
        self._unresolved.append((Reference(root, path, node.lineno, node in self._called), scope))
        if not isinstance(root, ast.Name):
            self._queue(scope, [root])

    def _enter_function(self, node: _Function, scope: _Scope) -> None:
        inner = _Scope(node, scope, scope.function if isinstance(node, ast.Lambda) else node)
        for part in ast.iter_child_nodes(node.args):
            if isinstance(part, ast.arg):
                inner.bind(part.arg, part)
                self._mentions(part.annotation, scope)
            else:
                self._queue(scope, [part])  # a default value, which cannot see the arguments
        self._mentions(getattr(node, "returns", None), scope)
        self._queue(scope, getattr(node, "decorator_list", []))
        self._queue(inner, node.body if isinstance(node.body, list) else [node.body])


def _parts(node: ast.AST) -> list[ast.AST]:
    """List a node's children, but not its operators. This is quicker than `iter_child_nodes`."""
    found = []
    for name in node._fields:
        if name not in _NO_CODE and (value := getattr(node, name, None)):
            found += value if type(value) is list else [value]
    return [part for part in found if isinstance(part, ast.AST)]


def _fields(record: ast.Call) -> Iterable[str]:
    for part in ast.walk(record):
        match part:
            case ast.Constant(str(fields)) | ast.keyword(arg=str(fields)):
                yield from fields.replace(",", " ").split()
