"""Classes with planted copies. The disguises are model-written."""

import ast
import builtins
import random
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks import rewrites

Answers = dict[str, str]
Disguise = Callable[[str, random.Random], str]
_NAMES = "acc item res tmp val cur out idx pos elem total seen data num k m q w z aux buf".split()  # noqa: SIM905
_DEAD = (
    "{0} = 0",
    "{0} = []",
    "{0} = len(str({1}))",
    "{0} = [n * 2 for n in range(3)]",
    "if False:\n    print({1})",
    "for {0} in range(0):\n    pass",
    "{0} = 1\n{0} += 1",
)
_MIRROR = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq}


def renamed(code: str, rng: random.Random) -> str:
    """New names for every variable and parameter, and no comments or docstrings."""
    tree = ast.parse(code)
    nodes = list(ast.walk(tree))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    own -= set(dir(builtins))
    fresh = rng.sample(_NAMES, len(_NAMES)) + [f"v{n}" for n in range(len(own))]
    names = dict(zip(sorted(own), fresh))
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = names.get(node.arg, node.arg)
        elif isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)


def padded(code: str, rng: random.Random) -> str:
    """Renamed, with a line that does nothing before a third of the statements."""
    tree = ast.parse(renamed(code, rng))
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
            for place in reversed(range(len(node.body))):
                if rng.random() < 1 / 3:
                    dead = rng.choice(_DEAD).format(f"spare{rng.randrange(99)}", rng.randrange(9))
                    node.body[place:place] = ast.parse(dead).body
    return ast.unparse(tree)


def rewritten(code: str, rng: random.Random) -> str:
    """Renamed, with comparisons mirrored, `+=` spelt out, and results put in variables."""

    class Rewrite(ast.NodeTransformer):
        def visit_Compare(self, node: ast.Compare) -> ast.AST:
            if len(node.ops) > 1 or type(node.ops[0]) not in _MIRROR or rng.random() < 0.3:
                return node
            return ast.Compare(node.comparators[0], [_MIRROR[type(node.ops[0])]()], [node.left])

        def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
            value = ast.unparse(ast.BinOp(node.target, node.op, node.value))
            return ast.parse(f"{ast.unparse(node.target)} = {value}").body[0]

        def visit_Return(self, node: ast.Return) -> object:
            if node.value is None or rng.random() < 0.5:
                return node
            return ast.parse(f"answer = {ast.unparse(node.value)}\nreturn answer").body

    return ast.unparse(Rewrite().visit(ast.parse(renamed(code, rng))))


def renamed_with(*changes: rewrites.Rewrite) -> Disguise:
    def disguise(code: str, rng: random.Random) -> str:
        code = renamed(code, rng)
        for change in changes:
            code = rewrites.apply(code, change, rng)
        return code

    return disguise


DISGUISES: dict[str, Disguise] = {"renamed": renamed, "padded": padded, "rewritten": rewritten}
RESTRUCTURED = {name: renamed_with(change) for name, change in rewrites.TUNED.items()}
UNTUNED = {name: renamed_with(change) for name, change in rewrites.UNTUNED.items()}
UNTUNED["all four at once"] = renamed_with(*rewrites.UNTUNED.values())


@dataclass
class Class:
    work: dict[str, Answers]
    # The kind of copy, by the pair of students.
    planted: dict[frozenset[str], str]

    @property
    def honest(self) -> set[str]:
        return set(self.work).difference(*self.planted)


def plant(
    pools: dict[str, list[str]], disguises: dict[str, Disguise], size: int, each: int, seed: int
) -> Class:
    """Every student draws an answer to each exercise from its pool; then some copy others.

    There are `each` whole copies in each disguise, and as many partial ones, which take three
    fifths of the exercises.
    """
    rng = random.Random(seed)
    ids = [f"student-{n:03}" for n in range(size)]
    drawn = {name: rng.sample(pool, size) for name, pool in pools.items()}
    found = Class({id: {name: drawn[name][n] for name in pools} for n, id in enumerate(ids)}, {})
    rng.shuffle(ids)
    for kind in [*disguises, "partial"] * each:
        source, copier = ids.pop(), ids.pop()
        taken = rng.sample(list(pools), round(len(pools) * (0.6 if kind == "partial" else 1)))
        disguise = disguises.get(kind) or rng.choice(list(disguises.values()))
        found.work[copier] |= {name: disguise(found.work[source][name], rng) for name in taken}
        found.planted[frozenset((source, copier))] = kind
    return found
