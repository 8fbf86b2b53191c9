"""Turning code into a run of tokens that the usual disguises of a copy leave as it was.

Comments, layout, the names of variables, printing and code whose result is never read are left out.
A variable that only passes a value on is replaced by the value. A comparison or a sum gives the
same tokens whichever way round it is written.
"""

import ast
import builtins
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

_MIRRORED = {"Gt": "Lt", "GtE": "LtE"}
_SYMMETRIC = ("Add", "Mult", "Eq", "NotEq")
_LEAVES = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_BLOCKS = ("body", "orelse", "finalbody")
_IGNORED = {"ctx", "annotation", "returns", "type_comment", "type_params"}
_BUILTINS = frozenset(dir(builtins))


class Token(NamedTuple):
    shape: str
    line: int


def tokens(statement: ast.stmt, kept: Collection[str]) -> list[Token]:
    """`kept` are the names that nobody can change, besides Python's own."""
    try:
        return _Reader(statement, kept).read(statement, statement.lineno)
    except RecursionError:
        return []  # nested too deeply to be anybody's answer


def letters(run: list[Token]) -> str:
    """A character for each token, so that a run of tokens is a slice of a string."""
    return "".join(chr(0x100 + zlib.crc32(token.shape.encode()) % 0xD000) for token in run)


class _Reader:
    def __init__(self, root: ast.stmt, kept: Collection[str]) -> None:
        self.kept = kept
        self.parameters: dict[str, str] = {}
        self.writes: Counter[str] = Counter()
        self.reads: Counter[str] = Counter()
        # The statements that only feed a variable, by its name.
        self.feeds: dict[str, list[ast.stmt]] = defaultdict(list)
        self._count(root)
        self.values = {
            name: feed.value
            for name, (feed, *others) in self.feeds.items()
            if not others and self.writes[name] == 1 and isinstance(feed, ast.Assign)
            if self.reads[name] == 1 or isinstance(feed.value, ast.Name)
        }

    def _count(self, root: ast.AST) -> None:
        """Count each name's uses, in the code that has some effect."""
        pending, live = [root], {root}
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Name):
                if not isinstance(node.ctx, ast.Load):
                    self.writes[node.id] += 1
                    continue
                if not self.reads[node.id]:
                    live.update(self.feeds.get(node.id, ()))
                    pending += self.feeds.get(node.id, ())
                self.reads[node.id] += 1
                continue
            if isinstance(node, ast.arguments):
                for place, argument in enumerate(node.posonlyargs + node.args + node.kwonlyargs):
                    self.parameters.setdefault(argument.arg, f"argument {place}")
                    self.writes[argument.arg] += 1
            if isinstance(node, ast.stmt) and node not in live:
                if _is_idle(node):
                    continue
                if name := _feeds(node):
                    self.feeds[name].append(node)
                    if not self.reads[name]:
                        continue
            pending += reversed(list(ast.iter_child_nodes(node)))

    def read(self, node: ast.AST, line: int) -> list[Token]:
        line = getattr(node, "lineno", line)
        kind = type(node).__name__
        match node:
            case ast.Name(id=name):
                if value := self.values.pop(name, None):  # taken out, in case it names itself
                    found = self.read(value, line)
                    self.values[name] = value
                    return found
                fixed = not self.writes[name] and (name in _BUILTINS or name in self.kept)
                return [Token(name if fixed else self.parameters.get(name, "variable"), line)]
            case ast.Constant(value=constant):
                text = hex(constant) if type(constant) is int else repr(constant)
                return [Token("text" if isinstance(constant, str) else text, line)]
            case ast.Attribute(value=value, attr=name):
                return [Token(f".{name}", line), *self.read(value, line)]
            case ast.AugAssign(target=target, op=operator, value=value):
                change = self._operation(operator, target, value, line)
                return [Token("Assign", line), *self.read(target, line), *change]
            case ast.BinOp(left, operator, right):
                return self._operation(operator, left, right, line)
            case ast.Compare(left, [comparison], [right]):
                return self._operation(comparison, left, right, line)
            case ast.Expr(value=value):
                return self.read(value, line)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                return [Token(kind, line), *self._block(node.body, line)]
            case ast.If(test=test, body=body, orelse=other):
                return self._choice(test, body, other, line)
        found = [Token("Assign" if kind == "AnnAssign" else kind, line)]
        for field, part in ast.iter_fields(node):
            if field in _BLOCKS and isinstance(part, list):
                block = self._block(part, line)
                if not block and field == "body" and kind == "For":
                    return []
                found += [*block, Token("end", line)] if block else []
            elif field not in _IGNORED:
                for child in part if isinstance(part, list) else [part]:
                    found += self.read(child, line) if isinstance(child, ast.AST) else []
        return found

    def _operation(self, operator: ast.AST, a: ast.expr, b: ast.expr, line: int) -> list[Token]:
        name, left, right = type(operator).__name__, self.read(a, line), self.read(b, line)
        turned = name in _MIRRORED or (name in _SYMMETRIC and _shapes(right) < _shapes(left))
        head = Token(_MIRRORED.get(name, name), line)
        return [head, *right, *left] if turned else [head, *left, *right]

    def _choice(
        self, test: ast.expr, body: list[ast.stmt], other: list[ast.stmt], line: int
    ) -> list[Token]:
        if other and isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self._choice(test.operand, other, body, line)
        yes, no = self._block(body, line), self._block(other, line)
        if isinstance(test, ast.Constant):
            return yes if test.value else no
        if not yes and not no:
            return []
        # After a `return`, an `else` changes nothing.
        if no and not isinstance(body[-1], _LEAVES):
            yes, no = [*yes, Token("else", line), *no], []
        head = Token("If", line)
        return [head, *self.read(test, line), *yes, Token("end", line), *no]

    def _block(self, statements: list[ast.stmt], line: int) -> list[Token]:
        return [token for s in self._live(statements) for token in self.read(s, line)]

    def _live(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        live: list[ast.stmt] = []
        for statement in statements:
            name = _feeds(statement)
            unread = name and (not self.reads[name] or name in self.values)
            match live[-1:], statement:
                case [ast.Assign([ast.Name(id=a)], value)], ast.Return(ast.Name(id=b)) if a == b:
                    live[-1] = ast.copy_location(ast.Return(value), live[-1])
                case _ if not unread and not _is_idle(statement):
                    live.append(statement)
            if isinstance(statement, _LEAVES):
                break
        return live


def _shapes(run: list[Token]) -> list[str]:
    return [token.shape for token in run[:10]]


def _feeds(statement: ast.stmt) -> str | None:
    """The variable that a statement sets, if that is all that it does."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
        case ast.AugAssign(target=ast.Name(id=name)):
            return name
    return None


def _is_idle(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Assert() | ast.Import() | ast.ImportFrom():
            return True
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return True
        case ast.Expr(value=value):
            return not isinstance(value, ast.Call | ast.Yield | ast.YieldFrom | ast.Await)
        case ast.If(test=ast.Constant(value), orelse=[]) | ast.While(test=ast.Constant(value)):
            return not value
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Name(id=same)):
            return name == same
    return False
