"""Disguises that change a copy's structure. They are model-written."""

import ast
import random
from collections.abc import Callable

Rewrite = Callable[[ast.AST, random.Random], list[ast.stmt] | None]
_OPPOSITE = {ast.Lt: ast.GtE, ast.Gt: ast.LtE, ast.Eq: ast.NotEq, ast.In: ast.NotIn}
_OPPOSITE |= {b: a for a, b in _OPPOSITE.items()}
_NOISE = (
    "log{0} = []\nlog{0}.append({1})",
    "str({1})",
    "left{0}, right{0} = 0, {1}",
    "steps{0} = {1}\nif steps{0} > 50:\n    steps{0} = 0",
    "seen{0} = dict()\nseen{0}['at'] = {1}",
)
_CHECKS = (
    "if {0} is None:\n    return None",
    "{0} = list({0})",
    "if not isinstance({0}, (list, tuple)):\n    raise TypeError('not a sequence')",
)


def apply(code: str, rewrite: Rewrite, rng: random.Random) -> str:
    """Offer each statement to `rewrite`, the innermost first."""

    class Walk(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> object:
            self.generic_visit(node)
            return (isinstance(node, ast.stmt) and rewrite(node, rng)) or node

    return ast.unparse(ast.fix_missing_locations(Walk().visit(ast.parse(code))))


def _parse(template: str, *parts: ast.AST) -> list[ast.stmt]:
    return ast.parse(template.format(*map(ast.unparse, parts))).body


def other_loops(node: ast.AST, rng: random.Random) -> list[ast.stmt] | None:
    """A loop over a range becomes a `while`, and one over items goes by their index."""
    if not isinstance(node, ast.For) or node.orelse:
        return None
    match node.iter:
        case ast.Call(ast.Name("range"), [*start, stop]) if len(start) < 2:
            if any(isinstance(inner, ast.Continue) for inner in ast.walk(node)):
                return None
            first = start[0] if start else ast.Constant(0)
            new = _parse("{0} = {1}\nwhile {0} < {2}:\n    {0} += 1", node.target, first, stop)
            new[1].body[:0] = node.body
            return new
        case ast.Name():
            new = _parse("for at in range(len({1})):\n    {0} = {1}[at]", node.target, node.iter)
            new[0].body += node.body
            return new
    return None


def swapped_branches(node: ast.AST, rng: random.Random) -> list[ast.stmt] | None:
    if not isinstance(node, ast.If) or not node.orelse:
        return None
    match node.test:
        case ast.Compare(left, [operator], right) if type(operator) in _OPPOSITE:
            test = ast.Compare(left, [_OPPOSITE[type(operator)]()], right)
        case _:
            test = ast.UnaryOp(ast.Not(), node.test)
    return [ast.If(test, node.orelse, node.body)]


def behind_a_helper(node: ast.AST, rng: random.Random) -> list[ast.stmt] | None:
    if not isinstance(node, ast.FunctionDef) or node.col_offset:
        return None
    names, name = ", ".join(a.arg for a in node.args.args), node.name
    node.name = f"do_{name}"
    return [node, *_parse(f"def {name}({names}):\n    return do_{name}({names})")]


def busy_work(node: ast.AST, rng: random.Random) -> list[ast.stmt] | None:
    """Adds statements that seem to do something."""
    if isinstance(node, ast.FunctionDef) or rng.random() > 1 / 3:
        return None
    return [*_parse(rng.choice(_NOISE).format(rng.randrange(99), rng.randrange(9))), node]


def other_idioms(node: ast.AST, rng: random.Random) -> list[ast.stmt] | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(target, "append"), [item])):
            return _parse("{0} += [{1}]", target, item)
        case ast.Assign([target], ast.List([])):
            return _parse("{0} = list()", target)
        case ast.If(ast.Compare(left, [ast.NotIn()], [right])):
            node.test = _parse("not ({0}) in ({1})", left, right)[0].value
        case ast.If(ast.Compare(ast.Call(ast.Name("len"), [of]), [ast.Eq()], [ast.Constant(0)])):
            node.test = ast.UnaryOp(ast.Not(), of)
        case ast.For(iter=ast.Call(ast.Name("range"), [_] as arguments)):
            arguments.insert(0, ast.Constant(0))
    return None


def extra_checks(node: ast.AST, rng: random.Random) -> list[ast.stmt] | None:
    if isinstance(node, ast.FunctionDef) and node.args.args:
        node.body[:0] = _parse(rng.choice(_CHECKS), node.args.args[-1])
    return None


def inside_a_try(node: ast.AST, rng: random.Random) -> list[ast.stmt] | None:
    if isinstance(node, ast.FunctionDef):
        (attempt,) = _parse(
            "try:\n    pass\nexcept KeyError as error:\n    raise ValueError(error)"
        )
        attempt.body, node.body = node.body, [attempt]
    return None


def tests_in_lambdas(node: ast.AST, rng: random.Random) -> list[ast.stmt] | None:
    match node:
        case ast.If(ast.Compare(left, [operator], [right])) if rng.random() < 0.5:
            name = ast.Name(f"holds{rng.randrange(999)}")
            test = ast.Compare(ast.Name("one"), [operator], [ast.Name("other")])
            node.test = ast.Call(name, [left, right], [])
            return [*_parse("{0} = lambda one, other: {1}", name, test), node]
    return None


def odd_arithmetic(node: ast.AST, rng: random.Random) -> list[ast.stmt] | None:
    """`xs[-1]` becomes `xs[len(xs) - 1]`, and `n + 1` becomes `n - -1`."""
    for inner in ast.walk(node) if isinstance(node, ast.FunctionDef) else ():
        match inner:
            case ast.Subscript(ast.Name() as items, ast.UnaryOp(ast.USub(), back)):
                inner.slice = _parse("len({0}) - ({1})", items, back)[0].value
            case ast.BinOp(_, ast.Add(), ast.Constant(1)):
                inner.op, inner.right = ast.Sub(), ast.UnaryOp(ast.USub(), inner.right)
    return None


def split_conditions(node: ast.AST, rng: random.Random) -> list[ast.stmt] | None:
    """Chained comparisons are spelt out, `and` and `or` become two `if`s, and `enumerate` goes."""
    match node:
        case ast.If(ast.Compare(a, [first, second], [b, c])):
            halves = [ast.Compare(a, [first], [b]), ast.Compare(b, [second], [c])]
            node.test = ast.BoolOp(ast.And(), halves)
        case ast.If(ast.BoolOp(ast.And(), [a, b]), body, []):
            return [ast.If(a, [ast.If(b, body, [])], [])]
        case ast.If(ast.BoolOp(ast.Or(), [a, b]), body, other):
            return [ast.If(a, body, [ast.If(b, body, other)])]
        case ast.For(ast.Tuple([index, item]), ast.Call(ast.Name("enumerate"), [items])):
            new = _parse("for {0} in range(len({2})):\n    {1} = {2}[{0}]", index, item, items)
            new[0].body, new[0].orelse = new[0].body + node.body, node.orelse
            return new
    return None


# The method was changed until it saw through these.
TUNED: dict[str, Rewrite] = {
    "other loops": other_loops,
    "swapped branches": swapped_branches,
    "behind a helper": behind_a_helper,
    "busy work": busy_work,
    "other idioms": other_idioms,
    "extra checks": extra_checks,
}
# These were written afterwards. Move one up if the method is ever changed to suit it.
UNTUNED: dict[str, Rewrite] = {
    "inside a try": inside_a_try,
    "tests in lambdas": tests_in_lambdas,
    "odd arithmetic": odd_arithmetic,
    "split conditions": split_conditions,
}
