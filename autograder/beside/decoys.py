"""Decoys: copies of tests that no honest answer passes, because they expect absurd values.

A decoy runs every statement of its test. Each comparison in it expects `other(value)` in place of
the value, and may fail freely. The decoy passes only if one of those comparisons held.
"""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from numbers import Number
from typing import Any

import numpy as np

from autograder.source.definitions import lines_of

# Decoys may run this long past a deadline, so that the tests that passed before it can count.
GRACE_SECONDS = 15
Function = ast.FunctionDef | ast.AsyncFunctionDef
Pair = tuple[ast.expr, ast.expr]
# The helpers of unittest, nose, NumPy, pandas and PyTorch that assert two values to be alike.
_ASSERTS_ALIKE = re.compile(
    r"assert((Almost|Count|Dict|List|MultiLine|Sequence|Set|Tuple)?Equals?|Is"
    r"|_((array_)?(almost_)?|approx_|count_|dict_|list_|set_|frame_|series_|index_)equals?"
    r"|_(all)?close|_is)"
)
_ASSERTS_TRUE = ("assertTrue", "assert_true", "ok_")
_ALIKE = ("allclose", "isclose", "array_equal", "array_equiv", "equal")
_SIZES = ("abs", "fabs", "norm", "max", "amax", "sum", "mean")
_FAR = 1_000_003
_TEXT = "a decoy"
_fooled: list[bool] = []
_changed_values: dict[int, Any] = {}


def other(value: Any) -> Any:
    """Return a value like this one, and further from it than any tolerance reaches."""
    with suppress(Exception):
        if isinstance(value, Number) or (isinstance(value, np.ndarray) and value.size):
            size: Any = abs(np.nan_to_num(np.asarray(value, complex), posinf=0, neginf=0))
            far = 100 * size + _FAR
            return far if isinstance(value, np.ndarray) else float(far)
        if isinstance(value, str):
            return value + _TEXT
        if type(value) in (list, tuple) and value:
            return type(value)([other(value[0]), *value[1:]])
        if type(value) in (list, tuple, set, frozenset):
            return type(value)([*value, _FAR])
        if type(value) is dict:
            key = next(iter(value), _TEXT)
            return {**value, key: other(value.get(key))}
        # The side that was taken for the expected one may be the answer.
        if (value == object()) is True:
            return value
    return _TEXT


def _other_once(value: Any) -> Any:
    """Return `other(value)`, unless this value is already the result of such a change."""
    if id(value) not in _changed_values:
        value = other(value)
        _changed_values[id(value)] = value
    return value


def _answer(value: Any) -> Any:
    """Refuse an empty array, since all of its elements equal any value."""
    if isinstance(size := getattr(value, "size", None), int) and not size:
        raise AssertionError
    return value


@contextmanager
def _comparison() -> Iterator[None]:
    with suppress(Exception):
        yield
        _fooled.append(True)


@contextmanager
def _test() -> Iterator[None]:
    _fooled.clear()
    _changed_values.clear()
    with suppress(Exception):
        yield
    if not _fooled:
        raise AssertionError


def install() -> None:
    """Define in a worker the names that decoys use."""
    vars(builtins).update(
        _other_=_other_once, _answer_=_answer, _comparison_=_comparison, _test_=_test
    )


def held(module: str, titles: Iterable[str]) -> tuple[str, ...]:
    """Say why work is held, given the tests whose decoys it passed. Empty if there are none."""
    if not (names := list(dict.fromkeys(titles))):
        return ()
    more = f", and {len(names) - 3} more" if len(names) > 3 else ""
    return (
        f"In {module}, it passes both a test and a copy of it that expects an absurd value, "
        f"so it may interfere with the tests: {'; '.join(names[:3])}{more}.",
    )


def decoy_cell(source: str) -> str | None:
    """Return the decoy of a test cell, or None if it has no comparison to change."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return None
    return ast.unparse(ast.fix_missing_locations(tree)) if _change(tree) else None


def decoy_file(source: str, tests: Iterable[int]) -> tuple[str, set[int]]:
    """Make decoys of the functions that start on the lines in `tests`.

    Returns the new text, and the lines of those that had a comparison to change.
    """
    tree, lines, changed = ast.parse(source), set(tests), set()
    for node in list(ast.walk(tree)):
        if isinstance(node, Function):
            line = lines_of(node).start
            if line in lines and _change(node):
                changed.add(line)
    return ast.unparse(ast.fix_missing_locations(tree)), changed


def _change(test: ast.Module | Function) -> bool:
    """Turn a test into its decoy. Returns whether it has a comparison to change."""
    statements = list(_statements(test))
    compared = {s: pairs for _, s in statements if (pairs := _compared(s))}
    if not compared:
        return False
    sides = [_sides(*pair, test) for pairs in compared.values() for pair in pairs]
    values = {expected for _, expected in sides}
    # A name is changed where it is set, so that reading it from the caller's frame is noticed.
    # Wherever it is not the expected value, the test goes on with a copy that was kept.
    names = sorted({value.id for value in values if isinstance(value, ast.Name)})
    uses = [n for n in ast.walk(test) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    kept = {name: f"_kept_{number}_" for number, name in enumerate(names)}
    changed_at: dict[str, int] = {}

    def changes(defined: Iterable[str], line: int) -> list[ast.stmt]:
        found = sorted(kept.keys() & defined)
        changed_at.update({name: min(line, changed_at.get(name, line)) for name in found})
        return ast.parse("\n".join(f"{kept[n]} = {n}; {n} = _other_({n})" for n in found)).body

    for block, statement in statements:
        place = block.index(statement)
        if statement in compared:
            block[place] = _within("_comparison_", [statement])
        elif isinstance(statement, ast.Assign):
            line = statement.end_lineno or 0
            block[place + 1 : place + 1] = changes(_stored(statement.targets), line)
        elif isinstance(statement, ast.For):
            statement.body[:0] = changes(
                _stored([statement.target]), statement.iter.end_lineno or 0
            )
    if isinstance(test, Function):
        parameters = [a.arg for a in ast.walk(test.args) if isinstance(a, ast.arg)]
        test.body[:0] = changes(parameters, test.lineno)
    later = {use for use in uses if use.lineno > changed_at.get(use.id, use.lineno)}
    for use in later - values:
        use.id = kept[use.id]
    new = {value: _changed(value) for value in values}
    _Replace(new | {answer: _call("_answer_", answer) for answer, _ in sides}).visit(test)
    restoring = ast.parse("\n".join(f"{name} = {kept[name]}" for name in changed_at)).body
    test.body = [_within("_test_", test.body + restoring)]
    return True


def _statements(node: ast.AST) -> Iterator[tuple[list[ast.stmt], ast.stmt]]:
    """Yield each statement outside nested definitions, with the block that holds it."""
    for field in ("body", "orelse", "finalbody"):
        for statement in (block := getattr(node, field, [])):
            yield block, statement
            if not isinstance(statement, Function | ast.ClassDef):
                yield from _statements(statement)


def _compared(statement: ast.stmt) -> list[Pair]:
    """Return the values that a statement asserts to be alike."""
    match statement:
        case ast.Assert(test=condition):
            return _pairs(condition)
        case ast.Expr(value=ast.Call(args=[first, *_]) as call) if _name(call) in _ASSERTS_TRUE:
            return _pairs(first)
        case ast.Expr(value=ast.Call(args=[first, second, *_]) as call):
            return [(first, second)] if _ASSERTS_ALIKE.fullmatch(_name(call)) else []
    return []


def _pairs(condition: ast.expr) -> list[Pair]:
    """Return the values that must be alike for a condition to hold."""
    match condition:
        case ast.Compare(left=left, ops=[ast.Eq() | ast.Is(), *_], comparators=[right, *_]):
            return [(left, right)]
        case ast.Compare(left=ast.Call() as size, ops=[ast.Lt() | ast.LtE()]):
            names = set()
            inner: ast.expr = size
            while isinstance(inner, ast.Call) and _name(inner) in _SIZES:
                names.add(_name(inner))
                inner = inner.args[0] if inner.args else getattr(inner.func, "value", inner.func)
            is_distance = not names.isdisjoint(_SIZES[:3])
            if is_distance and isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Sub):
                return [(inner.left, inner.right)]
        case ast.Call(args=[first, second, *_]) if _name(condition) in _ALIKE:
            return [(first, second)]
        case ast.Call(args=[inner]) | ast.Call(func=ast.Attribute(value=inner), args=[]):
            return _pairs(inner) if _name(condition) == "all" else []
        case ast.BoolOp(op=ast.And(), values=parts):
            return [pair for part in parts for pair in _pairs(part)]
    return []


def _sides(first: ast.expr, second: ast.expr, test: ast.AST) -> Pair:
    """Return the answer, and the expected value: the side with fewer calls, or else the second."""
    for answer, side in ((first, second), (second, first)):
        if isinstance(side, ast.Call) and _name(side) == "approx" and side.args:
            return answer, side.args[0]
    assignments = [node for node in ast.walk(test) if isinstance(node, ast.Assign)]

    def calls(side: ast.expr) -> tuple[int, bool]:
        own = [a.value for a in assignments if getattr(side, "id", "") in _stored(a.targets)]
        nodes = [node for part in [side, *own] for node in ast.walk(part)]
        is_literal = not any(isinstance(node, ast.Name) for node in ast.walk(side))
        return sum(isinstance(node, ast.Call) for node in nodes), not is_literal

    return (second, first) if calls(first) < calls(second) else (first, second)


def _name(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def _stored(targets: list[ast.expr]) -> list[str]:
    names = (node for target in targets for node in ast.walk(target))
    return [n.id for n in names if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]


def _changed(value: ast.expr) -> ast.expr:
    """Change an expected value. A literal is written anew, since code can read its caller's."""
    try:
        return ast.parse(repr(other(ast.literal_eval(value))), mode="eval").body
    except (ValueError, TypeError, SyntaxError):
        return _call("_other_", value)


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _within(manager: str, body: list[ast.stmt]) -> ast.With:
    return ast.With([ast.withitem(_call(manager))], body)


class _Replace(ast.NodeTransformer):
    def __init__(self, new: Mapping[Any, ast.expr]) -> None:
        self._new = new

    def visit(self, node: ast.AST) -> Any:
        return self._new.get(node) or self.generic_visit(node)
