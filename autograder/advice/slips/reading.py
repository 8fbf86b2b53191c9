"""Slips that are found by reading the code, once a failure has shown what to look for."""

import ast
from collections.abc import Collection

from autograder.advice.slips.code import ExerciseCode, Function, Loop, called, names, quote
from autograder.source.references import root_of

_IN_PLACE = {"sort", "reverse", "append", "extend", "insert", "remove", "pop", "clear", "fill"}
_IN_PLACE |= {"update", "add", "shuffle"}
_VIEWS = {"asarray", "reshape", "ravel", "transpose", "squeeze"}


def never_meant(code: ExerciseCode) -> str | None:
    """Find code that is valid Python, and cannot be what was meant."""
    for function, node in code.walk():
        match node:
            case ast.BinOp(op=ast.BitXor(), right=right) if _starts_with_a_power(right):
                advice = "In Python `^` is not a power: it is a bitwise operation on integers."
                return code.at(node, f"{advice} Write `**`.")
            case ast.Expr(value=ast.Attribute(attr=method)) if method in _IN_PLACE | {"backward"}:
                return code.at(node, f"This names `{method}` and does not call it. Add brackets.")
            case ast.BoolOp(
                op=ast.Or(), values=[ast.Compare(ops=[ast.Eq()]), ast.Constant() as bare]
            ) if isinstance(function.parent[node], ast.If | ast.While | ast.IfExp):
                advice = f"In {quote(node)}, {quote(bare)} stands alone and is compared with"
                return code.at(node, f"{advice} nothing. Write each comparison out in full.")
    return None


def _starts_with_a_power(node: ast.expr) -> bool:
    while isinstance(node, ast.BinOp):
        node = node.left
    return isinstance(node, ast.Constant) and node.value in (2, 3, 4, 0.5)


def _unraised_error(node: ast.AST) -> str | None:
    """Describe a statement that makes an error, and does not raise it."""
    if isinstance(node, ast.Return | ast.Expr) and (name := _error_in(node.value)):
        if isinstance(node, ast.Return):
            return f"This returns the {name} as a value. Use `raise` instead."
        return f"This makes a {name} and drops it. Put `raise` before it."
    return None


def first_unraised_error(code: ExerciseCode) -> str | None:
    found = ((node, _unraised_error(node)) for _, node in code.walk())
    return next((code.at(node, advice) for node, advice in found if advice), None)


def mishandles_an_error(definition: ast.AST, wrong: Collection[str | None]) -> bool:
    """Whether code has a check whose error is not raised, or is of one of the `wrong` kinds."""
    return any(
        _unraised_error(node) or (isinstance(node, ast.Raise) and _error_in(node.exc) in wrong)
        for node in ast.walk(definition)
    )


def _error_in(value: ast.expr | None) -> str:
    match value:
        case ast.Name(id=name) | ast.Call(func=ast.Name(id=name)):
            return name if name.endswith(("Error", "Exception")) else ""
    return ""


def error_not_raised(code: ExerciseCode, wanted: str) -> str:
    """Explain why a call that should have raised did not."""
    for function, node in code.walk():
        if isinstance(node, ast.Raise) and isinstance(guard := function.parent[node], ast.If):
            return code.at(
                guard, f"This input must raise {wanted}, and your check lets it through."
            )
    advice = f"This input must raise {wanted}, and the function has no `raise` for it."
    return code.at(code.main.node, advice) if code.main else advice


def in_place_result(code: ExerciseCode, line: int | None = None) -> str | None:
    """Find where the None from a method such as `.sort()` is kept, and then used on `line`.

    Without a line, it is the returned value that is None.
    """
    for function, node in code.walk():
        if not isinstance(node, ast.Assign | ast.Return):
            continue
        if not _returns_none(code, node.value):
            continue
        users = [
            user
            for user in function.nodes
            if (getattr(user, "lineno", 0) == line if line else isinstance(user, ast.Return))
        ]
        kept = {*names(node, ast.Store)}
        if node in users or any(kept & {*names(user)} for user in users):
            advice = "works in place and returns None, so this line's value is None."
            return code.at(node, f"`{called(node.value)}` {advice} Call it on a line of its own.")
    return None


def _returns_none(code: ExerciseCode, value: ast.expr | None) -> bool:
    """Whether a value is a call of a method such as `.sort()`, or of `shuffle`."""
    match value:
        case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in _IN_PLACE - {"pop"}:
            return name == "shuffle" or getattr(root_of(owner), "id", "") not in code.imported
    return called(value) == "shuffle"


def returns_nothing(code: ExerciseCode, falls_off: bool) -> str | None:
    """Explain a result of None. `falls_off` says that the function was seen to run past its end."""
    if not (function := code.main):
        return None
    returns = [node for node in function.nodes if isinstance(node, ast.Return)]
    if not any(node.value for node in returns):
        prints = [node for node in function.nodes if called(node) == "print"]
        advice = "The result is None, because the function has no `return` with a value."
        if prints:
            return code.at(prints[-1], f"{advice} Printing hands nothing back: use `return`.")
        return code.at(function.body[-1], advice)
    if falls_off and (end := _open_end(function.body)):
        how = "the loop ends, or makes no pass" if isinstance(end, ast.For | ast.While) else ""
        how = (
            "this `if` does not hold" if isinstance(end, ast.If) else how or "it has run this line"
        )
        advice = "One path through the function returns nothing, so the result is None: no `return`"
        return code.at(end, f"{advice} is reached once {how}.")
    empty = [n for n in returns if not n.value or quote(n.value).startswith(("`None`", "`print("))]
    advice = "This `return` gives None, where an answer is wanted."
    return code.at(empty[0], advice) if len(empty) == 1 else None


def _open_end(block: list[ast.stmt]) -> ast.stmt | None:
    """Find the statement after which a block can end without returning or raising."""
    if any(isinstance(statement, ast.Return | ast.Raise) for statement in block):
        return None
    match last := block[-1]:
        case ast.If(body=body, orelse=orelse):
            return _open_end(body) or (_open_end(orelse) if orelse else last)
        case ast.For(orelse=[_, *_] as orelse) | ast.While(orelse=[_, *_] as orelse):
            leaves = any(isinstance(node, ast.Break) for node in ast.walk(last))
            return last if leaves else _open_end(orelse)
        case ast.With(body=body):
            return _open_end(body)
        case ast.Try() | ast.Match() | ast.While(test=ast.Constant()):
            return None
    return last


def endless_loop(code: ExerciseCode) -> str | None:
    """Find a `while` loop in which nothing can change what it tests."""
    for _, loop in code.walk():
        if not isinstance(loop, ast.While) or _can_leave(loop):
            continue
        inside = [node for statement in loop.body for node in ast.walk(statement)]
        changed = {*names(loop, ast.Store), *(name for n in inside for name in _may_change(n))}
        tested = {*names(test := loop.test)} - {"len", "abs"}
        match test:
            # In `while i < len(x)`, it is no help that x has its items changed, or grows.
            case ast.Compare(
                left=ast.Name(id=name) as counter,
                ops=[ast.Lt() | ast.LtE()],
                comparators=[end],
            ) if "len" in names(end) and not any(map(_may_shorten, inside)):
                test, tested = counter, {name}
        calls = {called(node) for node in ast.walk(test)} - {"", "len", "abs"}
        if tested and not (tested & changed or calls):
            return code.at(loop, f"Nothing in this loop changes {quote(test)}, so it never ends.")
    return None


def _may_change(node: ast.AST) -> list[str]:
    """List the variables whose contents a node may change, as by `q.size -= 1` or `step(q)`."""
    match node:
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            return names(root_of(node))
        case ast.Call(func=ast.Attribute(value=owner)) if called(node) != "heappop":
            return names(root_of(owner))
        case ast.Expr(value=ast.Call(func=ast.Name(), args=given)) if called(node.value) != "print":
            return [argument.id for argument in given if isinstance(argument, ast.Name)]
    return names(node) if called(node) == "heappop" else []


def _may_shorten(node: ast.AST) -> bool:
    match node:
        case ast.Assign(value=ast.Subscript(slice=ast.Slice() as part)):  # x = x[1:]
            return bool(part.lower or part.upper)
    is_del = isinstance(getattr(node, "ctx", None), ast.Del)
    return is_del or called(node) in ("remove", "pop", "popleft", "heappop", "clear")


def _can_leave(loop: Loop) -> bool:
    return any(isinstance(node, ast.Break | ast.Return | ast.Raise) for node in ast.walk(loop))


def unsound_loop(code: ExerciseCode, error: str) -> str | None:
    """Find a `for` loop that cannot do its job and, if there was an `error`, may cause it."""
    for function, loop in code.walk():
        if not isinstance(loop, ast.For):
            continue
        inside = [node for statement in loop.body for node in ast.walk(statement)]
        goes_on = any(isinstance(n, ast.Continue | ast.Try | ast.Match) for n in inside)
        returns = [node for node in inside if isinstance(node, ast.Return)]
        if returns and not (error or goes_on or _open_end(loop.body)):
            advice = "Every path through this loop returns, so it never makes a second pass."
            return code.at(max(returns, key=lambda node: node.lineno), advice)
        goes_back = called(loop.iter) == "reversed" or len(getattr(loop.iter, "args", ())) == 3
        is_suspect = error[:10] in ("", "IndexError") and not (goes_back or _can_leave(loop))
        for node in inside if is_suspect else []:
            name = _changed_name(node) if _may_shorten(node) else ""
            if name and (
                name == ast.unparse(loop.iter) or f"len({name})" in ast.unparse(loop.iter)
            ):
                advice = f"This removes items from `{name}` while the loop goes through it, so"
                return code.at(node, f"{advice} the later ones move, and some are skipped.")
        earlier = function.nodes[: function.nodes.index(loop.body[0])]
        read = {n.id for n in earlier if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        for name in [] if error else names(loop.target, ast.Store):
            if name in function.parameters and name not in read:
                return code.at(loop, f"The loop's `{name}` hides the argument of that name.")
    return None


def ignored_argument(code: ExerciseCode) -> str | None:
    if function := code.main:
        used = function.reads
        # A generator may be offered to methods that need none, so leaving it alone proves nothing.
        for name in (name for name in function.parameters if name != "rng"):
            if name not in used and not name.startswith("_") and not used & {"locals", "vars"}:
                return code.at(function.node, f"The argument `{name}` is never used.")
    return None


def kept_between_calls(code: ExerciseCode) -> str | None:
    """Find a default value or a global that one call changes, and the next one sees."""
    for function, node in code.walk():
        name, arguments = _changed_name(node), function.node.args
        defaults = dict(zip(reversed(arguments.args), reversed(arguments.defaults)))
        lasting = [a.arg for a, value in defaults.items() if isinstance(value, ast.List | ast.Dict)]
        if isinstance(node, ast.Global):
            name = node.names[0]
        elif (
            not name
            or name in {"self", *code.imported}
            or name in {*function.variables} - {*lasting}
        ):
            continue
        advice = f"`{name}` lasts from one call to the next, so an earlier call spoils a later one."
        return code.at(node, f"{advice} Make it afresh inside the function.")
    return None


def changed_argument(code: ExerciseCode) -> str:
    advice = "This changes an argument in place, so the caller's data is lost; work on a copy."
    place = code.main and _first_change(code.main)
    return code.at(place, advice) if place else advice


def _first_change(function: Function) -> ast.AST | None:
    shared = set(function.parameters)
    for node in function.nodes:
        if _changed_name(node) in shared:
            return node
        match node:
            case ast.AugAssign(target=ast.Name(id=name)) if name in shared:
                return node
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                is_view = isinstance(value, ast.Name | ast.Subscript) or called(value) in _VIEWS
                (shared.add if is_view and shared & {*names(value)} else shared.discard)(name)
    return None


def _changed_name(node: ast.AST) -> str:
    """Give the name of the list or array that a node changes in place, if it does."""
    match node:
        case ast.Call(func=ast.Attribute(attr="shuffle"), args=[ast.Name(id=name)]):
            return name
        case ast.Call(func=ast.Attribute(attr=method, value=ast.Name(id=name))):
            return name if method in _IN_PLACE else ""
        case ast.Subscript(ctx=ast.Store() | ast.Del()):
            while isinstance(node, ast.Subscript):
                node = node.value
            return getattr(node, "id", "")
    return ""


def global_generator(code: ExerciseCode) -> str:
    advice = "This draws from a global random generator; take every random number from rng."
    for _, node in code.walk():
        if isinstance(node, ast.Call) and "random." in ast.unparse(node.func):
            return code.at(node, advice)
    return advice
