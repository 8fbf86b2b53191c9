"""Edits to statements: a line in the wrong block, a result thrown away, a value overwritten."""

import ast
from collections.abc import Iterator

from autograder.advice.slips.code import Function, Loop, called, names, quote
from autograder.advice.slips.edits import NUMPY, CodeEdit, Rule, assignment, copy_with, expression

_TOO_EARLY = (
    "This `return` is inside the loop, so the function ends before the loop has seen every item. "
    "It belongs after the loop."
)


def _returns_in_a_loop(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    if isinstance(node, ast.Return):
        for loop in function.loops_around(node):
            yield CodeEdit({node: ast.Pass(), loop: [loop, copy_with(node)]}, _TOO_EARLY)
            if function.neighbour(loop, 1):
                yield CodeEdit({node: ast.Pass()}, _TOO_EARLY)
    elif isinstance(node, ast.Break):
        advice = "`break` ends the whole loop, so the later items are never looked at."
        yield CodeEdit({node: ast.Continue()}, advice)
    elif isinstance(node, ast.Continue):
        yield CodeEdit(
            {node: ast.Break()}, "`continue` goes on to the next item; the loop should end."
        )


def _wrong_block(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    if not isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
        return
    parent, before = function.parent[node], function.neighbour(node, -1)
    if isinstance(parent, Loop) and len(parent.body) > 1:
        if isinstance(node, ast.Assign) and not {*names(node)} & {*names(parent, ast.Store)}:
            advice = "This line starts afresh on every pass, and so loses what the loop has built"
            yield CodeEdit(
                {node: [], parent: [copy_with(node), parent]}, f"{advice}. Do it before the loop."
            )
        if node is parent.body[-1]:
            advice = "This line runs on every pass of the loop, and should run once, after it."
            yield CodeEdit({node: [], parent: [parent, copy_with(node)]}, advice)
    if isinstance(before, Loop):
        advice = "This line runs only once, after the loop, and is needed on every pass. Indent it."
        yield CodeEdit(
            {node: [], before: copy_with(before, body=[*before.body, copy_with(node)])}, advice
        )
    if isinstance(after := function.neighbour(node, 1), Loop) and isinstance(node, ast.Assign):
        advice = "This line runs only once, before the loop, and is needed afresh on every pass."
        yield CodeEdit(
            {node: node, after: copy_with(after, body=[copy_with(node), *after.body])}, advice
        )
    if isinstance(parent, ast.If) and not parent.orelse and before and node is parent.body[-1]:
        advice = "This line runs only when the `if` holds, and is needed either way."
        yield CodeEdit({node: [], parent: [parent, copy_with(node)]}, advice)


def _thrown_away(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    match node:
        case ast.Expr(value=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
            yield CodeEdit(
                {node: assignment(left, right)}, "`==` only compares. To assign, use `=`."
            )
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value])):
            advice = "This prints the answer. Printing hands nothing back: use `return`."
            yield CodeEdit({node: ast.Return(value)}, advice, "print")
        case ast.Expr(value=ast.Call() | ast.BinOp() | ast.Subscript() | ast.Name() as value):
            advice = "This line works out a new value and then throws it away."
            for name in [name for name in names(value) if name in function.variables][:2]:
                kept = assignment(ast.Name(name), value)
                yield CodeEdit({node: kept}, f"{advice} It does not change `{name}`: assign it.")
            yield CodeEdit({node: ast.Return(value)}, f"{advice} It needs a `return`.", "return")


def _overwritten(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=value) if (
            name in function.parameters and name not in names(value)
        ):
            advice = f"This overwrites the argument `{name}`, so the caller's value is ignored."
            yield CodeEdit({node: ast.Pass()}, advice)
        case ast.Assign(
            targets=[ast.Name() | ast.Subscript() | ast.Attribute() as target], value=value
        ) if function.loops_around(node):
            advice = f"This replaces {quote(target)} on each pass, so only the last one counts."
            if isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.UAdd):
                advice = "`=+` is not `+=`: it assigns a positive number, and adds nothing."
            yield CodeEdit(
                {node: ast.AugAssign(target, ast.Add(), value)}, f"{advice} Add to it.", "add"
            )
        case ast.Assign(targets=[ast.Attribute(attr=name) as target], value=value):
            advice = f"This replaces what `{name}` already holds. Add to it instead."
            yield CodeEdit({node: ast.AugAssign(target, ast.Add(), value)}, advice, name)
        case ast.AugAssign(target=target, value=value):
            advice = f"This builds on the old value of {quote(target)}, and should replace it."
            yield CodeEdit({node: assignment(target, value)}, advice)


def _shared(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    match node:
        case ast.BinOp(left=ast.List(elts=[item]), op=ast.Mult(), right=count) if not isinstance(
            item, ast.Constant
        ):
            advice = (
                "{} works out its item once and repeats that same one, so the rows or entries are "
                "shared: a change to one shows in all. Make each afresh, in a loop."
            )
            yield CodeEdit(
                {node: expression("[{} for _ in range({})]", item, count)}, advice, "rows"
            )
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Name() | ast.Subscript() as value):
            advice = f"This makes no copy: `{name}` and {{}} share their data, so changing one"
            copied = expression("__import__('copy').deepcopy({})", value)
            yield CodeEdit({value: copied}, f"{advice} changes the other.", "copy")
        case ast.Assign(targets=[ast.Name(), ast.Name(), *_] as targets, value=value):
            advice = "These names all get one and the same object, so changing one changes all."
            yield CodeEdit({node: [assignment(target, value) for target in targets]}, advice)
        case ast.Assign(value=ast.Tuple(elts=[ast.Subscript(), ast.Subscript()]) as value):
            advice = (
                "A row or slice of an array is a view, not a copy, so one of these is overwritten "
                "before it is read. Copy them first."
            )
            yield CodeEdit({value: expression("[row.copy() for row in {}]", value)}, advice, "swap")
        case ast.For(iter=ast.Name() as items):
            advice = "The loop changes {} while going through it, and so skips or repeats items."
            yield CodeEdit({items: expression("list({})", items)}, f"{advice} Loop over a copy.")


def _whole_numbers(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    if isinstance(node, ast.Call) and called(node) in ("copy", "array", "zeros_like", "empty_like"):
        advice = (
            "{} holds integers when its input does, so a fraction that is stored in it is cut "
            "off. Make it an array of floats."
        )
        yield CodeEdit({node: expression(NUMPY + ".array({}, float)", node)}, advice, "floats")


RULES: list[Rule] = [
    _returns_in_a_loop,
    _thrown_away,
    _shared,
    _whole_numbers,
    _wrong_block,
    _overwritten,
]
