"""Telling written definitions from stubs, and keeping scratch code from replacing them."""

import ast
import builtins
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache

from autograder.source.imports import every_statement, imports_in
from autograder.source.references import chain, references_in

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_CONSTANTS = ("inf", "nan", "pi", "e", "maxsize")


def lines_of(node: ast.stmt | ast.expr) -> range:
    """The numbers of a statement's lines, with its decorators, even if it has a syntax error."""
    if written := getattr(node, "written_on", None):  # see `blocks`
        return range(*written)
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return range(first, (node.end_lineno or node.lineno) + 1)


def registered_with(statement: ast.AST) -> list[str]:
    """The functions to which a statement adds a case, as `@mean.register` does."""
    found = []
    for use in [statement.value] if isinstance(statement, ast.Expr) else _decorators(statement):
        while isinstance(use, ast.Call):
            use = use.func
        match chain(use):
            case ast.Name(id=name), ("register",):
                found.append(name)
    return found


def _decorators(statement: ast.AST) -> list[ast.expr]:
    return statement.decorator_list if isinstance(statement, Definition) else []


def is_stub(node: object, members: tuple[str, ...] = ()) -> bool:
    """Whether a definition is still blank. Of a class, only `members` count, if any are given."""
    if isinstance(node, ast.ClassDef):
        methods: dict[str, ast.stmt]
        methods = {n.name: n for n in node.body if isinstance(n, ast.FunctionDef)}
        methods |= {name: n for n in node.body for name in registered_with(n)}
        if not members:
            asked = [method for name, method in methods.items() if name != "__init__"]
            return bool(methods) and all(map(is_stub, asked or methods.values()))
        return all(name in methods and is_stub(methods[name]) for name in members)
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant):
        return node.value.value is Ellipsis
    return isinstance(node, ast.FunctionDef) and all(map(is_filler, node.body))


def is_filler(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False


def with_protected(statements: Sequence[ast.stmt]) -> Iterator[tuple[ast.stmt, Set[str]]]:
    """Yield each statement, with the names that it might rebind but must leave as they are.

    `mean = mean(data)` and `from numpy import *` are trials, and leave a written `mean` as it was;
    `sum = 0` leaves `sum`, if a definition calls it, and `np = n * p` leaves NumPy. The loader and
    the bans both go by this, so the code that is read is the code that runs.
    """
    written: set[str] = set()
    variables: set[str] = set()
    libraries: set[str] = set()
    # Found only when wanted, since most files have no code outside their definitions.
    called = cache(lambda: set(_used_as_functions(statements)))
    dotted = cache(lambda: _before_a_dot(s for s in statements if isinstance(s, Definition)))
    declared = cache(lambda: set(_declared_global(statements)))
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement, frozenset()
            (written.discard if is_stub(statement) else written.add)(statement.name)
            continue
        bound = set(references_in(statement).binds)
        libraries |= bound if isinstance(statement, ast.Import) else set()
        if "*" in bound:
            yield statement, written
        elif _assigns_own_code(statement, written):
            yield statement, frozenset()
        elif _assigns_a_function(statement, variables):  # such as `sum = np.sum`, which is meant
            yield statement, bound & written
        else:
            # `random = random.Random(0)` uses the library that it replaces, so it is meant.
            hidden = {n for n in bound & libraries if n in dotted() - _before_a_dot([statement])}
            variables |= bound - hidden
            bound |= declared() if written else set()  # it may call a function that rebinds these
            shadowed = {name for name in bound if hasattr(builtins, name) and name in called()}
            yield statement, (bound & written) | shadowed | hidden


def _declared_global(statements: Sequence[ast.stmt]) -> list[str]:
    found = (s for s in every_statement(statements) if isinstance(s, ast.Global))
    return [name for statement in found for name in statement.names][:100]


def _assigns_a_function(statement: ast.stmt, variables: Set[str]) -> bool:
    """Whether it imports, or gives a new name to something that is not one of the variables."""
    match statement:
        case ast.Assign(value=ast.Attribute(attr=name)) if name in _CONSTANTS:
            return False
        case ast.Assign(value=value):
            while isinstance(value, ast.Attribute):
                value = value.value
            return isinstance(value, ast.Name) and value.id not in variables
    return bool(imports_in([statement]))


def _used_as_functions(statements: Sequence[ast.stmt]) -> Iterator[str]:
    """The names that definitions call, or pass where a function or a type is wanted."""
    definitions = (s for s in statements if isinstance(s, ast.FunctionDef | ast.ClassDef))
    for node in (node for definition in definitions for node in ast.walk(definition)):
        used: list[ast.expr] = []
        match node:
            case ast.Call(func=ast.Name(id="isinstance"), args=[_, kinds]):
                used = [node.func, *getattr(kinds, "elts", [kinds])]
            case ast.Call(func=ast.Name(id="map" | "filter"), args=[function, *_]):
                used = [node.func, function]
            case ast.Call(func=function) | ast.keyword(arg="key" | "dtype", value=function):
                used = [function]
        yield from (name.id for name in used if isinstance(name, ast.Name))


def _before_a_dot(statements: Iterable[ast.stmt]) -> set[str]:
    """The module's names that some code puts before a dot."""
    uses = (use for statement in statements for use in references_in(statement).references)
    return {getattr(use.root, "id", "") for use in uses if use.path and not use.local}


def _assigns_own_code(statement: ast.stmt, written: Set[str]) -> bool:
    match statement:
        case ast.Assign(value=ast.Lambda()):
            return True
        case ast.Assign(value=ast.Name(id=name)):
            return name in written
        # `cdf = np.vectorize(cdf)` wraps a function, but `slope = slope(square, 2)` tries one out.
        case ast.Assign(targets=[target], value=ast.Call(func=f, args=[ast.Name(id=name), *_])):
            callee = ast.unparse(f)
            return name in written and (name == ast.unparse(target) or callee not in written)
    return False
