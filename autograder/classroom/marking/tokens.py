"""Turning code into a run of tokens that the usual disguises of a copy leave as it was.

Comments, layout, the names of variables and code with no effect are left out. A variable that only
passes a value on is replaced by the value. A comparison, a sum, an `if` or a counting loop gives
the same tokens whichever way it is written.
"""

import ast
import zlib
from collections.abc import Collection
from functools import lru_cache

from autograder.classroom.marking.effects import BUILTINS, LEAVES, Effects

_MIRRORED = {"Gt": "Lt", "GtE": "LtE"}
_SYMMETRIC = ("Add", "Mult", "Eq", "NotEq")
_OPPOSITE = {"Lt": "GtE", "Gt": "LtE", "Eq": "NotEq", "In": "NotIn", "Is": "IsNot"}
_OPPOSITE |= {b: a for a, b in _OPPOSITE.items()}
_BLOCKS = ("body", "orelse", "finalbody")
_IGNORED = {"ctx", "annotation", "returns", "type_comment", "type_params"}


# A token's shape, and the line that it is on.
Token = tuple[str, int]


def tokens(code: Effects, kept: Collection[str]) -> list[Token]:
    """Turn a definition into tokens. Of its names, only `kept` and Python's own are told apart."""
    try:
        return _Tokenizer(code, kept).read(code.root, code.root.lineno)
    except RecursionError:
        return []  # nested too deeply to be anybody's answer


def letters(run: list[Token]) -> str:
    """Write each token as one character, so that a run of tokens is a slice of a string."""
    return "".join([_letter(shape) for shape, _ in run])


@lru_cache(maxsize=4096)
def _letter(shape: str) -> str:
    return chr(0x100 + zlib.crc32(shape.encode()) % 0xD000)


class _Tokenizer:
    def __init__(self, effects: Effects, kept: Collection[str]) -> None:
        self.kept, self.effects = kept, effects
        self.values: dict[str, ast.expr] = {}
        self.live = set(self.effects.live)
        for name, feeds in effects.feeds.items():
            match feeds:
                case [ast.Assign([ast.Name()], value) as feed] if effects.writes[name] == 1:
                    # An alias must not repeat a whole value, or each line could double the run.
                    is_alias = isinstance(value, ast.Name) and (
                        effects.reads[value.id] > 1 or value.id in effects.parameters
                    )
                    if effects.reads[name] == 1 or is_alias:
                        self.values[name] = value
                        self.live.discard(feed)

    def read(self, node: ast.AST, line: int) -> list[Token]:
        line = getattr(node, "lineno", line)
        kind = type(node).__name__
        match node:
            case ast.Name():
                return self._name(node.id, line)
            case ast.Constant(value=constant):
                text = hex(constant) if type(constant) is int else repr(constant)
                return [("text" if isinstance(constant, str) else text, line)]
            case ast.Attribute():
                return [(f".{node.attr}", line), *self.read(node.value, line)]
            case ast.Call(ast.Name("list"), [], []):
                return [("List", line)]
            case ast.Call(ast.Name("range"), [ast.Constant(0), stop]):
                return self.read(ast.Call(node.func, [stop], []), line)
            case ast.AugAssign(target=target, op=operator, value=value):
                change = self._operation(type(operator).__name__, target, value, line)
                return [("Assign", line), *self.read(target, line), *change]
            case ast.BinOp(left, operator, right):
                return self._operation(type(operator).__name__, left, right, line)
            case ast.Compare(_, [_]) | ast.UnaryOp(ast.Not()):
                return self._test(node, False, line)
            case ast.Expr(value=value):
                return self.read(value, line)
            case ast.FunctionDef() | ast.ClassDef():
                body = self._block(node.body, line)
                return [] if _only_forwards(body) else [(kind, line), *body]
        found = [("Assign" if kind == "AnnAssign" else kind, line)]
        for field in node._fields:
            if field in _IGNORED or not (part := getattr(node, field, None)):
                continue
            if field in _BLOCKS and isinstance(part, list):
                block = self._block(part, line)
                found += [*block, ("end", line)] if block else []
            else:
                for child in part if isinstance(part, list) else [part]:
                    found += self.read(child, line) if isinstance(child, ast.AST) else []
        return found

    def _name(self, name: str, line: int) -> list[Token]:
        if value := self.values.pop(name, None):  # taken out, in case it names itself
            found = self.read(value, line)
            self.values[name] = value
            return found
        if name in self.effects.parameters:
            return [(f"argument {self.effects.parameters[name]}", line)]
        is_fixed = not self.effects.writes[name] and (name in BUILTINS or name in self.kept)
        return [(name if is_fixed else "variable", line)]

    def _operation(self, name: str, a: ast.expr, b: ast.expr, line: int) -> list[Token]:
        left, right = self.read(a, line), self.read(b, line)
        turned = name in _MIRRORED or (name in _SYMMETRIC and _shapes(right) < _shapes(left))
        head = (_MIRRORED.get(name, name), line)
        return [head, *right, *left] if turned else [head, *left, *right]

    def _test(self, test: ast.expr, negated: bool, line: int) -> list[Token]:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self._test(operand, not negated, line)
            case ast.Compare(left, [comparison], [right]):
                name = type(comparison).__name__
                return self._operation(_OPPOSITE[name] if negated else name, left, right, line)
        found = self.read(test, line)
        return [("Not", line), *found] if negated else found

    def _choice(self, node: ast.If, other: list[ast.stmt]) -> list[Token]:
        """Turn an `if` into tokens, with its shorter branch first."""
        line = node.lineno
        yes, no = self._block(node.body, line), self._block(other, line)
        if isinstance(node.test, ast.Constant):
            return yes if node.test.value else no
        turned = not yes or (bool(no) and (len(no), _shapes(no)) < (len(yes), _shapes(yes)))
        first, second = (no, yes) if turned else (yes, no)
        head = [("If", line), *self._test(node.test, turned, line)]
        return [*head, *first, ("end", line), *second]

    def _block(self, statements: list[ast.stmt], line: int) -> list[Token]:
        found: list[Token] = []
        live = self._plainly(statements)
        for place, statement in enumerate(live):
            if not isinstance(statement, ast.If):
                found += self.read(statement, line)
            elif isinstance(statement.body[-1], LEAVES):  # so the rest of the block is its `else`
                return found + self._choice(statement, statement.orelse + live[place + 1 :])
            else:
                found += self._choice(statement, statement.orelse)
        return found

    def _plainly(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        """Return the live statements, with some roundabout ways of writing made direct."""
        live: list[ast.stmt] = []
        for statement in filter(self.live.__contains__, statements):
            if live and (joined := _as_one(live[-1], statement)):
                live.pop()
                statement = ast.copy_location(joined, statement)
            live.append(self._over_items(statement))
        self.live.update(live)
        return live

    def _over_items(self, loop: ast.stmt) -> ast.stmt:
        """Return a loop whose index only fetches each item as a loop over the items."""
        match loop:
            case ast.For(
                ast.Name(index),
                ast.Call(
                    ast.Name("range"),
                    [ast.Call(ast.Name("len"), [items])]
                    | [ast.Constant(0), ast.Call(ast.Name("len"), [items])],
                ),
                [ast.Assign([item], ast.Subscript(_, ast.Name(used))), *body],
            ) if index == used and self.effects.reads[index] == self.effects.writes[index]:
                self.values.pop(getattr(item, "id", ""), None)
                return ast.copy_location(ast.For(item, items, body, []), loop)
        return loop


def _as_one(first: ast.stmt, second: ast.stmt) -> ast.stmt | None:
    """Join a variable to the `return` that follows it, or a counter to its `while`."""
    match first, second:
        case ast.Assign([ast.Name(a)], value), ast.Return(ast.Name(b)) if a == b:
            return ast.Return(value)
        case ast.Assign([ast.Name(a) as counter], start), ast.While(
            ast.Compare(ast.Name(b), [ast.Lt()], [stop]),
            [*body, ast.AugAssign(ast.Name(c), ast.Add(), ast.Constant(1))],
        ) if a == b == c:
            return ast.For(counter, ast.Call(ast.Name("range"), [start, stop], []), body, [])
    return None


def _only_forwards(body: list[Token]) -> bool:
    """Whether a function's body just hands its arguments to a helper."""
    shapes = [shape for shape, _ in body if not shape.startswith("argument ")]
    return shapes == ["Return", "Call", "variable"]


def _shapes(run: list[Token]) -> list[str]:
    return [shape for shape, _ in run[:10]]
