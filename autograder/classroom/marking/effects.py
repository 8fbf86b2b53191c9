"""Finding the statements of a definition that have some effect on what it does.

This only serves to see through padding, so it need not be exact: it ignores aliases, for example.
"""

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Iterator

from autograder.source.references import root_of

BUILTINS = frozenset(dir(builtins))
LEAVES = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_COMPOUND = (ast.If, ast.For, ast.While, ast.With, ast.Try, ast.Match)
_TESTED = (ast.If, ast.While)
_UNREAD = {"ctx", "op", "ops", "annotation", "returns"}
_IDLE = (ast.Pass, ast.Assert, ast.Import, ast.ImportFrom, *_COMPOUND)


class Effects:
    """Finds a definition's live statements, which are those that affect what it does.

    A statement is live if it acts by itself, holds a live one, or sets what one reads.
    """

    def __init__(self, root: ast.stmt) -> None:
        self.root = root
        self.live: set[ast.stmt] = set()
        # The uses of each name in live statements.
        self.reads: Counter[str] = Counter()
        self.writes: Counter[str] = Counter()
        # The statements that do nothing but set or change a variable, by its name.
        self.feeds: dict[str, list[ast.stmt]] = defaultdict(list)
        self.parameters: dict[str, int] = {}
        self._parents: dict[ast.stmt, ast.stmt] = {}
        self._names: dict[ast.stmt, list[ast.Name]] = {}
        unlisted = [root]
        while unlisted:
            unlisted += self._list(unlisted.pop())
        names = [name for own in self._names.values() for name in own]
        used = {name.id for name in names}
        local = {n.id for n in names if isinstance(n.ctx, ast.Store)} - self.parameters.keys()
        acting = [root]
        for statement, parent in self._parents.items():
            if isinstance(statement, ast.FunctionDef) and isinstance(parent, ast.FunctionDef):
                if statement.name in used:
                    acting.append(statement)
            elif (fed := _feeds(statement, local)) is None:
                acting.append(statement)
            else:
                for name in fed:
                    self.feeds[name].append(statement)
        self._spread(acting)

    def _list(self, statement: ast.stmt) -> Iterator[ast.stmt]:
        """Note the names in a statement's own expressions, and yield the statements inside it."""
        names = self._names[statement] = []
        pending: list[ast.AST] = [statement]
        while pending:
            node = pending.pop()
            if type(node) is ast.Name:
                names.append(node)
                continue
            if type(node) is ast.arguments:
                for place, argument in enumerate(node.posonlyargs + node.args + node.kwonlyargs):
                    self.parameters.setdefault(argument.arg, place)
                    self.writes[argument.arg] += 1
            for child in _reachable(node):
                if isinstance(child, ast.stmt):
                    self._parents[child] = statement
                    yield child
                elif type(child) is not ast.Constant:
                    pending.append(child)

    def _spread(self, pending: list[ast.stmt]) -> None:
        while pending:
            if (statement := pending.pop()) in self.live:
                continue
            self.live.add(statement)
            if isinstance(parent := self._parents.get(statement), _COMPOUND):
                pending.append(parent)
            for name in self._names[statement]:
                is_read = isinstance(name.ctx, ast.Load)
                if is_read and not self.reads[name.id]:
                    pending += self.feeds.get(name.id, ())
                (self.reads if is_read else self.writes)[name.id] += 1


def _reachable(node: ast.AST) -> list[ast.AST]:
    """Return the parts of a node that can run: none under `if False` or after a `return`."""
    if isinstance(node, _TESTED) and not getattr(node.test, "value", True):
        return list(node.orelse)
    found = []
    for name in node._fields:
        field = getattr(node, name, None) if name not in _UNREAD else None
        if isinstance(field, ast.AST):
            found.append(field)
        for child in field if type(field) is list else ():
            if isinstance(child, ast.AST):
                found.append(child)
            if isinstance(child, LEAVES):
                break
    return found


def _feeds(statement: ast.stmt, local: set[str]) -> list[str] | None:
    """Return the variables that a statement sets or changes, or None if it does anything more."""
    match statement:
        case ast.Assign([ast.Name(name)], ast.Name(same)) if name == same:
            return []
        case ast.Assign(targets):
            changed = [e for t in targets for e in (t.elts if isinstance(t, ast.Tuple) else [t])]
        case ast.AnnAssign(target) | ast.AugAssign(target):
            changed = [target]
        case ast.Expr(ast.Call(ast.Attribute() as method)):
            changed = [method]
        case ast.Expr(ast.Call(ast.Name(name))) if name in BUILTINS:
            return []
        case ast.Expr(value):
            return None if isinstance(value, ast.Call | ast.Yield | ast.YieldFrom) else []
        case _:
            return [] if isinstance(statement, _IDLE) else None
    names = []
    for whole in changed:
        base = root_of(whole)
        if not isinstance(base, ast.Name) or (base is not whole and base.id not in local):
            return None
        names.append(base.id)
    return names
