"""Writing a notebook's test cells as pytest suites. Each cell becomes one test, with its points."""

import ast
import re
import textwrap
from dataclasses import dataclass
from itertools import groupby

from autograder.authoring.importing.source import (
    Cell,
    Statement,
    indented,
    needed_by,
    statements_of,
)
from autograder.course import Exercise
from autograder.judge.items import class_name

BEGIN_HIDDEN, END_HIDDEN = "### BEGIN HIDDEN TESTS", "### END HIDDEN TESTS"


@dataclass(eq=False)
class Test:
    cell: Cell
    # The answer that it is about, and all the names that it takes from the submission.
    exercise: str
    names: set[str]
    # The statements of other cells that it needs, since tests share no state here.
    prelude: list[Statement]

    @property
    def is_hidden(self) -> bool:
        return any(statement.secret for statement in self.cell.statements)

    @property
    def function(self) -> str:
        return "test_" + re.sub(r"\W", "_", self.cell.name).removeprefix("test_")


def find_tests(cells: list[Cell]) -> list[Test]:
    """Make a test of each test cell. One that uses no answer has no exercise."""
    tests = []
    for place, cell in enumerate(cells):
        if cell.kind == "test" and cell.is_code:
            earlier = _state_before(cells[:place])
            prelude, answers, names = needed_by(cell.statements, earlier)
            # The latest answer that it uses is the one that it was written for.
            last = (answers[-1].binds | answers[-1].changes) & names if answers else {""}
            tests.append(Test(cell, min(last), names, prelude))
    return tests


def _state_before(cells: list[Cell]) -> list[Statement]:
    """The statements above a test, but for those of tests that put an answer back."""
    statements = list(statements_of(cells, "given", "solution", "test"))
    removed = {name for statement in statements for name in _deleted(statement)}
    answers = set(statements_of(cells, "solution"))
    return [s for s in statements if s in answers or not (s.binds & removed or _deleted(s))]


def _deleted(statement: Statement) -> list[str]:
    targets = statement.node.targets if isinstance(statement.node, ast.Delete) else []
    return [target.id for target in targets if isinstance(target, ast.Name)]


def write_suite(module: str, tests: list[Test], hidden: bool, classes: set[str]) -> str:
    """Write the visible or the hidden suite, or "" if it has no tests.

    A cell with hidden lines earns its points in the hidden suite, where all of it runs. Given
    `classes` are the submission's, so that their objects are made where its code runs.
    """
    imports: dict[str, None] = {}
    taken: set[str] = set()
    methods: dict[str, list[str]] = {}
    for test in tests:
        own = [s for s in test.cell.statements if hidden or not s.secret]
        if (hidden and not test.is_hidden) or not _uses_an_answer(own, test):
            continue
        needed = needed_by(own, test.prelude)[0]
        if not hidden and any(s.secret and not s.is_import for s in needed):
            continue  # nbgrader's students could not run it either
        code = [s for s in [*needed, *own] if not s.is_import and not s.binds & classes]
        imports |= dict.fromkeys(ast.unparse(s.node) for s in [*needed, *own] if s.is_import)
        taken |= {name for s in code for name in s.reads} & (test.names | classes)
        weight = test.cell.points if hidden or not test.is_hidden else 0
        methods.setdefault(test.exercise, []).append(_method(test, code, weight))
    if not methods:
        return ""
    body = "\n\n\n".join(
        f"class {class_name(Exercise(module, name))}:\n" + "\n\n".join(written)
        for name, written in methods.items()
    )
    ours = "removed, weight" if "with removed(" in body else "weight"
    ours = f"expect, {ours}" if "expect(" in body else ours
    header = [line for line in imports if not re.search(r"\b(nose|autograder)\b", line)]
    header += [f"from autograder.testing import {ours}"]
    header += [f"from exercises.{module} import {', '.join(sorted(taken))}"] * bool(taken)
    if any(re.search(r"\bnose\b", line) for line in imports):
        header, body = _without_nose(header, body)
    return "\n".join(header) + f"\n\n\n{body}\n"


def _uses_an_answer(code: list[Statement], test: Test) -> bool:
    needed = needed_by(code, test.prelude)[0]
    return any(statement.reads & test.names for statement in [*needed, *code])


def _method(test: Test, code: list[Statement], weight: float) -> str:
    title = test.cell.name.replace("_", " ").replace("-", " ").capitalize()
    match test.cell.statements[0]:
        case Statement(node=ast.Expr(value=ast.Constant(str(text))), secret=secret) if not secret:
            title, code = (
                text.strip().partition("\n")[0],
                [s for s in code if s is not test.cell.statements[0]],
            )
    title = re.sub(r'[\\"]', r"\\\g<0>", title)
    lines = [
        f"    @weight({weight:g})",
        f"    def {test.function}(self):",
        f'        """{title}"""',
    ]
    return "\n".join(lines + _body(code, test.names))


def _body(code: list[Statement], answers: set[str], spaces: int = 8) -> list[str]:
    """Write statements. `del f`, which checks that `f` is called, becomes `with removed("f")`."""
    margin = " " * spaces
    for place, statement in enumerate(code):
        if names := [name for name in _deleted(statement) if name in answers]:
            rest = [_without_restoring(s, names) for s in code[place + 1 :]]
            before = [s for s in code[:place] if not _is_alias(s.node, names)]
            header = f"{margin}with {', '.join(f'removed({name!r})' for name in names)}:"
            inner = _body([s for s in rest if s], answers, spaces + 4) or [f"{margin}    pass"]
            return [*_body(before, answers, spaces), header.replace("'", '"'), *inner]
    lines = []
    for is_hidden, run in groupby(code, lambda statement: bool(statement.secret)):
        texts = [indented(statement, spaces) for statement in run]
        lines += [margin + BEGIN_HIDDEN, *texts, margin + END_HIDDEN] if is_hidden else texts
    return lines


def _is_alias(node: ast.AST, names: list[str]) -> bool:
    """Whether it is `saved = f` or `f = saved`, for one of the names."""
    match node:
        case ast.Assign(targets=[ast.Name(id=target)], value=ast.Name(id=value)):
            return target in names or value in names
    return False


def _without_restoring(statement: Statement, names: list[str]) -> Statement | None:
    node = ast.parse(statement.text).body[0]
    if _is_alias(node, names):
        return None
    if not isinstance(node, ast.Try):
        return statement
    node.finalbody = [part for part in node.finalbody if not _is_alias(part, names)]
    node.finalbody += [] if node.finalbody or node.handlers else [ast.Pass()]
    return Statement(node, ast.unparse(node), statement.secret, is_answer=False)


def _without_nose(header: list[str], body: str) -> tuple[list[str], str]:
    """nose does not run on Python 3.12. Its assertions are unittest's, under other names."""
    body = re.sub(r"\b(nose\.tools|nt)\.(?=assert_)", "", body)
    imported = " ".join(header)
    names = sorted(set(re.findall(r"(?<![\w.])assert_\w+", body)))
    lines = ["", "_case = unittest.TestCase()"]
    for name in (n for n in names if n not in imported and f"def {n}(" not in body):
        method = "assert" + name.removeprefix("assert").title().replace("_", "")
        lines.append(f"{name} = _case.{method.replace('Equals', 'Equal')}")
    return ["import unittest", *header, *lines], textwrap.dedent(body)
