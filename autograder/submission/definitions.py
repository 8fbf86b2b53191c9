"""Telling written definitions from stubs, and keeping scratch code from replacing them."""

import ast
import builtins
from collections.abc import Iterator, Sequence, Set


def is_stub(node: object, members: tuple[str, ...] = ()) -> bool:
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


def with_protected(statements: Sequence[ast.stmt]) -> Iterator[tuple[ast.stmt, Set[str]]]:
    """Each statement, with the written functions and classes that it may not rebind.

    `mean = mean(data)` and `from numpy import *` are trials, and leave `mean` as it was; `sum = 0`
    leaves `sum`, if a definition calls it. The loader and the bans both go by this, so the code
    that is read is the code that runs.
    """
    written: set[str] = set()
    called: set[str] | None = None
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement, frozenset()
            (written.discard if is_stub(statement) else written.add)(statement.name)
        elif _assigns_own_code(statement, written):
            yield statement, frozenset()
        elif shadowed := _builtins_used_as_variables(statement):
            called = _called_in_definitions(statements) if called is None else called
            yield statement, written | (shadowed & called)
        else:
            yield statement, written


def _builtins_used_as_variables(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Assign(value=ast.Name() | ast.Attribute()):
            return set()  # such as `sum = np.sum`, which is meant
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {n.id for n in names if isinstance(n.ctx, ast.Store) and hasattr(builtins, n.id)}


def _called_in_definitions(statements: Sequence[ast.stmt]) -> set[str]:
    return {
        node.func.id
        for statement in statements
        if isinstance(statement, ast.FunctionDef | ast.ClassDef)
        for node in ast.walk(statement)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }


def _assigns_own_code(statement: ast.stmt, written: Set[str]) -> bool:
    match statement:
        case ast.Assign(value=ast.Lambda()):
            return True
        case ast.Assign(value=ast.Name(id=name) | ast.Call(args=[ast.Name(id=name), *_])):
            return name in written  # such as `cdf = np.vectorize(cdf)`
    return False
