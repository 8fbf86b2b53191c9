"""Small automatic changes to a solution, each of which the suites should notice."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.advice.slips.edits import copy_with
from autograder.authoring import variants
from autograder.authoring.findings import Findings
from autograder.course import Exercise
from autograder.course.settings import convert, read_toml
from autograder.course.stubs import BEGIN, END
from autograder.judge.judge import Judge
from autograder.source.program import Program
from autograder.source.uses import reach

_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_PAIRS = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("any", "all")]
_PAIRS += [("sum", "mean"), ("zeros", "ones"), ("exp", "log"), ("sin", "cos")]
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_DROPPABLE_CALLS = ("abs", "sqrt", "sorted", "sort", "reversed")


@dataclass(frozen=True)
class Mutant:
    # Stays the same while other lines move: "function: changed line".
    name: str
    definition: str
    text: str


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp():
            yield from (copy_with(node, op=op()) for op in _OPERATORS.get(type(node.op), ()))
        case ast.Compare():
            for index, old in enumerate(node.ops):
                for op in _OPERATORS.get(type(old), ()):
                    yield copy_with(node, ops=[*node.ops[:index], op(), *node.ops[index + 1 :]])
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            yield inner
        case ast.Constant(bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(int(number) | float(number)):
            yield ast.Constant(number + 1)
            if isinstance(number, int) and number:
                yield ast.Constant(number - 1)
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield copy_with(node, attr=_OPPOSITES[name])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[inner, *_]):
            if name in _DROPPABLE_CALLS:
                yield inner
            elif isinstance(node.func, ast.Name) and name in ("min", "max", "any", "all"):
                yield copy_with(node, func=ast.Name(_OPPOSITES[name], ast.Load()))
        case ast.Raise() | ast.Expr(value=ast.Call()):
            yield ast.Pass()


def _slots(node: ast.AST) -> Iterator[tuple[ast.AST, str, int | None, ast.AST]]:
    """Yield (parent, field, index, child) for each node, but for annotations and error messages."""
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns", "exc"):
            for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
                if isinstance(child, ast.AST):
                    yield node, name, index, child
                    yield from _slots(child)


def mutate(text: str) -> Iterator[Mutant]:
    """Yield each copy of a solution that has one small change in what students write."""
    marked, inside = set(), False
    for number, line in enumerate(text.split("\n"), 1):
        inside = (inside or BEGIN in line) and END not in line
        if inside or BEGIN not in text:
            marked.add(number)
    tree = ast.parse(text)
    names: Counter[str] = Counter()
    for top in tree.body:
        if not isinstance(top, ast.FunctionDef | ast.ClassDef):
            continue
        original = ast.unparse(top).split("\n")
        for parent, field, index, child in list(_slots(top)):
            if getattr(child, "lineno", 0) not in marked:
                continue
            place: Any = vars(parent) if index is None else getattr(parent, field)
            key = field if index is None else index
            for change in _changes(child):
                place[key] = change
                lines = zip(original, ast.unparse(top).split("\n"))
                old, new = next((a.strip(), b.strip()) for a, b in lines if a != b)
                name = f"{top.name}: {f'without {old}' if new == 'pass' else new}"
                names[name] += 1
                repeat = f" (#{names[name]})" if names[name] > 1 else ""
                yield Mutant(name + repeat, top.name, ast.unparse(tree))
                place[key] = child


def try_mutants(judge: Judge, exercises: Sequence[Exercise], findings: Findings) -> None:
    """Grade every mutant of some exercises of one module, and complain of those that pass."""
    course, module = judge.course, exercises[0].module
    path = course.root / "tests" / "mutants" / f"{module}.toml"
    table = read_toml(path).get("equivalent", {}) if path.is_file() else {}
    equivalent = convert(table, dict[str, str], path)
    right = variants.solutions(course)
    program = Program(right.sources)
    reached = {exercise.id: reach(program, exercise).definitions for exercise in exercises}
    named = {exercise.definition for exercise in course.modules[module].exercises}
    findings.counts.update(mutants=0, killed=0, equivalent=0)
    for mutant in mutate(right.sources[module].text) if module in right.sources else ():
        # An exercise's own tests must notice; a helper's mutant may fall to any of its users'.
        if course.modules[module].beside:
            users = list(exercises)
        elif mutant.definition in named:
            users = [e for e in exercises if e.definition == mutant.definition]
        else:
            users = [e for e in exercises if (module, mutant.definition) in reached[e.id]]
        if not users:
            continue
        result = judge.grade(variants.with_text(right, module, mutant.text), users, quick=True)
        findings.counts["mutants"] += 1
        if any(exercise.status != "passed" for exercise in result.exercises):
            findings.counts["killed"] += 1
            if mutant.name in equivalent:
                findings.complaints.append(
                    f'{module}: "{mutant.name}" is listed as equivalent, but fails. If it is '
                    f"right, make the test fairer; if not, remove it from {path.name}."
                )
        elif mutant.name in equivalent:
            findings.counts["equivalent"] += 1
        else:
            findings.complaints.append(
                f'{module}: the mutant "{mutant.name}" survives. Add a test that it fails, or list '
                f"it with a reason under [equivalent] in tests/mutants/{path.name}."
            )
