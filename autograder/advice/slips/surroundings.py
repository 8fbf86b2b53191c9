"""Edits for code that fits only one example, since it uses a global or a fixed size."""

import ast
from collections.abc import Iterator

from autograder.advice.slips.code import Function, called, names
from autograder.advice.slips.edits import CodeEdit, Rule, assignment, copy_with, expression

_TAKE_A_SIZE = {"reshape", "zeros", "ones", "empty", "full", "eye", "range", "arange"}


def _left_over(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    """Work a global out afresh from the arguments, as a scratch cell did from its own data."""
    if not (isinstance(node, ast.Name) and node.id in function.outer):
        return
    if node is not next(n for n in function.nodes if getattr(n, "id", "") == node.id):
        return
    advice = (
        f"`{node.id}` is not an argument, and is not set in this function. It is left over from "
        "code outside, such as a scratch cell, and so is the same on every call. Work it out from "
        "the arguments."
    )
    # Its companions are put right too, since `n` and `total` are often left by the same cell.
    used = {name for statement in function.body for name in names(statement)}
    data, steps = _origins(function, [name for name in function.outer if name in used])
    arguments = function.inputs
    choices = [dict(zip(data, arguments))]
    choices += [{name: a} for name in data for a in arguments]
    choices += [{node.id: f"len({a})"} for a in arguments if node.id in data]
    first = function.body[0]
    for choice in choices:
        given = [assignment(ast.Name(name), expression(text)) for name, text in choice.items()]
        # What is not given a new value, such as a constant, keeps the one that it has.
        fresh = {*choice, *arguments}
        redone = []
        for step in steps:
            if fresh & {*names(step)}:
                redone.append(copy_with(step))
                fresh |= {*names(step, ast.Store)}
        if node.id in fresh:
            yield CodeEdit({node: node, first: [*given, *redone, copy_with(first)]}, advice)


def _origins(function: Function, wanted: list[str]) -> tuple[list[str], list[ast.Assign]]:
    """Find the globals that some others were worked out from, and the assignments that did so."""
    data: list[str] = []
    steps: list[ast.Assign] = []
    for name in wanted:  # which grows
        step = function.outer[name]
        sources = [n for n in names(step.value) if n in function.outer or n in function.parameters]
        if not sources:
            data.append(name)
        elif step not in steps:
            steps.append(step)
        wanted += [n for n in dict.fromkeys(sources) if n in function.outer and n not in wanted]
    data.sort(key=lambda name: function.outer[name].lineno)
    return data, sorted(steps, key=lambda step: step.lineno)


def _fixed_size(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    advice = "fits only one size of input. Take the size from the argument, as with `len`."
    sizes = [size for name in function.inputs[:2] for size in (f"len({name})", f"{name}.shape[-1]")]
    match node:
        case ast.Call(args=[*_, ast.Constant(int()) | ast.Tuple()]) if called(node) == "reshape":
            array = [given for given in node.args[:-1] if not isinstance(given, ast.Constant)][:1]
            lengths = getattr(node.args[-1], "elts", node.args[len(array) :])
            if all(isinstance(length, ast.Constant) for length in lengths):
                for shape in (text for size in sizes for text in (f"{size}, -1", f"-1, {size}")):
                    yield CodeEdit(
                        {node: copy_with(node, args=[*array, expression(shape)])}, f"{{}} {advice}"
                    )
        case ast.Constant(value=int(value)) if value >= 2 and _is_a_size(function, node):
            for size in [*sizes, "-1"]:
                text = f"The {value} on this line {advice}"
                yield CodeEdit({node: expression(size)}, text, f"{value} {size}")


def _is_a_size(function: Function, node: ast.AST) -> bool:
    user = function.parent[node]
    if isinstance(user, ast.BinOp):
        return isinstance(user.op, ast.Div) and node is user.right
    user = function.parent[user] if isinstance(user, ast.Tuple) else user
    return isinstance(user, ast.Slice | ast.Subscript) or called(user) in _TAKE_A_SIZE


FIRST: list[Rule] = [_left_over]
LAST: list[Rule] = [_fixed_size]
