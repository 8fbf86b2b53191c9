"""Edits that add a step which was left out."""

import ast
from collections.abc import Iterator

from autograder.advice.slips.code import Function, names
from autograder.advice.slips.edits import NUMPY, CodeEdit, Rule, assignment, copy_with, expression

# Each step, and what is wrong with a value that lacks it.
_FOR_A_RESULT = {
    "{0} / {0}.sum()": "is not divided by its total, so it does not add up to 1.",
    "-{0}": "has the wrong sign.",
    NUMPY + ".transpose({0})": "is transposed: its rows should be its columns.",
    NUMPY + ".sum({0})": "holds the separate terms; they still have to be added up.",
    NUMPY + ".mean({0})": "holds the separate terms; they still have to be averaged.",
    NUMPY + ".all({0})": "holds a True or False for each entry, and one is wanted.",
    NUMPY + ".arccos({0})": "is the cosine of the answer.",
    "{0}[::-1]": "has the right values in reverse order.",
    "{0} / " + NUMPY + ".linalg.norm({0}, axis=0)": "is not scaled to length 1.",
}
_FOR_ANY_VALUE = {
    "{0} ** 2": "should be squared.",
    "{0} ** 0.5": "lacks a square root.",
    "2 * {0}": "lacks a factor of 2.",
    "{0} / 2": "is twice what it should be.",
    "abs({0})": "can be negative, and its absolute value is needed.",
    "1 - {0}": "is the complement of what is needed: 1 minus it.",
}
_WITH_A_PARAMETER = {
    "*": "be multiplied by `{}`",
    "+": "have `{}` added to it",
    "-": "have `{}` taken from it",
}
_FOR_AN_ARGUMENT = {
    "{0} - " + NUMPY + ".mean({0}, axis=0)": "is used as it comes, without taking away its mean.",
    NUMPY + ".sort({0})": "is used as it comes, and is needed in sorted order.",
    NUMPY + ".cumsum({0})": "is used as it comes, and its running totals are needed.",
    NUMPY + ".log({0})": "is used as it comes, and its logarithm is needed.",
}


def _in_the_result(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    if not (isinstance(node, ast.Return) and node.value) or isinstance(node.value, ast.Constant):
        return
    if node is not function.body[-1] and getattr(node.value, "id", "") in function.parameters:
        return  # an early way out for an empty argument, which almost any step turns into 0
    steps = _FOR_A_RESULT | _FOR_ANY_VALUE
    if isinstance(function.top, ast.ClassDef):
        name = function.top.name
        steps = {name + "({0})": f"is not a `{name}`, and this must return one."} | steps
    for name in function.inputs[:2]:
        steps[f"{{0}} / len({name})"] = "is too large by a factor of the number of items."
        steps[f"{{0}} * len({name})"] = "is too small by a factor of the number of items."
    for part in node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]:
        for template, advice in steps.items():
            yield CodeEdit({part: expression(template, part)}, "{} " + advice, template)


def _with_an_argument(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    optional = function.parameters[::-1][: len(function.node.args.defaults)]
    unused = [name for name in function.parameters[1:] if name not in function.reads]
    if isinstance(node, ast.Call):
        for name in [
            name for name in dict.fromkeys([*unused, *optional]) if name not in names(node)
        ]:
            passed = copy_with(node, args=[*node.args, ast.Name(name)])
            yield CodeEdit({node: passed}, f"{{}} does not pass `{name}` on.")
    if isinstance(node, ast.Return) and (value := node.value):
        for name in function.inputs:
            advice = f"{{}} is too large by a factor of `{name}`."
            yield CodeEdit({value: expression("{} / {}", value, name)}, advice)
            advice = f"{{}} lacks a factor of `{name}`."
            yield CodeEdit({value: expression("{} * {}", value, name)}, advice)
    if node is function.body[-1]:
        for name in [name for name in function.parameters if name in function.reads][:2]:
            use = next((n for n in function.nodes if getattr(n, "id", "") == name), node)
            for template, advice in _FOR_AN_ARGUMENT.items():
                step = assignment(ast.Name(name), expression(template, name))
                first = function.body[0]
                yield CodeEdit({use: use, first: [step, copy_with(first)]}, f"`{name}` {advice}")


def _on_the_way(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    if _is_a_step(function, node):
        for template, advice in _FOR_ANY_VALUE.items():
            yield CodeEdit({node: expression(template, node)}, "Here {} " + advice)


def _with_a_parameter(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    if _is_a_step(function, node) and isinstance(function.parent[node], ast.BinOp | ast.AugAssign):
        unused = [name for name in function.variables if name not in function.reads]
        wanted = dict.fromkeys([*unused, *function.parameters])
        for name in [name for name in wanted if name not in ("self", "_", *names(node))]:
            for sign, verb in _WITH_A_PARAMETER.items():
                changed = expression(f"{{}} {sign} {name}", node)
                yield CodeEdit({node: changed}, f"Here {{}} should {verb.format(name)}.")
        if getattr(node, "id", "") in function.parameters[1:]:
            changed = expression("{} * len({})", node, function.parameters[0])
            yield CodeEdit({node: changed}, "Here {} lacks a factor of the number of items.")


def _is_a_step(function: Function, node: ast.AST) -> bool:
    """Whether a node is a value that goes into a sum, a test or a variable."""
    users = ast.BinOp | ast.Assign | ast.AugAssign | ast.Compare
    is_value = isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript)
    is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
    return is_value and is_read and isinstance(function.parent[node], users)


RULES: list[Rule] = [_in_the_result, _with_an_argument, _on_the_way, _with_a_parameter]
